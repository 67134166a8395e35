//! Processes: the election, the meaning of each construct, mistakes, and random models.

mod bisimulation;
mod composition;
mod election;
mod failures;
mod lowering;
mod mistakes;
mod properties;
mod random;
mod sequential;

use leader_compiler::{Source, Style, analyze, ir};
use leader_core::{Checker, Deadlock, Model, Report, Symmetry};

use self::bisimulation::Lts;

/// A complete search, with its graph.
fn explore(model: impl Model) -> Report {
    Checker::new(model).deadlock(Deadlock::Off).symmetry(Symmetry::Off).keep_graph(true).run()
}

#[track_caller]
fn graph(report: &Report) -> Lts {
    Lts::from(report.graph().unwrap_or_else(|| panic!("the search stopped early:\n{report}")))
}

/// The labels along each path to a state with no step, in a model with no cycle.
#[track_caller]
fn runs(model: impl Model) -> Vec<String> {
    graph(&explore(model)).maximal_runs(0).into_iter().collect()
}

#[track_caller]
fn lowered(text: &str) -> ir::Model {
    let source = Source::from_bytes("model.m", text.as_bytes());
    analyze(&source, &[])
        .unwrap_or_else(|mistakes| panic!("{}\n{text}", mistakes.render(&source, Style::Plain)))
}
