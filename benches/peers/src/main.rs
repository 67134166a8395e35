//! Races Leader against its peers on the same state spaces, and writes the results into the docs.
//!
//! To measure Leader and Stateright as whole processes too, it runs itself with a checker, a
//! model and a number of threads as its arguments.

mod course;
mod entrants;
mod in_stateright;
mod publish;

use anyhow::{Context, Result, bail, ensure};

use course::{COURSES, Course};
use entrants::{ENTRANTS, Run};

const THREADS: usize = 2;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [checker, name, threads] = &arguments[..] {
        let course = COURSES.iter().find(|course| course.name == name).context("no such model")?;
        let threads = threads.parse()?;
        let states = match checker.as_str() {
            "leader" => (course.in_leader)(threads),
            "stateright-bfs" => (course.in_stateright)(false, threads),
            "stateright-dfs" => (course.in_stateright)(true, threads),
            _ => bail!("no such checker"),
        };
        println!("{states} states");
        return Ok(());
    }
    let rows = COURSES.iter().map(|course| Ok((course, race(course)?))).collect::<Result<Vec<_>>>()?;
    print!("{}", publish::publish(&rows)?);
    Ok(())
}

/// The fastest run of each entrant. Every run must count the same states.
fn race(course: &Course) -> Result<Vec<Run>> {
    let scratch = tempfile::tempdir()?;
    let mut best: Vec<Run> = Vec::new();
    for (name, entrant) in ENTRANTS {
        let runs = entrant(course, scratch.path()).with_context(|| format!("{name} on {}", course.name))?;
        let tell = |error: &_| eprintln!("{}: {name} did not finish: {error}", course.name);
        let runs: Vec<Run> = runs.into_iter().filter_map(|run| run.inspect_err(tell).ok()).collect();
        for run in &runs {
            eprintln!("{}: {name} found {} states in {:.2} s", course.name, run.states, run.seconds);
            ensure!(best.first().is_none_or(|first| first.states == run.states), "the counts differ");
        }
        let fastest = runs.into_iter().min_by(|left, right| left.seconds.total_cmp(&right.seconds));
        best.push(fastest.with_context(|| format!("{name} did not finish {}", course.name))?);
    }
    Ok(best)
}
