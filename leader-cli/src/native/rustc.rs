//! The calls of rustc that turn a model's source into a shared library.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{self, MAIN_SEPARATOR_STR, Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::{env, io};

use super::crates::{Crate, Crates};
use super::stop::{Stop, Stopped};

/// The oldest rustc that builds a model.
const OLDEST: &str = env!("CARGO_PKG_RUST_VERSION");

/// Every flag that decides what rustc makes.
pub const FLAGS: &[&str] = &[
    "--edition=2024",
    // rustc's own default may be another, as under an emulator or with a 32-bit program.
    concat!("--target=", env!("LEADER_TARGET")),
    "--cap-lints=allow",
    // Level 3 builds more slowly, and searches no faster.
    "-Copt-level=2",
    "-Clto=off",
    "-Cembed-bitcode=no",
    "-Cpanic=abort",
    "-Cstrip=symbols",
    #[cfg(target_arch = "x86_64")]
    "-Ctarget-cpu=native",
    // musl links statically by default, and rustc then makes no shared library.
    #[cfg(target_env = "musl")]
    "-Ctarget-feature=-crt-static",
];

/// What rustc, LLVM, a linker or the system says when memory runs out, in lower case.
const LACK_OF_MEMORY: &[&str] = &[
    "memory allocation of",
    "out of memory",
    "cannot allocate memory",
    "memory exhausted",
    "bad_alloc",
    "failed to map segment",
];

/// Why there is no library.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Stopped(#[from] Stopped),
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
    #[error("rustc ran out of memory\nIt needs its own, which `--memory` does not bound. It said:\n{0}")]
    OutOfMemory(String),
    #[error("rustc failed ({status}), perhaps for lack of memory or disk space\n{said}")]
    Failed { status: ExitStatus, said: String },
    #[error("rustc made no library\nIt said:\n{0}")]
    NoOutput(String),
    #[error(
        "rustc rejected the code generated for this model\nThis is a bug in leader, not in the model. \
         Please report it with the model and this text:\n{0}"
    )]
    OurBug(String),
    #[error("cannot start a thread to compile the model: {0}")]
    NoThread(io::Error),
    #[error("cannot build in the temporary folder: {0}")]
    Scratch(#[from] io::Error),
}

/// The bytes of the library that some crates make.
pub fn build(crates: &Crates, stop: &Stop) -> Result<Vec<u8>, Error> {
    attempt(crates, stop).map_err(|error| match error {
        Error::OurBug(_) | Error::Failed { .. } => toolchain_fault(stop).unwrap_or(error),
        _ => error,
    })
}

/// What is wrong with the toolchain itself. Asking takes time, so it waits for a failure.
fn toolchain_fault(stop: &Stop) -> Option<Error> {
    if let Some(version) = version().filter(|version| release(version) < release(OLDEST)) {
        return Some(Error::TooOld(version));
    }
    match attempt(&Crates::default(), stop).err()? {
        Error::Failed { said, .. } if said.contains("linker `") && said.contains("` not found") => {
            Some(Error::NoLinker(said))
        }
        Error::Failed { status, .. } if status.code() != Some(1) => None,
        Error::OurBug(said) | Error::Failed { said, .. } => Some(Error::Broken(said)),
        other => Some(other),
    }
}

fn attempt(Crates { stages, root, is_unoptimised }: &Crates, stop: &Stop) -> Result<Vec<u8>, Error> {
    let scratch = tempfile::Builder::new().prefix("leader-").tempdir()?;
    let mut earlier = vec![OsString::from("-L"), scratch.path().into()];
    if *is_unoptimised {
        earlier.extend(["-Copt-level=0", "-Cdebug-assertions=off"].map(OsString::from));
    }
    for stage in stages {
        let start = |it: &Crate| Run::start(scratch.path(), &it.name, "rlib", &it.source, &earlier);
        for mut run in stage.iter().map(start).collect::<Result<Vec<_>, _>>()? {
            run.finish(stop)?;
        }
        earlier.extend(stage.iter().map(|it| format!("--extern={}", it.name).into()));
    }
    let mut run = Run::start(scratch.path(), "model", "cdylib", root, &earlier)?;
    Ok(fs::read(run.finish(stop)?)?)
}

/// A running rustc, which ends when this is dropped.
struct Run {
    child: Child,
    output: PathBuf,
    log: PathBuf,
}

impl Run {
    fn start(folder: &Path, name: &str, kind: &str, source: &str, crates: &[OsString]) -> Result<Run, Error> {
        let [input, output, log] =
            ["rs", kind, "log"].map(|extension| folder.join(format!("lib{name}.{extension}")));
        fs::write(&input, source)?;
        let mut rustc = command();
        rustc.args(FLAGS).args(["--crate-name", name, "--crate-type", kind]).args(crates);
        rustc.arg("-o").arg(&output).arg("-");
        rustc.stdin(File::open(input)?).stdout(Stdio::null()).stderr(File::create(&log)?);
        let child =
            rustc.spawn().map_err(|cause| Error::Missing { program: rustc.get_program().into(), cause })?;
        Ok(Run { child, output, log })
    }

    /// Waits for the file that it makes.
    fn finish(&mut self, stop: &Stop) -> Result<&Path, Error> {
        let status = stop.wait(|| self.child.try_wait().transpose())??;
        if status.success() && self.output.exists() {
            return Ok(&self.output);
        }
        let log = String::from_utf8_lossy(&fs::read(&self.log)?).into_owned();
        let (said, lower) = (excerpt(&log), log.to_lowercase());
        // A complaint about the source has a code or a position.
        let blames_source =
            status.code() == Some(1) && (log.contains("error[E") || log.contains("--> <anon>"));
        Err(match status.success() {
            true => Error::NoOutput(said),
            false if LACK_OF_MEMORY.iter().any(|words| lower.contains(words)) => Error::OutOfMemory(said),
            false if blames_source => Error::OurBug(said),
            false => Error::Failed { status, said },
        })
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        // Neither fails but for a process that is gone already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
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
