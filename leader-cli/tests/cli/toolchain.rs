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
fn a_toolchain_file_beside_the_model_has_no_say() {
    let desk = Desk::with(COUNTER);
    desk.write("rust-toolchain.toml", "[toolchain]\npath = \"/nowhere\"\n");
    run(desk.leader("check model.m").env_remove("RUSTUP_TOOLCHAIN").env("TMPDIR", desk.path(""))).exits(0);
}
