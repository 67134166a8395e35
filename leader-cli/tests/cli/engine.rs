use crate::support::{COUNTER, Desk};

#[test]
fn the_report_names_its_engine() {
    let desk = Desk::with(COUNTER);
    for (flag, engine) in
        [("", "explicit"), ("--engine explicit", "explicit"), ("--engine symbolic", "symbolic")]
    {
        let report = desk.run(&format!("check model.m --json {flag}")).exits(0).json();
        assert!(report["engine"] == engine && report["states"] == 4, "{report}");
    }
    assert!(desk.run("check model.m --engine symbolic").stdout.contains("symbolic engine"));
}

#[test]
fn the_symbolic_engine_refuses_what_it_cannot_do() {
    let desk = Desk::with(COUNTER);
    for flag in ["--graph out.dot", "--symmetry trust", "--max-depth 3", "--max-states 9"] {
        let ran = desk.run(&format!("check model.m --engine symbolic {flag}")).exits(2);
        assert!(ran.stderr.contains(flag.split(' ').next().unwrap()), "{}", ran.stderr);
    }
}
