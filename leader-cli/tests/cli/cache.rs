use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use crate::support::{COUNTER, Desk, Ran, run};

const CHECK: &str = "check model.m --json";

/// Only a cache hit can succeed.
fn without_rustc(desk: &Desk, arguments: &str) -> Ran {
    run(desk.leader(arguments).env("RUSTC", "/nowhere/rustc"))
}

fn entries(desk: &Desk) -> Vec<PathBuf> {
    fs::read_dir(desk.path("cache/compiled")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn only_a_change_to_the_code_needs_rustc() {
    let desk = Desk::with(COUNTER);
    desk.run(CHECK).exits(0);
    assert_eq!(without_rustc(&desk, CHECK).exits(0).json()["states"], 4);
    without_rustc(&desk, "check model.m --const Size=3").exits(3);

    desk.write("model.m", format!("-- A comment.\n{COUNTER}"));
    without_rustc(&desk, CHECK).exits(0);
    desk.write("model.m", COUNTER.replace("n < 5", "n < 2"));
    without_rustc(&desk, CHECK).exits(3);
    desk.run(CHECK).exits(1);
}

#[test]
fn a_hit_reports_the_lines_of_todays_file() {
    let desk = Desk::with(COUNTER.replace("n < 5", "n < 2"));
    assert_eq!(desk.run(CHECK).json()["failure"]["line"], 5);
    desk.write("model.m", COUNTER.replace("n < 5", "n < 2").replace("invariant", "\n\ninvariant"));
    assert_eq!(without_rustc(&desk, CHECK).json()["failure"]["line"], 7);
}

#[test]
fn another_build_of_leader_shares_nothing_and_needs_no_checkout() {
    let desk = Desk::with(COUNTER);
    desk.run(CHECK).exits(0);
    // A file that this process had written could be busy in another test's half-started child.
    run(desk.program("cp", "").args([env!("CARGO_BIN_EXE_leader"), "installed"])).exits(0);
    let installed = || desk.program(desk.path("installed"), CHECK);
    run(installed().env("RUSTC", "/nowhere/rustc")).exits(3);
    run(&mut installed()).exits(0);
}

#[test]
fn a_damaged_entry_is_rebuilt() {
    let desk = Desk::with(COUNTER);
    desk.run(CHECK).exits(0);
    let damages: [fn(&mut Vec<u8>); 3] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| *bytes.iter_mut().nth_back(40).unwrap() ^= 1,
    ];
    for damage in damages {
        for entry in entries(&desk) {
            let mut bytes = fs::read(&entry).unwrap();
            damage(&mut bytes);
            fs::write(entry, bytes).unwrap();
        }
        without_rustc(&desk, CHECK).exits(3);
        assert_eq!(desk.run(CHECK).exits(0).json()["states"], 4);
    }
}

#[test]
fn runs_share_a_cold_cache() {
    let desk = Desk::with(COUNTER);
    let start = |size| desk.leader(&format!("{CHECK} --const Size={size}")).stdout(Stdio::piped()).spawn();
    for (size, child) in [3, 3, 3, 5].map(|size| (size, start(size).unwrap())) {
        assert_eq!(Ran::from(child.wait_with_output().unwrap()).exits(0).json()["states"], size);
    }
    assert_eq!(entries(&desk).len(), 4);
}

#[test]
fn the_folder_is_private() {
    let desk = Desk::with(COUNTER);
    desk.run(CHECK).exits(0);
    for path in entries(&desk).into_iter().chain([desk.path("cache/compiled")]) {
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o077, 0);
    }
    fs::set_permissions(desk.path("cache/compiled"), Permissions::from_mode(0o777)).unwrap();
    entries(&desk).iter().for_each(|entry| fs::remove_file(entry).unwrap());
    let mut leader = desk.leader(CHECK);
    leader.env_remove("XDG_CACHE_HOME").env("HOME", desk.path("model.m"));
    assert!(run(&mut leader).exits(3).stderr.contains("other users can write to it"));
    assert!(entries(&desk).is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn a_setting_that_cannot_be_followed_gives_way_to_the_default() {
    let desk = Desk::with(COUNTER);
    let mut leader = desk.leader(CHECK);
    leader.env("LEADER_CACHE", desk.path("model.m")).env("XDG_CACHE_HOME", desk.path("own"));
    assert!(run(&mut leader).exits(0).stderr.contains("warning: cannot use the cache in"));
    assert_eq!(desk.path("own/leader/compiled").read_dir().unwrap().count(), 2);
}

#[test]
fn the_default_is_the_users_cache_folder() {
    let desk = Desk::with(COUNTER);
    let mut leader = desk.leader(CHECK);
    leader.env_remove("LEADER_CACHE").env_remove("XDG_CACHE_HOME").env("HOME", desk.path("home"));
    run(leader.env("RUSTC", "/nowhere/rustc")).exits(3);
    let folder = if cfg!(target_os = "macos") { "home/Library/Caches/leader" } else { "home/.cache/leader" };
    assert!(desk.path(folder).is_dir());
}

#[test]
fn the_oldest_entries_go_and_other_files_stay() {
    let desk = Desk::with(COUNTER);
    fs::create_dir_all(desk.path("cache/compiled")).unwrap();
    fs::set_permissions(desk.path("cache/compiled"), Permissions::from_mode(0o700)).unwrap();
    let plant = |name: &str, megabytes: u64, days: u64| {
        let path = desk.path("cache/compiled").join(name);
        let file = File::create(&path).unwrap();
        file.set_len(megabytes << 20).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(days * 86_400)).unwrap();
        path
    };
    let files = [plant("newer.leader", 200, 1), plant("older.leader", 200, 2), plant("notes.txt", 300, 3)];
    desk.run(CHECK).exits(0);
    assert_eq!(files.map(|file| file.exists()), [true, false, true]);
}
