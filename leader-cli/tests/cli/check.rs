use insta::assert_snapshot;
use serde_json::json;

use crate::support::{COUNTER, Desk, ENDLESS, run, timeless};

#[test]
fn a_model_that_holds() {
    let ran =
        Desk::with(format!("{COUNTER} rule \"idle\" n > 7 ==> n := 0; end;")).run("check model.m").exits(0);
    assert_eq!(ran.stderr, "");
    assert_snapshot!(timeless(&ran.stdout));
}

#[test]
fn a_model_that_fails() {
    let desk = Desk::with(COUNTER.replace("n < 5", "n < 2"));
    assert_snapshot!(timeless(&desk.run("check model.m").exits(1).stdout));
    let report = desk.run("check model.m --json").exits(1).json();
    assert_eq!(report["verdict"], "fails");
    let failure = &report["failure"];
    assert_eq!((&failure["kind"], &failure["name"]), (&json!("invariant"), &json!("small")));
    assert_eq!(failure["trace"][2], json!({"rule": "step", "params": {}, "state": {"n": 2}}));
}

#[test]
fn a_model_with_mistakes() {
    let desk = Desk::with("var count: 0 .. 3;\n    count: boolean;\nstartstate begin cuont := 0; end;\n");
    let ran = desk.run("check model.m").exits(2);
    assert_eq!(ran.stdout, "");
    assert_snapshot!(ran.stderr);
    assert_snapshot!("mistakes_as_json", format!("{:#}", desk.run("check model.m --json").exits(2).json()));
}

#[test]
fn an_unknown_constant() {
    assert_snapshot!(Desk::with(COUNTER).run("check model.m --const Sise=3").exits(2).stderr);
}

#[test]
fn the_deadlock_flag() {
    let desk = Desk::with(COUNTER);
    let code = |kind| desk.run(&format!("check model.m --const Size=1 --deadlock {kind}")).code;
    assert_eq!(["stuttering", "stuck", "off"].map(code), [1, 0, 0]);
}

#[test]
fn each_limit_gives_incomplete() {
    let desk = Desk::with(ENDLESS);
    for (limit, reason) in [
        ("--max-time 0.05", "time"),
        ("--max-time 50ms", "time"),
        ("--max-depth 5", "depth"),
        ("--max-states 100", "states"),
        ("--memory 1MB", "memory"),
    ] {
        let report = desk.run(&format!("check model.m --json {limit}")).exits(3).json();
        assert_eq!(report["verdict"], "incomplete");
        assert!(report["reason"].as_str().unwrap().contains(reason), "{limit}: {report}");
    }
}

#[test]
fn bad_usage_is_rejected() {
    let desk = Desk::with(COUNTER);
    for flag in ["--threads 0", "--memory lots", "--max-time soon", "--const Size", "--deadlock on", "--fast"]
    {
        let ran = desk.run(&format!("check model.m --json {flag}")).exits(2);
        assert_eq!(ran.json()["verdict"], "rejected");
        assert!(ran.stderr.contains(flag.split(' ').next().unwrap()), "{}", ran.stderr);
    }
}

#[test]
fn colour_goes_only_where_it_is_wanted() {
    let desk = Desk::with(COUNTER);
    for arguments in ["check model.m", "check model.m --const Sise=3", "check absent.m"] {
        let coloured = |settings: &[&str]| {
            let ran = run(desk.leader(arguments).envs(settings.iter().map(|name| (name, "1"))));
            (ran.stdout + &ran.stderr).contains('\x1b')
        };
        let settings: [&[&str]; 3] = [&[], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]];
        assert_eq!(settings.map(coloured), [false, true, false], "{arguments}");
    }
}

#[test]
fn json_keeps_every_character_of_a_name() {
    let name = "a\u{7f}b\u{9b}c\u{1b}[31m é";
    let desk = Desk::with(COUNTER.replace("small", name).replace("n < 5", "n < 2"));
    assert_eq!(desk.run("check model.m --json").exits(1).json()["failure"]["name"], name);
}

#[test]
fn every_command_has_help_with_an_example() {
    let desk = Desk::with("");
    for command in ["", "check", "simulate", "layout", "expand"] {
        let help = desk.run(&format!("{command} --help")).exits(0).stdout;
        assert!(help.split_once("Example").unwrap().1.contains(&format!("  leader {command}")), "{help}");
    }
}

#[test]
fn only_and_skip_choose_among_the_properties() {
    let desk = Desk::with(format!("{COUNTER} invariant \"tiny\" n < 1;"));
    desk.run("check model.m --only tiny").exits(1);
    for choice in ["--only small", "--skip tiny"] {
        assert!(
            desk.run(&format!("check model.m {choice}"))
                .exits(0)
                .stdout
                .contains("left out: invariant \"tiny\"")
        );
    }
    assert!(desk.run("simulate model.m --skip tin").exits(2).stderr.contains("is named \"tin\""));
}
