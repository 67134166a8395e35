use crate::support::Desk;

const COUNTER: &str = "var n: 0 .. 3;\nstartstate n := 0; end;\nrule begin n := (n + 1) % 3; end;\n";

fn desk() -> Desk {
    let desk = Desk::with("include \"counter.inc\";\ninvariant \"small\" n < 3;\n");
    desk.write("counter.inc", COUNTER);
    desk
}

#[test]
fn an_edit_to_an_included_file_is_seen_through_the_cache() {
    let desk = desk();
    assert_eq!(desk.run("check model.m --json").exits(0).json()["states"], 3);
    desk.write("counter.inc", COUNTER.replace("% 3", "% 4"));
    assert_eq!(desk.run("check model.m --json").exits(1).json()["failure"]["name"], "small");
    std::fs::remove_file(desk.path("counter.inc")).unwrap();
    desk.run("check model.m").exits(2);
}

#[test]
fn a_mistake_names_its_file() {
    let desk = desk();
    desk.write("counter.inc", COUNTER.replace(":= 0", ":= zero"));
    let mistake = &desk.run("check model.m --json").exits(2).json()["diagnostics"][0];
    assert_eq!((&mistake["file"], &mistake["line"]), (&"counter.inc".into(), &2.into()));
}

#[test]
fn no_output_replaces_an_included_file() {
    desk().run("check model.m --trace-itf counter.inc").exits(2);
}

#[test]
fn a_failure_and_its_trace_name_their_files() {
    let desk = desk();
    desk.write("counter.inc", COUNTER.replace(" % 3", " * 4"));
    let failure = &desk.run("check model.m --json").exits(1).json()["failure"];
    assert_eq!((&failure["file"], &failure["line"]), (&"counter.inc".into(), &3.into()));
    let text = desk.run("check model.m").exits(1).stdout;
    assert!(text.contains("1. rule at counter.inc:3") && text.contains("  at counter.inc:3"), "{text}");

    desk.write("counter.inc", COUNTER.replace("% 3", "% 4"));
    let failure = &desk.run("check model.m --json").exits(1).json()["failure"];
    assert_eq!((&failure["file"], &failure["line"]), (&"model.m".into(), &2.into()));
}
