//! The hint about optimisation, which goes past the test harness to standard error.

use std::process::Command;
use std::time::Duration;

use leader_core::{Checker, from_fn};

#[test]
#[ignore = "`a_long_unoptimised_search_gets_one_hint` runs it"]
fn long_search() {
    let model = from_fn(|m| {
        m.start(0u64);
        m.rule("dawdle", |n| {
            std::thread::sleep(Duration::from_millis(100));
            Some((n + 1) % 35)
        });
    });
    Checker::new(model).run().assert_holds();
}

#[test]
fn a_long_unoptimised_search_gets_one_hint() {
    let mut this = Command::new(std::env::current_exe().unwrap());
    let output = this.args(["--ignored", "--exact", "hint::long_search"]).output().unwrap();
    let hints = String::from_utf8_lossy(&output.stderr).matches("opt-level").count();
    assert_eq!((output.status.success(), hints), (true, usize::from(cfg!(unoptimised))));
}
