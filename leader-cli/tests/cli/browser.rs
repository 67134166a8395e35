//! `--trace-html` in headless Chromium.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Desk, run};

/// The page of a model that fails, and how to open it.
struct Page {
    desk: Desk,
    width: u32,
    /// What follows `#` in its address.
    place: &'static str,
}

impl Page {
    fn of(model: &str) -> Page {
        let desk = Desk::with(model);
        desk.run("check model.m --trace-html trace.html").exits(1);
        Page { desk, width: 1280, place: "" }
    }

    /// What a script put in `seen`, with the help of `browser.js`.
    fn observe(&self, script: &str) -> Value {
        let (page, tools) =
            (fs::read_to_string(self.desk.path("trace.html")).unwrap(), include_str!("browser.js"));
        let driven =
            format!("{page}<script>{{ {tools}\nconst seen = {{}};\n{script}\nfinish(seen); }}</script>");
        self.desk.write("driven.html", driven);
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --user-data-dir=profile --dump-dom";
        let mut chromium = self.desk.program("chromium", flags);
        chromium.arg(format!("--window-size={},900", self.width));
        if rustix::process::geteuid().is_root() {
            chromium.arg("--no-sandbox");
        }
        chromium.arg(format!("file://{}#{}", self.desk.path("driven.html").display(), self.place));
        let dom = run(&mut chromium).exits(0).stdout;
        let seen = dom.split("<xmp>").nth(1).and_then(|rest| rest.split("</xmp>").next());
        serde_json::from_str(seen.expect("the scripts run to their end")).unwrap()
    }
}

const NAME: &str = "</script><!--<img src=x onerror=alert(1)> {data} &amp;";

/// Counts to 10,000, flips a flag every thousand, and then goes round the last three for ever.
const CLOCK: &str = r#"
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

#[test]
#[ignore = "needs chromium"]
fn a_long_lasso_with_odd_names() {
    let seen = Page::of(&CLOCK.replace("NAME", NAME)).observe(
        r##"seen.headline = text("h1");
        seen.elements = all("*").length;
        seen.loop = { tags: all(".tag").map((tag) => [tag.closest(".step").id, tag.textContent]), steps: texts(".looping .number") };
        seen.property = text(".culprit");
        press("Home", "ArrowDown", "ArrowDown", "ArrowUp");
        seen.first = { title: text("#step-title"), output: text("#output"), marked: texts("#state mark"), struck: texts("#state del") };
        seen.source = text("#source");
        seen.foreign = all("img").length + performance.getEntriesByType("resource").length;
        search("FLAG");
        press("n", "n", "n", "p");
        seen.filtered = { rows: tree(), step: step() };"##,
    );
    assert!(seen["headline"].as_str().unwrap().contains(NAME));
    assert_eq!(seen["foreign"], 0, "no element came from a name, and nothing was fetched");
    assert!(seen["elements"].as_u64().unwrap() < 500, "only the rows in view exist");
    let tags = [["step-9999", "loop starts"], ["step-10001", "back to state 9998"]];
    assert_eq!(seen["loop"], json!({"tags": tags, "steps": ["9999", "10000", "10001"]}));
    assert!(seen["property"].as_str().unwrap().ends_with("always eventually clock.ticks = 0"), "{seen}");
    let title = format!("1. rule \"{NAME}\"");
    assert_eq!(
        seen["first"],
        json!({"title": title, "output": NAME, "marked": ["1", "true"], "struck": ["0"]})
    );
    assert!(seen["source"].as_str().unwrap().contains("clock.ticks := clock.ticks + 1;"));
    assert_eq!(seen["filtered"], json!({"rows": ["▾ clock", "flag falsetrue"], "step": "2000"}));
}

/// The first step changes variables that lie far apart, and the third breaks the invariant.
const OFFICE: &str = r#"
var log: record length: 0 .. 3; end;
    logged: boolean;
    desks: array [1 .. 90] of record log: 0 .. 3; a_field_with_a_rather_long_name: enum { SomethingLong, SomethingLonger }; end;
    post: multiset [3] of 0 .. 3;
startstate clear log; logged := false; clear desks; end;
rule "a rule whose name goes on and on, for longer than a narrow window is wide" log.length < 3 ==>
  put "filed"; log.length := log.length + 1; MultisetAdd(log.length, post);
  if log.length = 1 then desks[90].a_field_with_a_rather_long_name := SomethingLonger; end;
  if log.length = 2 then logged := true; for d := 1 to 90 do desks[d].log := d % 2 + 1; end; end;
  if log.length = 3 then desks[7].log := 3; end;
end;
invariant "tidy" forall d: 1 .. 90 do desks[d].log < log.length | desks[d].log < 3 end;
"#;

#[test]
#[ignore = "needs chromium"]
fn a_step_lists_its_changes_and_only_a_faulty_one_fails() {
    let seen = Page::of(OFFICE).observe(
        r##"seen.end = { tags: texts(".tag"), cases: texts("#cases li"), culprit: text(".culprit").includes("tidy") };
        press("Home", "j");
        seen.first = { count: text("#change-count"), changes: texts("#changes li"), more: byId("more").hidden };
        seen.inView = [...all("#changes li"), byId("output")].every(isWhole);
        press("j");
        const hidden = all("#changes li").filter((row) => !isWhole(row)).length;
        seen.many = { count: text("#change-count"), announced: hidden > 0 && text("#more") === `↓ ${hidden} more below` && isWhole(byId("more")) };
        press("j");
        search("post");
        seen.item = all("#state mark").map((item) => [item.textContent, isWhole(item)]);"##,
    );
    let cases = ["for d = 7: desks[7].log = 3, log.length = 3"];
    assert_eq!(seen["end"], json!({"tags": ["breaks the invariant"], "cases": cases, "culprit": true}));
    let long = "desks[90].a_field_with_a_rather_long_name = SomethingLongerSomethingLong";
    assert_eq!(
        seen["first"],
        json!({"count": "3 changes", "changes": ["log.length = 10", long, "post += 1"], "more": true})
    );
    assert_eq!(seen["inView"], true);
    assert_eq!(seen["many"], json!({"count": "93 changes", "announced": true}));
    assert_eq!(seen["item"], json!([["3", true]]));

    let routine = "var n: 0 .. 1;\nprocedure Grow(); begin\n  n := n + 1;\nend;\nstartstate n := 0; end;\nrule Grow(); end;";
    let seen = Page::of(routine).observe(
        r##"seen.all = [texts(".tag"), texts(".culprit"), texts("#changes li"), texts(".listing").length];"##,
    );
    assert_eq!(
        seen["all"],
        json!([["fails"], ["3  n := n + 1;"], ["This step fails, so it changes nothing."], 2])
    );
}

#[test]
#[ignore = "needs chromium"]
fn the_address_holds_the_place_and_the_tree_follows_the_reader() {
    let seen = Page { place: "step=1&filter=logged", ..Page::of(OFFICE) }.observe(
        r##"seen.opened = [step(), tree()];
        press("c");
        seen.empty = [text("#state"), location.hash];
        press("c");
        search("absent");
        seen.unmatched = text("#state");
        search("log");
        seen.alone = tree();
        all("#state .row")[0].click();
        seen.folded = tree();
        press("j");
        seen.unfolded = [tree(), location.hash];
        search("");
        press("Home", "t", "Home", "ArrowDown", "ArrowLeft", "ArrowLeft");
        seen.keyboard = [step(), text(".cursor")];
        press("ArrowRight", "ArrowRight", "f");
        seen.followed = [byId("filter").value, tree()];
        press("Escape", "ArrowDown");
        seen.left = step();"##,
    );
    assert_eq!(seen["opened"], json!(["1", ["logged false"]]));
    let why = "This step changes none of the filtered variables. Turn off “changes only” to see the state.";
    assert_eq!(seen["empty"], json!([why, "#step=1&filter=logged&changes=only"]));
    assert_eq!(seen["unmatched"], "No variable matches “absent”.");
    assert_eq!(seen["alone"], json!(["▾ log", "length 10"]));
    assert_eq!(seen["folded"], json!(["▸ log {length: 1}"]));
    assert_eq!(seen["unfolded"], json!([["▾ log", "length 21"], "#step=2&filter=log"]));
    assert_eq!(seen["keyboard"], json!(["0", "▸ log {length: 0}"]));
    assert_eq!(seen["followed"], json!(["log.length", ["▾ log", "length 0"]]));
    assert_eq!(seen["left"], "1");
}

#[test]
#[ignore = "needs chromium"]
fn a_narrow_window_cuts_nothing_off_and_dim_text_can_be_read() {
    let seen = Page { width: 500, place: "step=1", ..Page::of(OFFICE) }.observe(
        r##"const panes = ["steps", "step", "state", "source"].map((name) => byId(`${name}-pane`).getBoundingClientRect());
        seen.stacked = panes.slice(1).every((pane, above) => pane.top >= panes[above].bottom - 1 && pane.width > 450);
        seen.whole = all("h1, h2, #changes del, #filter").every((it) => isWhole(it) && it.scrollWidth <= it.clientWidth + 1);
        search("logged");
        seen.contrast = ["light", "dark"].map((scheme) => {
          document.documentElement.style.colorScheme = scheme;
          return Math.min(...all(".idle, .number, del, footer, #change-count").map(contrast));
        });
        seen.idle = all(".idle").length;"##,
    );
    assert_eq!((&seen["stacked"], &seen["whole"], &seen["idle"]), (&json!(true), &json!(true), &json!(2)));
    assert!(
        seen["contrast"].as_array().unwrap().iter().all(|ratio| ratio.as_f64().unwrap() >= 4.5),
        "{seen}"
    );
}

#[test]
#[ignore = "needs chromium"]
fn a_failure_with_no_run_says_so() {
    let seen = Page::of(
        "var on: boolean; startstate on := false; end; rule on := !on; end;\ncover \"never\" on & !on;",
    )
    .observe(r##"seen.all = [text("#steps"), text("#state"), text(".culprit").includes("never")];"##);
    let steps = "No one run shows this failure, so it has no steps.";
    assert_eq!(seen["all"], json!([steps, "There is no run, and so no state.", true]));
}

const SHOP: &str = "
type Line: port(1 .. 2);
process Client(order, reply: Line; me: 1 .. 2); begin
  action think;
  out(order, me);
  in(reply, me);
end;
process Server(order, reply: Line); begin
  in(order, var who);
  out(reply, who);
  assert who = 1;
end;
system var order, reply: Line; begin
  parallel Server(order, reply); and parallel c: 2 .. 2 do Client(order, reply, c) as client; end; end;
end;
";

#[test]
#[ignore = "needs chromium"]
fn processes_are_drawn_as_a_message_sequence_chart() {
    let seen = Page::of(SHOP).observe(
        r##"const centre = (it) => it.getBoundingClientRect().left + it.offsetWidth / 2;
        const at = (x) => all("#lifelines .name").find((name) => Math.abs(centre(name) - x) < 2).textContent;
        seen.arrows = all(".arrow").map((arrow) => {
          const ends = [arrow.getBoundingClientRect().left, arrow.getBoundingClientRect().right].map(at);
          return [...(arrow.matches(".left") ? ends.reverse() : ends), arrow.textContent];
        });
        seen.deeds = all(".deed").map((deed) => [at(centre(deed)), deed.textContent]);
        seen.culprit = texts(".culprit");
        press("ArrowUp");
        seen.step = [text("#step-title"), text("#output"), texts(".acting")];"##,
    );
    assert_eq!(
        seen["arrows"],
        json!([["client[2]", "Server", "order 2"], ["Server", "client[2]", "reply 2"]])
    );
    assert_eq!(seen["deeds"], json!([["client[2]", "think"]]));
    assert_eq!(seen["culprit"], json!(["11  assert who = 1;"]));
    let lines = ["5  out(order, me);", "9  in(order, var who);"];
    assert_eq!(seen["step"], json!(["2. client[2] sends 2 to Server on order", "", lines]));
}
