use std::fs;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// Counts round `Size` values, and breaks its invariant if there are more than five.
pub const COUNTER: &str = r#"const Size: 4;
var n: 0 .. Size - 1;
startstate begin n := 0; end;
rule "step" begin n := (n + 1) % Size; end;
invariant "small" n < 5;
"#;

/// Has far more states than any test can explore, and no fault.
pub const ENDLESS: &str = r#"var a, b: 0 .. 1000000;
startstate begin a := 0; b := 0; end;
rule "a" begin a := (a + 1) % 1000000; end;
rule "b" begin b := (b + 1) % 1000000; end;
"#;

/// The status of a program that died by SIGINT. The program never exits with this code.
pub const INTERRUPTED: i32 = -libc::SIGINT;

/// A folder with a file `model.m` and a cache of its own.
pub struct Desk(TempDir);

impl Desk {
    pub fn with(model: impl AsRef<[u8]>) -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        desk.write("model.m", model);
        desk
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// The program with these space-separated arguments, in this folder.
    pub fn leader(&self, arguments: &str) -> Command {
        self.program(env!("CARGO_BIN_EXE_leader"), arguments)
    }

    pub fn program(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.0)
            .env("LEADER_CACHE", self.path("cache"));
        for setting in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "COLUMNS"] {
            command.env_remove(setting);
        }
        // SAFETY: `signal` is safe to call between `fork` and `exec`.
        unsafe {
            // The tests may themselves run in the background, and so with Ctrl-C ignored.
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            });
        }
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        run(&mut self.leader(arguments))
    }
}

/// One of the scripts that stand in for rustc.
pub fn fake_rustc(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/rustc").join(name)
}

pub fn wait_for<T>(mut event: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        match event() {
            Some(value) => return value,
            None if start.elapsed() > Duration::from_secs(60) => panic!("it never happened"),
            None => thread::sleep(Duration::from_millis(10)),
        }
    }
}

pub fn run(command: &mut Command) -> Ran {
    command.output().unwrap().into()
}

#[derive(Debug)]
pub struct Ran {
    /// The exit code, or the negated number of the signal that ended the program.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let code = output.status.code().or(output.status.signal().map(|signal| -signal)).unwrap();
        Ran { code, stdout, stderr }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// A text report without its time.
pub fn timeless(report: &str) -> String {
    let (before, after) =
        report.split_once(" s,").or(report.rsplit_once(" s")).expect("a report gives its seconds");
    format!("{}[time]{after}", before.trim_end_matches(|c: char| c == '.' || c.is_ascii_digit()))
}
