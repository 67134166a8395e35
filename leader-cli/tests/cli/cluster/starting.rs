//! Who may join, and who may not.

use std::io::Write;
use std::net::{TcpListener, TcpStream};

use super::{Member, Rack};
use crate::support::{COUNTER, fake_rustc, run, wait_for};

#[test]
fn processes_that_differ_say_how() {
    let rack = Rack::new(COUNTER, 3).compile();
    rack.desk.write("other.m", COUNTER.replace("n < 5", "n < 6"));
    for (odd, difference) in [
        ("other.m", "the model (hash "),
        ("model.m --const Size=3", "the constants ("),
        ("model.m --deadlock off", "the deadlock setting ("),
        ("model.m --symmetry off", "the symmetry setting ("),
        ("model.m --max-depth 9", "the depth limit ("),
    ] {
        let members = [rack.start(0, "model.m"), rack.start(1, odd), rack.start(2, "model.m")];
        members.into_iter().for_each(|member| member.exits_saying(2, difference));
    }
}

#[test]
fn paths_line_endings_and_resources_may_differ() {
    let rack = Rack::new(COUNTER, 2).compile();
    rack.desk.write("copy.m", format!("\u{feff}{}", COUNTER.replace('\n', "\r\n")));
    rack.desk.write(
        "hosts",
        format!("\u{feff}# two\r\n{}\r\n\r\n{} # last", rack.addresses[0], rack.addresses[1]),
    );
    let members = [rack.start(0, "model.m --threads 1"), rack.start(1, "copy.m --threads 2 --memory 1GB")];
    assert_eq!(members.map(|member| member.exits(0))[0].json()["states"], 4);
}

#[test]
fn bad_usage_is_refused_at_once() {
    let rack = Rack::new(COUNTER, 2);
    let refuses = |command: &mut _, words| Member::start(command).exits_saying(2, words);
    refuses(rack.command(0, "model.m").env_remove("LEADER_CLUSTER_KEY"), "set LEADER_CLUSTER_KEY");
    refuses(rack.command(0, "model.m").env("LEADER_CLUSTER_KEY", ""), "set LEADER_CLUSTER_KEY");
    refuses(&mut rack.command(2, "model.m"), "there is no process 2");
    refuses(&mut rack.command(0, "model.m --peer-timeout 10ms"), "at least 1s");
    refuses(&mut rack.command(0, "model.m --const Sise=3"), "Sise");
    refuses(&mut rack.command(0, "model.m --graph graph.dot"), "cannot be used with");
    refuses(&mut rack.desk.leader("check model.m --process 0"), "--hosts");
    refuses(&mut rack.desk.leader("check model.m --process 0 --hosts /dev/zero"), "too large");
    rack.desk.write("hosts", "127.0.0.1\n");
    refuses(&mut rack.command(0, "model.m"), "line 1");
}

#[test]
fn an_address_in_use_is_named() {
    let rack = Rack::new(COUNTER, 2);
    let _squatter = TcpListener::bind(rack.addresses[0]).unwrap();
    let report = run(&mut rack.command(0, "model.m")).exits(3).json();
    assert!(
        report["reason"].as_str().unwrap().starts_with(&format!("cannot listen on {}", rack.addresses[0]))
    );
}

#[test]
fn a_process_that_never_arrives_is_named() {
    let rack = Rack::new(COUNTER, 3);
    for member in [0, 1].map(|process| rack.start(process, "model.m --peer-timeout 2s")) {
        member.exits_saying(3, &format!("process 2 ({})", rack.addresses[2]));
    }
}

#[test]
fn a_wrong_key_neither_joins_nor_keeps_the_right_one_out() {
    let rack = Rack::new(COUNTER, 2).compile();
    let first = rack.start(0, "model.m --peer-timeout 60s");
    wait_for(|| TcpStream::connect(rack.addresses[0]).ok());
    let mut stranger = rack.command(1, "model.m --peer-timeout 2s");
    Member::start(stranger.env("LEADER_CLUSTER_KEY", "another")).exits_saying(3, "keys differ");
    rack.start(1, "model.m").exits(0);
    first.exits(0);
}

#[test]
fn stray_connections_neither_join_nor_stall() {
    let rack = Rack::new(COUNTER, 2).compile();
    let first = rack.start(0, "model.m --peer-timeout 60s");
    let greeted = |rest: &[u8]| [b"leader\r\n", &[7; 32][..], rest].concat();
    let openings =
        [b"GET / HTTP/1.1\r\n\r\n".into(), b"lead".into(), greeted(&[255; 4]), greeted(&[0; 36]), vec![]];
    // More stay open than may be pending at once.
    let stray = |opening: &Vec<u8>| {
        let mut socket = wait_for(|| TcpStream::connect(rack.addresses[0]).ok());
        let _ = socket.write_all(opening);
        socket
    };
    let _strays: Vec<_> = openings.iter().chain([&vec![]; 70]).map(stray).collect();
    rack.start(1, "model.m").exits(0);
    assert_eq!(first.exits(0).json()["states"], 4);
}

#[test]
fn a_build_may_take_longer_than_the_timeout() {
    let rack = Rack::new(COUNTER, 2).compile();
    let mut late = rack.command(1, "model.m --peer-timeout 4s");
    late.env("LEADER_CACHE", rack.desk.path("empty")).env("RUSTC", fake_rustc("late")).env("DELAY", "5");
    for member in [rack.start(0, "model.m --peer-timeout 4s"), Member::start(&mut late)] {
        member.exits(0);
    }
}
