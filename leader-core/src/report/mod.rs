//! What a check found.

mod bounds;
mod cases;
mod compact;
mod count;
mod entries;
mod json;
mod text;
mod trace;
mod wording;

pub use cases::Case;
pub(crate) use cases::{CaseFinder, Cases};
pub(crate) use compact::compact;
pub use count::Count;
pub(crate) use count::Totals;
pub use entries::Entries;
pub use trace::{Failure, Step, Trace};
pub(crate) use wording::{arguments, counted, grouped, title};

use std::sync::Arc;
use std::time::Duration;

use crate::description::{Description, Rule};
use crate::graph::StateGraph;
use crate::{Engine, Limit};

/// The answer to a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every reachable state was explored, and every property holds.
    Holds,
    /// Something is wrong with the model.
    Fails,
    /// The search was cut short before it found anything wrong.
    Incomplete,
}

/// How often a rule fired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Firings<'r, N = u64> {
    /// The rule's declared name.
    pub rule: Option<&'r str>,
    /// Its line in its own file, from 1; 0 if there is none.
    pub line: u32,
    /// Its enabled instances, over all the states explored.
    pub count: N,
}

/// A scalarset that the search did not reduce by, though it was asked to.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Unreduced {
    /// The scalarset's name.
    pub scalarset: String,
    /// The line that is the cause, if one is.
    pub line: Option<u32>,
    /// The cause, as a sentence with no full stop.
    pub reason: String,
}

/// The result of [`Checker::run`](crate::Checker::run). `Display` gives the whole of it as text,
/// and `{:#}` adds colour for a terminal.
#[derive(Clone)]
#[must_use = "a report may hold a failure: call `assert_holds`, or look at its verdict"]
pub struct Report {
    pub(crate) description: Arc<Description>,
    pub(crate) failure: Option<Failure>,
    pub(crate) incomplete: Option<Limit>,
    pub(crate) engine: Engine,
    pub(crate) totals: Totals,
    pub(crate) elapsed: Duration,
    pub(crate) warnings: Vec<String>,
    pub(crate) remarks: Vec<String>,
    pub(crate) reduced: Vec<String>,
    pub(crate) unreduced: Vec<Unreduced>,
    pub(crate) formulas: Vec<(String, bool)>,
    pub(crate) seed: Option<u64>,
    pub(crate) graph: Option<Arc<StateGraph>>,
}

impl Report {
    /// The report of a search that has not begun.
    pub(crate) fn new(description: &Arc<Description>) -> Report {
        Report {
            description: description.clone(),
            failure: None,
            incomplete: None,
            engine: Engine::Explicit,
            totals: Totals::nothing(description),
            elapsed: Duration::ZERO,
            warnings: description
                .late_reads
                .iter()
                .map(|&line| wording::late_read(description, line))
                .collect(),
            remarks: Vec::new(),
            reduced: Vec::new(),
            unreduced: Vec::new(),
            formulas: Vec::new(),
            seed: None,
            graph: None,
        }
    }

    /// The report of an engine that could not begin.
    pub(crate) fn cut_short(description: &Arc<Description>, engine: Engine, limit: Limit) -> Report {
        Report { engine, incomplete: Some(limit), ..Report::new(description) }
    }

    /// The answer.
    pub fn verdict(&self) -> Verdict {
        match (&self.failure, self.incomplete) {
            (Some(_), _) => Verdict::Fails,
            (None, Some(_)) => Verdict::Incomplete,
            (None, None) => Verdict::Holds,
        }
    }

    /// Whether the search was complete and found nothing wrong.
    pub fn holds(&self) -> bool {
        self.verdict() == Verdict::Holds
    }

    /// What is wrong, if anything was found to be.
    pub fn failure(&self) -> Option<&Failure> {
        self.failure.as_ref()
    }

    /// What cut the search short, if anything did.
    pub fn incomplete(&self) -> Option<&Limit> {
        self.incomplete.as_ref()
    }

    /// The distinct states found. A safety failure ends the counts at its level: they are of the
    /// states up to there, and of the transitions from earlier levels. At a limit they only say how
    /// far the search came.
    pub fn state_count(&self) -> Count {
        self.totals.states.clone()
    }

    /// [`Report::state_count`], as a `u64`.
    ///
    /// # Panics
    /// If it does not fit, which only the symbolic engine can bring about.
    #[track_caller]
    pub fn states(&self) -> u64 {
        self.totals.states.expect_u64("state_count")
    }

    /// The enabled rule instances over all states, self-loops included.
    pub fn transition_count(&self) -> Count {
        self.totals.firings.iter().sum()
    }

    /// [`Report::transition_count`], as a `u64`.
    ///
    /// # Panics
    /// If it does not fit, which only the symbolic engine can bring about.
    #[track_caller]
    pub fn transitions(&self) -> u64 {
        self.transition_count().expect_u64("transition_count")
    }

    /// The steps to the farthest state. The symbolic engine knows that only after a safety failure.
    pub fn known_depth(&self) -> Option<u64> {
        self.totals.depth
    }

    /// [`Report::known_depth`], where it is known.
    ///
    /// # Panics
    /// If it is not.
    #[track_caller]
    pub fn depth(&self) -> u64 {
        self.totals.depth.expect("the symbolic engine did not find the depth: call `Report::known_depth`")
    }

    /// The engine whose report this is, which is never [`Engine::Auto`].
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// For a simulation, the seed that reproduces it. If it failed, this is the seed of the round
    /// that did, and may differ from the one that it began with.
    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// How long the check took.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// How often each rule fired, in the model's order.
    pub fn firing_counts(&self) -> impl Iterator<Item = Firings<'_, &Count>> {
        let counted = self.description.rules.iter().zip(&self.totals.firings);
        counted.map(|(rule, count)| Firings {
            rule: rule.name.as_deref(),
            line: self.description.locate(rule.line).1,
            count,
        })
    }

    /// [`Report::firing_counts`], as `u64`s.
    ///
    /// # Panics
    /// On coming to one that does not fit, which only the symbolic engine can bring about.
    pub fn firings(&self) -> impl Iterator<Item = Firings<'_>> {
        self.firing_counts().map(|Firings { rule, line, count }| Firings {
            rule,
            line,
            count: count.expect_u64("firing_counts"),
        })
    }

    /// Signs that the model may not say what was meant, such as a rule that never fired.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// What the verdict rests on, such as the fairness that was assumed.
    pub fn remarks(&self) -> &[String] {
        &self.remarks
    }

    /// The scalarsets by whose symmetry the search was reduced. Its counts are then of orbits.
    pub fn reduced(&self) -> &[String] {
        &self.reduced
    }

    /// The scalarsets that could not be used in that way, each with its reason.
    pub fn unreduced(&self) -> &[Unreduced] {
        &self.unreduced
    }

    /// Each mu-calculus formula's name and value.
    pub fn formulas(&self) -> &[(String, bool)] {
        &self.formulas
    }

    /// The state graph, if [`Checker::keep_graph`](crate::Checker::keep_graph) asked for it and the
    /// search reached every state. A limit or a safety failure stops it sooner.
    pub fn graph(&self) -> Option<&StateGraph> {
        self.graph.as_deref()
    }

    /// Panics with the report, trace included, unless the verdict is [`Verdict::Holds`].
    #[track_caller]
    pub fn assert_holds(&self) {
        assert!(self.holds(), "expected the model to hold\n\n{self}");
    }

    /// Returns the failure if it has this name, and otherwise panics with the report. A failure
    /// with no name goes by its kind, such as `"deadlock"` or `"range"`.
    #[track_caller]
    pub fn assert_fails(&self, name: &str) -> &Failure {
        match &self.failure {
            Some(failure) if failure.name.as_deref().unwrap_or(failure.kind.as_str()) == name => failure,
            _ => panic!("expected the failure {name:?}\n\n{self}"),
        }
    }

    pub(crate) fn warn_of_omitted_trace(&mut self) {
        if let Some(limit) = self.failure.as_ref().and_then(|failure| failure.trace.omitted) {
            self.warnings.push(format!("the trace is left out: {limit}"));
        }
    }

    /// Warns of what a complete search never met.
    pub(crate) fn warn_of_idle_rules(&mut self) {
        let warnings: Vec<String> =
            self.idle_rules().map(|rule| idle_warning(&self.description, rule)).collect();
        self.warnings.extend(warnings);
    }

    fn idle_rules(&self) -> impl Iterator<Item = &Rule> {
        // A rule with an action pairs up steps of processes, and many pairs rightly never meet.
        let rules = self.description.rules.iter().zip(&self.totals.firings);
        rules.filter(|&(rule, count)| count.is_zero() && rule.action.is_none()).map(|(rule, _)| rule)
    }

    /// What to try next, if the report gives no answer.
    fn hint(&self) -> Option<&'static str> {
        let is_too_large = matches!(self.incomplete, Some(Limit::Memory | Limit::Time));
        (is_too_large && self.failure.is_none() && self.seed.is_none()).then_some(
            "try `simulate` next: it hunts for deep failures in a model that is too large to finish",
        )
    }
}

fn idle_warning(description: &Description, rule: &Rule) -> String {
    format!("{} never fired", title(description, "rule", rule.name.as_deref(), rule.line))
}
