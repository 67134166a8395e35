//! How each checker is built and run. Where a setting can go either way, both are tried.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fmt, fs};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use crate::THREADS;
use crate::course::Course;

/// The checkers, in the order of the table.
pub const ENTRANTS: [(&str, Entrant); 4] =
    [("Leader", leader), ("Stateright", stateright), ("SPIN", spin), ("Rumur", rumur)];

/// Gives the result for each of a checker's settings, of which some may run out of memory. It may build in a scratch folder.
type Entrant = fn(&Course, &Path) -> Result<Vec<Result<Run>>>;

/// One whole process, from start to exit.
pub struct Run {
    pub states: f64,
    pub seconds: f64,
    pub peak_bytes: u64,
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2} s, {:.0} MB", self.seconds, self.peak_bytes as f64 / 1e6)
    }
}

/// A setting is run this many times, or until it has had so many seconds, and its best run counts.
const MOST_RUNS: usize = 7;
const ENOUGH_SECONDS: f64 = 6.0;

fn leader(course: &Course, _: &Path) -> Result<Vec<Result<Run>>> {
    Ok(leader_on(course.name))
}

fn stateright(course: &Course, _: &Path) -> Result<Vec<Result<Run>>> {
    Ok(stateright_on(course.name))
}

pub fn leader_on(model: &str) -> Vec<Result<Run>> {
    vec![in_child(model, "leader", THREADS)]
}

pub fn stateright_on(model: &str) -> Vec<Result<Run>> {
    // Its threads contend for one table, so one can be faster than two.
    let runs = |checker| [1, THREADS].map(|threads| in_child(model, checker, threads));
    ["stateright-bfs", "stateright-dfs"].into_iter().flat_map(runs).collect()
}

pub fn in_child(model: &str, checker: &str, threads: usize) -> Result<Run> {
    measure(limited(env::current_exe()?).args([checker, model, &threads.to_string()]), " states")
}

fn spin(course: &Course, scratch: &Path) -> Result<Vec<Result<Run>>> {
    let each: String = (0..course.size.1).map(|index| format!(" f({index})")).collect();
    let text = format!("#define N {}\n#define EACH(f){each}\n{}", course.size.1, course.promela);
    fs::write(scratch.join("model.pml"), text)?;
    build(scratch, "spin -a model.pml")?;
    let run = |(search, depth)| {
        let options = "-O3 -march=native -w -DSAFETY -DNOREDUCE -DNOFAIR -DNOBOUNDCHECK -DMEMLIM=4096";
        build(scratch, &format!("cc {options} {search} -o pan pan.c"))?;
        let mut pan = limited(scratch.join("pan"));
        let run = measure(pan.args(["-E", "-n", "-w23", depth]).current_dir(scratch), " states, stored")?;
        // Each Promela model takes one step to set up its start state.
        Ok(Run { states: run.states - 1.0, ..run })
    };
    let multi_core = format!("-DNCORE={THREADS} -DVMAX=512");
    Ok([("-DSFH", "-m5000000"), ("-DBFS", "-m10000"), (&*multi_core, "-m5000000")].map(run).into())
}

/// SPIN with its defaults for safety, which include the partial-order reduction.
pub fn reduced_spin(promela: &str) -> Result<Run> {
    let scratch = tempfile::tempdir()?;
    fs::write(scratch.path().join("model.pml"), promela)?;
    build(
        scratch.path(),
        "spin -a model.pml && cc -O3 -march=native -w -DSAFETY -DVECTORSZ=65536 -o pan pan.c",
    )?;
    measure(limited(scratch.path().join("pan")).args(["-n", "-w16"]).current_dir(&scratch), " states, stored")
}

fn rumur(course: &Course, scratch: &Path) -> Result<Vec<Result<Run>>> {
    let (constant, size) = course.size;
    let declaration = format!("  {constant}:");
    let lines = course.murphi.lines().take_while(|line| !line.starts_with("final"));
    let resize = |line: &str| match line.starts_with(&declaration) {
        true => format!("{declaration} {size};\n"),
        false => format!("{line}\n"),
    };
    fs::write(scratch.join("model.m"), lines.map(resize).collect::<String>())?;
    let run = |pack| {
        let unreduced = "--symmetry-reduction off --scalarset-schedules off --deadlock-detection off";
        let options = format!(
            "--threads {THREADS} --pack-state {pack} --counterexample-trace off --set-capacity 1073741824"
        );
        build(scratch, &format!("rumur {unreduced} {options} --output model.c model.m"))?;
        build(scratch, "cc -std=c11 -O3 -march=native -o verifier model.c -lpthread -latomic")?;
        measure(&mut limited(scratch.join("verifier")), " states, ")
    };
    Ok(["on", "off"].map(run).into())
}

/// A program that may take 8 GiB, so that one which needs more stops by itself.
fn limited(program: PathBuf) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -v 8388608 && exec "$0" "$@""#]).arg(program);
    command
}

fn build(scratch: &Path, command: &str) -> Result<()> {
    let output = Command::new("sh").args(["-c", command]).current_dir(scratch).output()?;
    ensure!(output.status.success(), "`{command}` failed: {output:?}");
    Ok(())
}

/// Times a command, whose output gives the number of states just before `marker`.
fn measure(command: &mut Command, marker: &str) -> Result<Run> {
    let mut runs = vec![measure_once(command, marker)?];
    while runs.len() < MOST_RUNS && runs.iter().map(|run| run.seconds).sum::<f64>() < ENOUGH_SECONDS {
        runs.push(measure_once(command, marker)?);
    }
    runs.sort_by(|left, right| left.seconds.total_cmp(&right.seconds));
    Ok(runs.swap_remove(0))
}

fn measure_once(command: &mut Command, marker: &str) -> Result<Run> {
    let start = Instant::now();
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let output = std::io::read_to_string(child.stdout.take().context("no output")?)?;
    let usage = child.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(usage.status.success(), "{command:?} failed: {output}");
    let count = output.rsplit_once(marker).and_then(|(before, _)| before.split_whitespace().next_back());
    let states = count.with_context(|| format!("{command:?} gave no count: {output}"))?.parse()?;
    Ok(Run { states, seconds, peak_bytes: usage.rusage.maxrss })
}
