//! Races Leader against its peers on the same state spaces, and writes the results into the docs.
//!
//! One argument, `same-structs`, `election` or `unreduced`, runs just that race.
//!
//! To measure Leader and Stateright as whole processes too, it runs itself with a checker, a
//! model and a number of threads as its arguments.

mod course;
mod election;
mod entrants;
mod in_stateright;
mod publish;
mod same_structs;

use anyhow::{Context, Result, bail, ensure};

use course::{COURSES, Course};
use entrants::{ENTRANTS, Run, leader_on, stateright_on};

const THREADS: usize = 2;
/// The name of the race on one Rust model.
const SAME_STRUCTS: &str = "same-structs";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [checker, name, threads] = &arguments[..] {
        match checker.as_str() {
            election::NAME => println!("{} states", election::in_leader(name, threads.parse()?)?),
            _ => println!("{} states", check(checker, name, threads.parse()?)?),
        }
        return Ok(());
    }
    let is_wanted = |race: &str| arguments.first().is_none_or(|only| only == race);
    if is_wanted(SAME_STRUCTS) {
        let runs = [("Leader", leader_on(SAME_STRUCTS)), ("Stateright", stateright_on(SAME_STRUCTS))];
        print!("{}", publish::publish_same_structs(&fastest(SAME_STRUCTS, runs)?)?);
    }
    if is_wanted(election::NAME) {
        print!("{}", publish::put_table(election::NAME, election::race()?)?);
    }
    if is_wanted("unreduced") {
        let rows = COURSES.iter().map(|course| Ok((course, race(course)?))).collect::<Result<Vec<_>>>()?;
        print!("{}", publish::publish(&rows)?);
    }
    Ok(())
}

/// Counts a model's states in this process.
fn check(checker: &str, name: &str, threads: usize) -> Result<u64> {
    let (in_leader, in_stateright) = match COURSES.iter().find(|course| course.name == name) {
        Some(course) => (course.in_leader, course.in_stateright),
        None if name == SAME_STRUCTS => (same_structs::in_leader as _, same_structs::in_stateright as _),
        None => bail!("no such model"),
    };
    Ok(match checker {
        "leader" => in_leader(threads),
        "stateright-bfs" => in_stateright(false, threads),
        "stateright-dfs" => in_stateright(true, threads),
        _ => bail!("no such checker"),
    })
}

fn race(course: &Course) -> Result<Vec<Run>> {
    let (scratch, mut results) = (tempfile::tempdir()?, Vec::new());
    for (name, entrant) in ENTRANTS {
        let runs = entrant(course, scratch.path()).with_context(|| format!("{name} on {}", course.name))?;
        results.push((name, runs));
    }
    fastest(course.name, results)
}

/// The fastest run of each entrant. Every run must count the same states.
fn fastest(
    model: &str,
    results: impl IntoIterator<Item = (&'static str, Vec<Result<Run>>)>,
) -> Result<Vec<Run>> {
    let mut best: Vec<Run> = Vec::new();
    for (name, runs) in results {
        let tell = |error: &_| eprintln!("{model}: {name} did not finish: {error}");
        let runs: Vec<Run> = runs.into_iter().filter_map(|run| run.inspect_err(tell).ok()).collect();
        for run in &runs {
            eprintln!("{model}: {name} found {} states in {:.2} s", run.states, run.seconds);
            ensure!(best.first().is_none_or(|first| first.states == run.states), "the counts differ");
        }
        let fastest = runs.into_iter().min_by(|left, right| left.seconds.total_cmp(&right.seconds));
        best.push(fastest.with_context(|| format!("{name} did not finish {model}"))?);
    }
    Ok(best)
}
