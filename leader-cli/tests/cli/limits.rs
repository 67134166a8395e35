//! Limits on memory and time, held against the whole process.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::Read;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use wait4::Wait4;

use crate::support::{Desk, Ran, run, wait_for};

/// What the manual allows a process beyond its budget.
const ALLOWANCE: u64 = 40_000_000;

/// Fails at the end of one long run.
const LONG_RUN: &str = "
    var n: 0 .. 60000;
    startstate n := 0; end;
    rule n < 60000 ==> n := n + 1; end;
    invariant \"short\" n < 60000;";

/// Its states are 80 kB each, and each has 20 successors.
const WIDE: &str = "
    var n: 0 .. 199; ballast: array [1 .. 10000] of 0 .. 1000000000000;
    startstate n := 0; end;
    ruleset k: 1 .. 20 do rule n := (n * 20 + k) % 200; end; end;";

/// Each state has new values in its 16 words, so that the store cannot share any.
const NOISY: &str = "
    var a: array [0 .. 15] of 0 .. 4294967310;
    startstate for i: 0 .. 15 do a[i] := i + 2; end; end;
    ruleset k: 1 .. 4 do rule for i: 0 .. 15 do a[i] := (a[i] * 48271 + k) % 4294967311; end; end; end;";

/// One state takes minutes.
const SLOW: &str = "
    var n: 0 .. 1000002;
    startstate n := 1; end;
    ruleset k: 1 .. 100000 do
        rule for i := 1 to 1000000 do n := (n * 31 + k + i) % 1000003; end; end;
    end;";

/// A desk whose model is in the cache, since the limits are not rustc's.
fn compiled(model: &str) -> Desk {
    let desk = Desk::with(model);
    desk.run("check model.m --memory 0").exits(3);
    desk
}

/// Runs the program, sees that it keeps to a budget of so many megabytes, and gives its exit code and
/// the last line of its output.
#[track_caller]
fn within(desk: &Desk, megabytes: u64, flags: &str) -> (i32, String) {
    let mut leader = desk.leader(&format!("check model.m --memory {megabytes}MB {flags}"));
    let out = File::create(desk.path("out")).unwrap();
    let ending = leader.stdout(out).stderr(Stdio::null()).spawn().unwrap().wait4().unwrap();
    let peak = ending.rusage.maxrss;
    assert!(peak <= megabytes * 1_000_000 + ALLOWANCE, "{peak} bytes with {flags}");
    let tail = run(&mut desk.program("tail", "-c 200 out")).stdout;
    (ending.status.code().unwrap(), tail.lines().last().unwrap().to_owned())
}

/// Runs the program with so many megabytes of address space, and no budget.
fn capped(desk: &Desk, megabytes: u64, flags: &str) -> Ran {
    let script = format!("ulimit -v {}; exec \"$0\" check model.m {flags}", megabytes * 1000);
    run(desk.program("sh", "-c").args([&script, env!("CARGO_BIN_EXE_leader")]))
}

#[test]
fn a_long_trace_is_stored_and_written_within_the_budget() {
    let desk = compiled(LONG_RUN);
    let (code, verdict) = within(&desk, 10, "--trace-html page.html --trace-itf trace.json");
    assert!(code == 1 && verdict.starts_with("fails: invariant \"short\""), "{verdict}");
    assert_eq!(within(&desk, 10, "--json").0, 1);
    for file in ["out", "page.html", "trace.json"] {
        assert!(fs::metadata(desk.path(file)).unwrap().len() > 20 * 60_000, "{file} has every step");
    }
    assert!(capped(&desk, 100, "").exits(1).stdout.contains("n = 60000"));
}

#[test]
fn many_threads_finish_in_the_memory_that_one_needs() {
    let desk = compiled(WIDE);
    let (code, verdict) = within(&desk, 10, "--threads 64");
    assert!(code == 0 && verdict.starts_with("holds: 200 states, 4,000 transitions"), "{verdict}");
    capped(&desk, 120, "--threads 64").exits(0);
}

#[test]
fn running_out_of_memory_is_incomplete() {
    let desk = compiled(NOISY);
    let (code, verdict) = within(&desk, 20, "--threads 16");
    assert!(code == 3 && verdict.contains("ran out of memory"), "{verdict}");
    assert!(capped(&desk, 110, "--threads 16").exits(3).stdout.contains("ran out of memory"));
}

#[test]
fn a_time_limit_reaches_into_a_slow_ruleset() {
    let desk = compiled(SLOW);
    let mut child = desk.leader("check model.m --max-time 100ms").stdout(Stdio::null()).spawn().unwrap();
    assert_eq!(wait_for(|| child.try_wait().unwrap()).code(), Some(3));
}

#[test]
fn a_signal_ends_a_report_that_nobody_reads() {
    let desk = compiled(&LONG_RUN.replace("60000", "20000"));
    let mut leader = desk.leader("check model.m");
    let mut child = leader.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    wait_for(|| child.try_wait().unwrap());
    assert!(Ran::from(child.wait_with_output().unwrap()).exits(1).stderr.contains("cut short"));
}
