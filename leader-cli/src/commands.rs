//! One function for each subcommand.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use leader_compiler::Source;
use leader_core::cluster::{Cluster, Membership};
use leader_core::{Checker, Compiled, Progress, Report};

use crate::args::{Check, Engine, Model, Run, Simulate};
use crate::files::GraphFile;
use crate::loader::Native;
use crate::native::rustc;
use crate::native::stop::{Stop, Stopped};
use crate::output::{self, Exit};
use crate::problem::Problem;
use crate::status::Status;
use crate::{cluster, files, interrupt, model};

pub fn check(args: &Check) -> Result<Exit, Problem> {
    if let (Engine::Symbolic, Some(flag)) = (args.engine, args.explicit_only()) {
        return Err(Problem::Usage(format!("{flag} needs the explicit engine, but --engine is symbolic")));
    }
    let graph = args.graph.as_ref();
    let mut job = Job::begin(&args.run, graph, args.max_time)?;
    let (native, cluster) = match cluster::membership(&args.cluster, &job.source, &args.run.model.constants)?
    {
        Some(membership) => {
            job.load_in_cluster(membership).map(|(native, cluster)| (native, Some(cluster)))?
        }
        None => (job.load()?, None),
    };
    let (stop, max_time, status) = (Arc::clone(&job.stop.flag), job.stop.time_left(), job.status.clone());
    let mut checker = job.checker(&native, Status::searching)?;
    checker = checker.engine(args.engine.into()).symmetry(args.symmetry.into()).keep_graph(graph.is_some());
    checker = set(checker, Checker::max_depth, args.max_depth);
    checker = set(checker, Checker::max_states, args.max_states);
    let report = match cluster {
        Some(cluster) => checker.run_on(cluster)?,
        None => checker.run(),
    };
    status.clear();
    match native.kernels.take_problem() {
        Some(problem) if args.engine == Engine::Symbolic => return Err(problem),
        None | Some(Problem::Build(rustc::Error::Stopped(_))) => {}
        Some(problem) => status.warn(&format_args!("the symbolic engine was not tried: {problem}")),
    }
    if args.cluster.process.is_some_and(|process| process > 0) {
        return Ok(cluster::follow(&report));
    }
    Ok(in_time(&report, &stop, max_time, || {
        let exit = publish(&args.run, &report);
        graph.map_or(exit, |graph| graph.write(&report, exit))
    }))
}

pub fn simulate(args: &Simulate) -> Result<Exit, Problem> {
    let job = Job::begin(&args.run, None, args.max_time)?;
    let native = job.load()?;
    let (stop, max_time, status) = (Arc::clone(&job.stop.flag), job.stop.time_left(), job.status.clone());
    let mut checker = job.checker(&native, Status::simulating)?;
    checker = set(checker, Checker::seed, args.seed);
    checker = set(checker, Checker::max_depth, args.max_depth);
    let report = set(checker, Checker::max_states, args.max_steps).simulate();
    status.clear();
    Ok(in_time(&report, &stop, max_time, || publish(&args.run, &report)))
}

pub fn layout(args: &Model) -> Result<Exit, Problem> {
    let generated = model::generate(&model::read(&args.path)?, &args.constants)?;
    Ok(output::print(model::describe(&generated.description).layout(), Exit::Success))
}

pub fn expand(args: &Model) -> Result<Exit, Problem> {
    let generated = model::generate(&model::read(&args.path)?, &args.constants)?;
    let file = syn::parse2(generated.kernel).expect("the compiler writes Rust");
    Ok(output::print(prettyplease::unparse(&file), Exit::Success))
}

/// A model on its way to being run.
struct Job<'a> {
    args: &'a Run,
    source: Source,
    stop: Stop,
    status: Status,
}

impl<'a> Job<'a> {
    fn begin(
        args: &'a Run,
        graph: Option<&GraphFile>,
        max_time: Option<Duration>,
    ) -> Result<Job<'a>, Problem> {
        // Reading may wait on a pipe, so until it is done Ctrl-C simply ends the program.
        let source = model::read(&args.model.path)?;
        let traces = [&args.trace_html, &args.trace_itf].into_iter().flatten();
        files::vet(&source, traces.chain(graph.map(|graph| &graph.path)))?;
        Ok(Job { args, source, stop: Stop::new(interrupt::flag(), max_time), status: Status::new() })
    }

    fn load(&self) -> Result<Native, Problem> {
        Native::load(&self.source, &self.args.model.constants, &self.stop, &self.status)
    }

    /// Joins first, so that a slow build is not taken for a process that never came.
    fn load_in_cluster(&mut self, membership: Membership) -> Result<(Native, Cluster), Problem> {
        self.status.waiting();
        let cluster = Cluster::join(membership, Arc::clone(&self.stop.flag))?;
        self.stop.restart();
        match self.load() {
            Ok(native) => Ok((native, cluster)),
            Err(Problem::Build(own @ rustc::Error::Stopped(Stopped::Interrupted))) => {
                Err(cluster.leave().map_or(own.into(), Problem::Deserted))
            }
            Err(own) => Err(own),
        }
    }

    fn checker(
        self,
        native: &Native,
        show: fn(&Status, &Progress),
    ) -> Result<Checker<Compiled<'_>>, Problem> {
        let checker = set(Checker::new(native.model()), Checker::max_time, self.stop.time_left())
            .deadlock(self.args.deadlock.into())
            .cancel(self.stop.flag)
            .progress(move |progress| show(&self.status, progress));
        let checker = self.args.only.iter().fold(checker, |checker, name| checker.only(name));
        let checker = self.args.skip.iter().fold(checker, |checker, name| checker.skip(name));
        checker.validate().map_err(|unknown| Problem::Usage(unknown.to_string()))?;
        let checker = set(checker, Checker::memory, self.args.memory.map(|size| size.0));
        Ok(set(checker, Checker::threads, self.args.threads.map(usize::from)))
    }
}

/// Writes a report's outputs, unless an interruption or the time limit comes first. Only a trace or a
/// graph can take long.
fn in_time(
    report: &Report,
    stop: &AtomicBool,
    max_time: Option<Duration>,
    write: impl FnOnce() -> Exit,
) -> Exit {
    if report.failure().is_none() && report.graph().is_none() {
        return write();
    }
    let (verdict, left) = (report.verdict(), max_time.map(|time| time.saturating_sub(report.elapsed())));
    let message = format!("the output was cut short; the verdict is: {verdict}");
    interrupt::cut_short(stop, left, (message, Exit::from(verdict).without_result()), write)
}

fn publish(args: &Run, report: &Report) -> Exit {
    let firings = if args.firings { report.firing_table() + "\n" } else { String::new() };
    let exit = match args.json {
        true => output::print_json(report, report.verdict().into()),
        false => output::print(format_args!("{firings}{report:#}\n"), report.verdict().into()),
    };
    files::write_traces(report, args.trace_html.as_deref(), args.trace_itf.as_deref());
    exit
}

/// Applies a setting if the user gave one.
fn set<C, T>(checker: C, setting: fn(C, T) -> C, value: Option<T>) -> C {
    match value {
        Some(value) => setting(checker, value),
        None => checker,
    }
}
