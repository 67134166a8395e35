//! Files as people save and name them.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use insta::assert_snapshot;

use crate::support::{COUNTER, Desk, run};

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let desk = Desk::with(COUNTER);
    let failure = || desk.run("check model.m --json --const Size=6").exits(1).json()["failure"].take();
    let clean = failure();
    let variants = [
        COUNTER.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{COUNTER}").into_bytes(),
        COUNTER.replace(' ', "\t").into_bytes(),
        COUNTER.trim_end().into(),
        [COUNTER.as_bytes(), b"-- caf\xe9\n"].concat(),
    ];
    for variant in variants {
        desk.write("model.m", variant);
        assert_eq!(failure(), clean);
    }
}

#[test]
fn utf16_is_named_as_the_cause() {
    let bytes: Vec<u8> = format!("\u{feff}{COUNTER}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_snapshot!(Desk::with(bytes).run("check model.m").exits(2).stderr);
}

#[test]
fn odd_paths_are_just_paths() {
    let desk = Desk::with("");
    let mut names = vec!["a café's \"model\" $(x) {0}.m".as_bytes(), b"-dash.m"];
    if cfg!(target_os = "linux") {
        names.push(b"latin-\xe9.m");
    }
    for name in names.into_iter().map(OsStr::from_bytes) {
        desk.write(name, COUNTER);
        // This path is relative, too.
        let mut cache = OsStr::new("cache of ").to_owned();
        cache.push(name);
        let ran = run(desk.leader("check --json --").arg(name).env("LEADER_CACHE", cache));
        assert_eq!(ran.exits(0).json()["states"], 4);
    }
}

#[test]
fn a_file_that_cannot_be_read() {
    let desk = Desk::with("");
    let ran = desk.run("check absent.m --json").exits(2);
    assert_snapshot!(ran.stderr + &ran.stdout);
    assert_eq!(desk.run("check . --json").exits(2).json()["verdict"], "rejected");
}

#[test]
fn an_endless_file_is_refused() {
    assert_eq!(Desk::with("").run("check /dev/zero --json").exits(2).json()["verdict"], "rejected");
}
