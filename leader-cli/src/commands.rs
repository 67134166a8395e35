//! One function for each subcommand.

use leader_core::{Checker, Compiled, Progress, Report};

use crate::args::{Check, Model, Run, Simulate};
use crate::files::GraphFile;
use crate::native::Native;
use crate::output::{self, Exit};
use crate::problem::Problem;
use crate::status::Status;
use crate::{files, interrupt, model};

pub fn check(args: &Check) -> Result<Exit, Problem> {
    run(&args.run, args.graph.as_ref(), Status::searching, |mut checker| {
        checker = checker.symmetry(args.symmetry.into()).keep_graph(args.graph.is_some());
        checker = set(checker, Checker::memory, args.memory.map(|size| size.0));
        checker = set(checker, Checker::max_time, args.max_time);
        checker = set(checker, Checker::max_depth, args.max_depth);
        set(checker, Checker::max_states, args.max_states).run()
    })
}

pub fn simulate(args: &Simulate) -> Result<Exit, Problem> {
    run(&args.run, None, Status::simulating, |mut checker| {
        checker = set(checker, Checker::seed, args.seed);
        checker = set(checker, Checker::max_time, args.max_time);
        checker = set(checker, Checker::max_depth, args.max_depth);
        set(checker, Checker::max_states, args.max_steps).simulate()
    })
}

pub fn layout(args: &Model) -> Result<Exit, Problem> {
    let generated = model::generate(&model::read(&args.path)?, &args.constants)?;
    Ok(output::print(model::describe(&generated).layout(), Exit::Success))
}

pub fn expand(args: &Model) -> Result<Exit, Problem> {
    let generated = model::generate(&model::read(&args.path)?, &args.constants)?;
    let file = syn::parse2(generated.kernel).expect("the compiler writes Rust");
    Ok(output::print(prettyplease::unparse(&file), Exit::Success))
}

/// Loads the model, has `explore` run it, and reports.
fn run(
    args: &Run,
    graph: Option<&GraphFile>,
    show: fn(&Status, &Progress),
    explore: impl FnOnce(Checker<Compiled>) -> Report,
) -> Result<Exit, Problem> {
    // Reading may wait on a pipe, so until it is done Ctrl-C simply ends the program.
    let source = model::read(&args.model.path)?;
    let traces = [&args.trace_html, &args.trace_itf].into_iter().flatten();
    files::vet(&args.model.path, traces.chain(graph.map(|graph| &graph.path)))?;
    let stop = interrupt::flag();
    let status = Status::new();
    let native = Native::load(&source, &args.model.constants, &stop, &status)?;
    let checker = Checker::new(native.model())
        .deadlock(args.deadlock.into())
        .cancel(stop)
        .progress(move |progress| show(&status, progress));
    let report = explore(set(checker, Checker::threads, args.threads.map(usize::from)));

    let exit = match args.json {
        true => output::print_json(&report, report.verdict().into()),
        false => output::print(format_args!("{report:#}\n"), report.verdict().into()),
    };
    files::write_traces(args, &report);
    Ok(graph.map_or(exit, |graph| graph.write(&report, exit)))
}

/// Applies a setting if the user gave one.
fn set<C, T>(checker: C, setting: fn(C, T) -> C, value: Option<T>) -> C {
    match value {
        Some(value) => setting(checker, value),
        None => checker,
    }
}
