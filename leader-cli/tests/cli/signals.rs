use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{io, thread};

use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use rustix::pty;

use crate::support::{COUNTER, Desk, ENDLESS, INTERRUPTED, Ran, fake_rustc, run, wait_for};

fn interrupt(child: Child) -> Ran {
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    Ran::from(child.wait_with_output().unwrap())
}

fn searching(desk: &Desk, command: &mut Command) -> Child {
    let child = command.stdout(Stdio::piped()).spawn().unwrap();
    // The second entry is written just before the search starts.
    wait_for(|| fs::read_dir(desk.path("cache/compiled")).ok()?.nth(1)?.ok());
    thread::sleep(Duration::from_millis(200));
    child
}

#[test]
fn ctrl_c_during_the_search_gives_the_report_and_then_kills() {
    let desk = Desk::with(ENDLESS);
    let child = searching(&desk, &mut desk.leader("check model.m --json --threads 1"));
    let report = interrupt(child).exits(INTERRUPTED).json();
    assert_eq!(report["verdict"], "incomplete");
    assert!(report["states"].is_u64());
}

#[test]
fn an_ignored_ctrl_c_stays_ignored_and_sigterm_is_incomplete() {
    let desk = Desk::with(ENDLESS);
    let script = r#"trap '' INT; exec "$0" check model.m --json --threads 1"#;
    let mut child = searching(&desk, desk.program("sh", "-c").args([script, env!("CARGO_BIN_EXE_leader")]));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    thread::sleep(Duration::from_millis(500));
    assert!(child.try_wait().unwrap().is_none());
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).exits(3).json()["verdict"], "incomplete");
}

#[test]
fn ctrl_c_during_the_build_is_incomplete_and_leaves_nothing_behind() {
    let desk = Desk::with(COUNTER);
    fs::create_dir(desk.path("tmp")).unwrap();
    let mut leader = desk.leader("check model.m --json");
    leader.env("RUSTC", fake_rustc("slow")).env("STARTED", desk.path("pid")).env("TMPDIR", desk.path("tmp"));
    let child = leader.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let rustc = wait_for(|| Pid::from_raw(fs::read_to_string(desk.path("pid")).ok()?.trim().parse().ok()?));

    assert_eq!(interrupt(child).exits(INTERRUPTED).json()["verdict"], "incomplete");
    assert!(test_kill_process(rustc).is_err());
    assert_eq!(fs::read_dir(desk.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_closed_pipe_keeps_the_exit_code() {
    let desk = Desk::with(COUNTER);
    let closed = || io::pipe().unwrap().1;
    assert_eq!(run(desk.leader("check model.m --const Size=6").stdout(closed())).exits(1).stderr, "");
    assert_eq!(run(desk.leader("expand model.m").stdout(closed())).exits(0).stderr, "");
    run(desk.leader("check model.m --const Sise=6").stderr(closed())).exits(2);
}

#[test]
#[cfg(target_os = "linux")]
fn a_lost_report_is_no_success() {
    let full = File::options().write(true).open("/dev/full").unwrap();
    let ran = run(Desk::with(COUNTER).leader("check model.m").stdout(full)).exits(3);
    assert!(ran.stderr.contains("cannot write to standard output"));
}

#[test]
fn a_terminal_shows_progress_and_then_erases_it() {
    let screen = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&screen).and_then(|()| pty::unlockpt(&screen)).unwrap();
    let name = pty::ptsname(&screen, []).unwrap().into_string().unwrap();
    let terminal = File::options().write(true).open(name).unwrap();
    let desk = Desk::with(ENDLESS);
    let mut leader = desk.leader("simulate model.m --threads 1 --max-time 1m");
    let child = leader.env("TERM", "xterm").stdout(Stdio::piped()).stderr(terminal).spawn().unwrap();
    drop(leader);

    let (mut screen, mut shown) = (BufReader::new(File::from(screen)), Vec::new());
    while !String::from_utf8_lossy(&shown).contains("random steps (") {
        assert!(screen.read_until(b'\r', &mut shown).unwrap() > 0);
    }
    interrupt(child).exits(INTERRUPTED);
    // Linux reports the end of a terminal as an error.
    let _ = screen.read_to_end(&mut shown);
    let shown = String::from_utf8(shown).unwrap();
    assert!(shown.contains("compiling the model") && shown.ends_with("\x1b[2K"), "{shown:?}");
}
