//! `--trace-html` in headless Chromium.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Desk, run};

const NAME: &str = "</script><!--<img src=x onerror=alert(1)> {data} &amp;";

/// Counts to 10,000, flips a flag every thousand, and then goes round the last three for ever.
const MODEL: &str = r#"
var clock: record ticks: 0 .. 10000; flag: boolean; end;
    post: multiset [1] of boolean;
startstate clock.ticks := 0; clock.flag := false; end;
rule "NAME" clock.ticks < 10000 ==> begin
  clock.ticks := clock.ticks + 1;
  if clock.ticks % 1000 = 0 & clock.ticks < 10000 then clock.flag := !clock.flag; end;
  if clock.ticks = 1 then MultisetAdd(true, post); put "NAME"; end;
end;
rule "rewind" clock.ticks = 10000 ==> clock.ticks := 9998; end;
liveness "NAME" always eventually clock.ticks = 0;
"#;

/// What `browser.js` saw, when it was added to the page.
fn observe(desk: &Desk) -> Value {
    let page = fs::read_to_string(desk.path("trace.html")).unwrap();
    desk.write("driven.html", format!("{page}<script>{}</script>", include_str!("browser.js")));
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                 --disable-component-update --disable-sync --user-data-dir=profile --dump-dom driven.html";
    let mut chromium = desk.program("chromium", flags);
    if rustix::process::geteuid().is_root() {
        chromium.arg("--no-sandbox");
    }
    let dom = run(&mut chromium).exits(0).stdout;
    let seen = dom.split("<xmp>").nth(1).and_then(|rest| rest.split("</xmp>").next());
    serde_json::from_str(seen.expect("the scripts run to their end")).unwrap()
}

#[test]
#[ignore = "needs chromium"]
fn a_long_lasso_with_odd_names() {
    let desk = Desk::with(MODEL.replace("NAME", NAME));
    desk.run("check model.m --trace-html trace.html").exits(1);
    let seen = observe(&desk);

    assert!(seen["headline"].as_str().unwrap().contains(NAME));
    assert_eq!(seen["foreign"], 0, "no element came from a name, and nothing was fetched");
    assert!(seen["elements"].as_u64().unwrap() < 500, "only the rows in view exist");
    assert_eq!(seen["loop"], json!({"tags": ["loop starts", "back at 9998"], "rows": 4}));
    assert_eq!(
        seen["first"],
        json!({"step": "1", "marked": ["1", "true"], "struck": ["0"], "output": NAME, "rule": format!("rule \"{NAME}\"")})
    );
    assert!(seen["source"].as_str().unwrap().contains("clock.ticks := clock.ticks + 1;"));
    assert_eq!(seen["filtered"], json!({"rows": ["▾ clock", "flag falsetrue"], "step": "2000"}));
    assert_eq!(seen["folded"], json!(["▸ clock {ticks: 2000, flag: false}"]));
}
