use insta::assert_snapshot;

use crate::support::{COUNTER, Desk, fake_rustc, run};

fn complaint(rustc: &str) -> String {
    run(Desk::with(COUNTER).leader("check model.m").env("RUSTC", fake_rustc(rustc))).exits(3).stderr
}

#[test]
fn no_rustc() {
    let desk = Desk::with(COUNTER);
    let ran = run(desk.leader("check model.m --json").env_remove("RUSTC").env("PATH", desk.path("empty")));
    assert_eq!(ran.json()["verdict"], "incomplete");
    assert_snapshot!(ran.exits(3).stderr);
}

#[test]
fn an_old_rustc() {
    assert_snapshot!(complaint("old"));
}

#[test]
fn no_linker() {
    let complaint = complaint("no-linker");
    assert!(complaint.starts_with("error: rustc cannot find its linker"), "{complaint}");
    assert!(complaint.contains("`no-such-linker`"), "{complaint}");
}

#[test]
fn a_rustc_that_builds_nothing() {
    assert_snapshot!(complaint("unconfigured"));
}

#[test]
fn an_error_in_generated_code_is_our_bug() {
    assert_snapshot!(complaint("picky"));
}

#[test]
fn a_rustc_that_fails_for_its_own_reasons_is_quoted_and_not_our_bug() {
    for (rustc, start, quoted) in [
        ("starved", "error: rustc ran out of memory", "LLVM ERROR"),
        ("crashing", "error: rustc failed", "failed to spawn"),
        ("idle", "error: rustc made no library", "dropping unsupported crate type"),
    ] {
        let complaint = complaint(rustc);
        assert!(complaint.starts_with(start) && complaint.contains(quoted), "{complaint}");
        assert!(!complaint.contains("bug in leader"), "{complaint}");
    }
}

#[test]
fn a_model_is_built_for_the_program_s_own_target() {
    run(Desk::with(COUNTER).leader("check model.m").env("RUSTC", fake_rustc("foreign"))).exits(0);
}

#[test]
fn the_time_limit_ends_a_build() {
    let desk = Desk::with(COUNTER);
    for command in ["check", "simulate"] {
        let mut leader = desk.leader(&format!("{command} model.m --max-time 10ms"));
        let ran = run(leader.env("RUSTC", fake_rustc("slow")).env("STARTED", desk.path("pid"))).exits(3);
        assert!(ran.stderr.contains("time limit was reached while the model was being compiled"), "{ran:?}");
    }
}

#[test]
fn a_toolchain_file_beside_the_model_has_no_say() {
    let desk = Desk::with(COUNTER);
    desk.write("rust-toolchain.toml", "[toolchain]\npath = \"/nowhere\"\n");
    run(desk.leader("check model.m").env_remove("RUSTUP_TOOLCHAIN").env("TMPDIR", desk.path(""))).exits(0);
}
