//! Holds the search with sleep sets to the search without, on models whose rules touch little.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;
use leader_compiler::{Source, compile};

use crate::{driver, seeds};

const DECLARATIONS: &str = "
    type Node: 0 .. 2; Digit: 0 .. 2; Left: enum { L }; Right: enum { R0, R1 }; Side: union { Left, Right };
    var a: array [Node] of Digit; r: array [Node] of record x, y: Digit end; g, h: Digit;
        dial: array [Node] of Digit; u: array [Side] of Digit; bag: multiset [2] of Digit;
    procedure Bump(var digit: Digit); begin digit := (digit + 1) % 3 end;
    procedure Raise(node: Node); begin a[node] := 2 end;
    function Quiet(): boolean; var sum: 0 .. 6;
    begin sum := 0; for n: Node do sum := sum + r[n].y end; return sum < 2 end;
    startstate clear a; clear r; clear g; clear h; clear u; clear dial; undefine bag end;
    -- No step sleeps in a level of few states.
    ruleset i: Node do rule dial[i] < 2 ==> begin dial[i] := dial[i] + 1 end end;";

/// Fills each `@` in one of `forms` with a place, and each `#` with a digit.
fn fill(random: &mut Rng, forms: &[&str], places: &[&str]) -> String {
    let form = forms[random.usize(..forms.len())];
    let fill = |mark| match mark {
        '@' => places[random.usize(..places.len())].to_owned(),
        '#' => random.u8(..3).to_string(),
        _ => mark.to_string(),
    };
    form.chars().map(fill).collect()
}

fn model(random: &mut Rng) -> String {
    const FIXED: &[&str] = &["g", "h", "a[0]", "a[2]", "r[1].x", "u[L]", "u[R1]", "a[g]"];
    const OWN: &[&str] =
        &["a[i]", "a[i]", "a[i]", "r[i].x", "r[i].x", "r[i].y", "a[(i + 1) % 3]", "r[2 - i].x", "g"];
    const GUARDS: &[&str] = &["true", "@ = #", "@ != #", "@ < 2", "@ <= @", "Quiet() & @ != #"];
    const BODIES: &[&str] = &[
        "Bump(@)",
        "Bump(@)",
        "@ := #",
        "@ := @",
        "alias it: @ do it := 2 - it end",
        "if @ = # then @ := 1 end",
    ];
    const RARE: &[&str] = &[
        "Raise(@)",
        "r[#] := r[@]",
        "assume @ != #; Bump(@)",
        "assert @ + @ + @ < 6",
        "@ := @ + 1",
        "for n: Node do a[n] := @ end",
    ];
    const PROPERTIES: &[&str] = &[
        "",
        "",
        "invariant @ + @ + @ + @ < 8;",
        "cover @ = 2 & @ = 2;",
        "liveness @ = # cangetto @ = #;",
        "liveness always eventually @ != #;",
    ];
    let mut text = DECLARATIONS.to_owned();
    for _ in 0..random.usize(4..8) {
        let (open, places, close): (_, &[&str], _) = match random.u8(..10) {
            0 => ("ruleset s: Right do rule", &["u[s]"], "end end;"),
            1 => ("ruleset s: Side do rule", &["u[s]", "u[s]", "h"], "end end;"),
            2 | 3 => ("rule", FIXED, "end;"),
            _ => ("ruleset i: Node do rule", OWN, "end end;"),
        };
        let bodies = if random.u8(..6) == 0 { RARE } else { BODIES };
        let [guard, body] = [GUARDS, bodies].map(|forms| fill(random, forms, places));
        text += &format!("\n{open} {guard} ==> begin {body} {close}");
    }
    if random.u8(..3) == 0 {
        let forms = "rule multisetcount(m: bag, true) < 2 ==> begin multisetadd(@, bag) end;
            choose m: bag do rule begin @ := bag[m]; multisetremove(m, bag) end end;";
        text += &fill(random, &[forms], FIXED);
    }
    text + &fill(random, PROPERTIES, FIXED)
}

fn has_sleep_sets(text: &str) -> bool {
    let generated = compile(&Source::from_bytes("a.m", text.as_bytes()), &[]).expect(text);
    let description: serde_json::Value = serde_json::from_str(&generated.description).unwrap();
    description["sleep_sets"].as_array().is_some_and(|sets| !sets.is_empty())
}

#[test]
fn sleep_sets_change_no_report() {
    let (seeds, sleeping) = (seeds(0..16), AtomicUsize::new(0));
    driver::judge_all(seeds.clone(), |seed| {
        let mut random = Rng::with_seed(seed);
        let text = model(&mut random);
        let plain = format!("{text} assume g < 3;");
        assert!(!has_sleep_sets(&plain));
        sleeping.fetch_add(has_sleep_sets(&text).into(), Relaxed);
        let deadlock = ["off", "off", "stuck", "stuttering"][random.usize(..4)];
        let [found, expected] = [&text, &plain]
            .map(|text| driver::facts_of_text(text, &["--engine", "explicit", "--deadlock", deadlock]));
        println!("{} in {:?} states", found["result"], found.get("states"));
        if found == expected && found.contains_key("states") {
            return Ok(());
        }
        Err(format!("{text}\nwith deadlock {deadlock}: expected {expected:?}, got {found:?}"))
    });
    assert!(2 * sleeping.into_inner() > seeds.count());
}
