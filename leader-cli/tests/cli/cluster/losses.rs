//! One process stops, and all end as incomplete. Each model here would otherwise run for ever.
#![cfg(target_os = "linux")]

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use rustix::process::Signal;

use super::{Member, Rack};
use crate::support::{ENDLESS, INTERRUPTED, fake_rustc, wait_for};

/// Three processes that have all joined.
fn searching(rack: &Rack, arguments: &str) -> Vec<Member> {
    let members = rack.start_all(&format!("model.m --threads 1 --max-time 60s {arguments}"));
    for member in &members {
        let threads =
            || fs::read_dir(format!("/proc/{}/task", member.pid().as_raw_nonzero())).unwrap().flatten();
        let is_network = |name: String| name.starts_with("leader-network");
        wait_for(|| {
            threads().find(|thread| fs::read_to_string(thread.path().join("comm")).is_ok_and(is_network))
        });
    }
    sleep(Duration::from_millis(200));
    members
}

#[test]
fn a_killed_process_ends_the_others() {
    let rack = Rack::new(ENDLESS, 3).compile();
    for victim in [0, 2] {
        let mut members = searching(&rack, "");
        members.remove(victim).signal(Signal::KILL);
        members.into_iter().for_each(|member| member.exits_saying(3, "the connection to process"));
    }
}

#[test]
fn a_frozen_process_ends_the_others_and_then_itself() {
    let rack = Rack::new(ENDLESS, 3).compile();
    let mut members = searching(&rack, "--peer-timeout 4s");
    let frozen = members.remove(1);
    frozen.signal(Signal::STOP);
    let story = format!("process 1 ({}) was silent for 4s", rack.addresses[1]);
    members.into_iter().for_each(|member| member.exits_saying(3, &story));
    frozen.signal(Signal::CONT);
    frozen.exits(3);
}

#[test]
fn a_short_freeze_does_no_harm_and_ctrl_c_ends_all() {
    let rack = Rack::new(ENDLESS, 3).compile();
    let mut members = searching(&rack, "");
    for signal in [Signal::STOP, Signal::CONT, Signal::INT] {
        members[2].signal(signal);
        sleep(Duration::from_millis(200));
    }
    let story = format!("process 2 ({}): the search was cancelled", rack.addresses[2]);
    members.remove(2).exits_saying(INTERRUPTED, &story);
    members.into_iter().for_each(|member| member.exits_saying(3, &story));
}

#[test]
fn one_process_at_a_limit_ends_all() {
    let rack = Rack::new(ENDLESS, 3).compile();
    for (limit, reason) in [
        ("--memory 200kB", "ran out of memory"),
        ("--memory 0", "ran out of memory"),
        ("--max-time 100ms", "reached its time limit"),
        ("--max-states 5000", "reached its limit on states"),
    ] {
        let members =
            [rack.start(0, "model.m"), rack.start(1, &format!("model.m {limit}")), rack.start(2, "model.m")];
        let story = format!("process 1 ({}): the search {reason}", rack.addresses[1]);
        members.into_iter().for_each(|member| member.exits_saying(3, &story));
    }
}

#[test]
fn the_limit_on_states_is_for_the_whole_cluster() {
    let rack = Rack::new(ENDLESS, 4).compile();
    let ran: Vec<_> =
        rack.start_all("model.m --max-states 5000").into_iter().map(|one| one.exits(3)).collect();
    assert!(ran[0].json()["states"].as_u64().is_some_and(|states| states < 6000));
}

#[test]
fn a_failed_build_ends_a_build_elsewhere() {
    let rack = Rack::new(ENDLESS, 2);
    let [first, second] = [(0, "slow"), (1, "no-linker")].map(|(process, rustc)| {
        let mut leader = rack.command(process, "model.m");
        Member::start(leader.env("RUSTC", fake_rustc(rustc)).env("STARTED", rack.desk.path("pid")))
    });
    second.exits_saying(3, "linker");
    first.exits_saying(3, &format!("process 1 ({}): it gave up", rack.addresses[1]));
}
