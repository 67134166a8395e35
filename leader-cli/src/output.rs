//! Standard output, standard error and the exit code. Colour is dropped where it is not wanted.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::{ExitCode, Termination};

use anstyle::{AnsiColor, Style};
use leader_core::Verdict;
use serde::Serialize;

const ERROR: Style = AnsiColor::Red.on_default().bold();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    Fails = 1,
    Rejected = 2,
    Incomplete = 3,
}

impl Exit {
    /// The code when what was asked for could not be written.
    pub fn without_result(self) -> Exit {
        if self == Exit::Success { Exit::Incomplete } else { self }
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Exit {
        match verdict {
            Verdict::Holds => Exit::Success,
            Verdict::Fails => Exit::Fails,
            Verdict::Incomplete => Exit::Incomplete,
        }
    }
}

impl Termination for Exit {
    fn report(self) -> ExitCode {
        ExitCode::from(self as u8)
    }
}

/// Prints a command's result, and returns its exit code.
pub fn print(text: impl Display, exit: Exit) -> Exit {
    deliver(anstream::stdout().lock(), |out| write!(out, "{text}"), exit)
}

/// As [`print`], but past the filter for colour, which would drop some characters of a string.
pub fn print_json(value: &impl Serialize, exit: Exit) -> Exit {
    let write = |out: &mut dyn Write| {
        serde_json::to_writer(&mut *out, value)?;
        writeln!(out)
    };
    deliver(io::stdout().lock(), write, exit)
}

/// A reader may leave early, but a result that was lost is no success.
fn deliver(out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>, exit: Exit) -> Exit {
    let mut out = BufWriter::new(out);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            error(format_args!("cannot write to standard output: {cause}"));
            exit.without_result()
        }
        _ => exit,
    }
}

pub fn error(message: impl Display) {
    remark(format_args!("{ERROR}error{ERROR:#}: {message}"));
}

/// Prints a line on standard error. If that fails, there is nowhere left to say so.
pub fn remark(line: impl Display) {
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}
