//! The one call of rustc that turns a model's source into a shared library.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{self, MAIN_SEPARATOR_STR, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, io, thread};

/// The oldest rustc that builds a model.
const OLDEST: &str = env!("CARGO_PKG_RUST_VERSION");

/// Every flag that decides what rustc makes.
pub const FLAGS: &[&str] = &[
    "--edition=2024",
    "--crate-name=model",
    "--crate-type=cdylib",
    "--cap-lints=allow",
    // Level 3 builds more slowly, and searches no faster.
    "-Copt-level=2",
    "-Clto=off",
    "-Cembed-bitcode=no",
    "-Cpanic=abort",
    "-Cstrip=symbols",
    #[cfg(target_arch = "x86_64")]
    "-Ctarget-cpu=native",
];

/// Why there is no library.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("interrupted while the model was being compiled")]
    Interrupted,
    #[error(
        "cannot run `{}`: {cause}\nleader compiles each model with rustc {OLDEST} or later. \
         Install Rust from https://rustup.rs, or set RUSTC to the compiler's path.",
        program.display()
    )]
    Missing { program: PathBuf, cause: io::Error },
    #[error("rustc {0} is too old\nleader needs rustc {OLDEST} or later. Try `rustup update`.")]
    TooOld(String),
    #[error(
        "rustc cannot find its linker\nInstall a C toolchain, such as Debian's `build-essential` or \
         Apple's command line tools. rustc said:\n{0}"
    )]
    NoLinker(String),
    #[error("rustc cannot build even an empty library here\nIt said:\n{0}")]
    Broken(String),
    #[error("rustc was stopped ({0}), perhaps for lack of memory")]
    Killed(ExitStatus),
    #[error(
        "rustc rejected the code generated for this model\nThis is a bug in leader, not in the model. \
         Please report it with the model and this text:\n{0}"
    )]
    OurBug(String),
    #[error("cannot build in the temporary folder: {0}")]
    Scratch(#[from] io::Error),
}

/// The bytes of the library that `source` defines. Setting `stop` ends the build.
pub fn build(source: &str, stop: &AtomicBool) -> Result<Vec<u8>, Error> {
    match attempt(source, stop) {
        Err(Error::OurBug(complaint)) => Err(toolchain_fault(stop).unwrap_or(Error::OurBug(complaint))),
        result => result,
    }
}

/// What is wrong with the toolchain itself. Asking takes time, so it waits for a failure.
fn toolchain_fault(stop: &AtomicBool) -> Option<Error> {
    if let Some(version) = version().filter(|version| release(version) < release(OLDEST)) {
        return Some(Error::TooOld(version));
    }
    Some(match attempt("", stop).err()? {
        Error::OurBug(said) if said.contains("linker `") && said.contains("` not found") => {
            Error::NoLinker(said)
        }
        Error::OurBug(said) => Error::Broken(said),
        other => other,
    })
}

fn attempt(source: &str, stop: &AtomicBool) -> Result<Vec<u8>, Error> {
    let scratch = tempfile::Builder::new().prefix("leader-").tempdir()?;
    let [input, library, log] = ["model.rs", "model.out", "rustc.log"].map(|name| scratch.path().join(name));
    fs::write(&input, source)?;

    let mut rustc = command();
    rustc.args(FLAGS).arg("-o").arg(&library).arg("-");
    rustc.stdin(File::open(input)?).stdout(Stdio::null()).stderr(File::create(&log)?);
    let status = run(rustc, stop)?;
    match status.code() {
        Some(0) => Ok(fs::read(library)?),
        Some(_) => Err(Error::OurBug(excerpt(&String::from_utf8_lossy(&fs::read(log)?)))),
        None => Err(Error::Killed(status)),
    }
}

fn command() -> Command {
    let name = PathBuf::from(env::var_os("RUSTC").unwrap_or_else(|| OsString::from("rustc")));
    let is_path = name.components().count() > 1;
    let mut command = Command::new(path::absolute(&name).ok().filter(|_| is_path).unwrap_or(name));
    // rustup obeys a `rust-toolchain` file in any folder above the one that rustc runs in.
    command.current_dir(MAIN_SEPARATOR_STR);
    command
}

fn run(mut command: Command, stop: &AtomicBool) -> Result<ExitStatus, Error> {
    let missing = |program: &std::ffi::OsStr, cause| Error::Missing { program: program.into(), cause };
    let mut child = command.spawn().map_err(|cause| missing(command.get_program(), cause))?;
    loop {
        // Ctrl-C reaches rustc too, so its exit means nothing until `stop` has been read.
        let exit = child.try_wait()?;
        if stop.load(Ordering::Relaxed) {
            child.kill()?;
            child.wait()?;
            return Err(Error::Interrupted);
        }
        match exit {
            Some(status) => return Ok(status),
            None => thread::sleep(Duration::from_millis(2)),
        }
    }
}

/// The second word of `rustc 1.88.0 (6b00bc388 2025-06-23)`.
fn version() -> Option<String> {
    let output = command().arg("--version").output().ok()?;
    Some(str::from_utf8(&output.stdout).ok()?.strip_prefix("rustc ")?.split_whitespace().next()?.to_owned())
}

/// A version's major and minor numbers.
fn release(version: &str) -> Vec<u32> {
    version.split('.').take(2).filter_map(|number| number.parse().ok()).collect()
}

/// The start of rustc's complaint, which may quote a line of megabytes.
fn excerpt(log: &str) -> String {
    let lines: Vec<String> = log.trim_end().lines().take(30).map(|line| format!("{line:.300}")).collect();
    lines.join("\n")
}
