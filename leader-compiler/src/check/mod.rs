//! Resolves names, checks types and folds constants: from the AST to the IR.
//!
//! A check that fails reports once and gives [`Reported`]. A name whose declaration failed stays in
//! scope as [`Symbol::Invalid`], so its uses fail in silence. Independent parts are all checked
//! before any failure is passed on.

mod alternation;
mod binder;
mod call;
mod compatible;
mod constant;
mod data;
mod declaration;
mod expr;
mod formula;
mod ltl;
mod mapping;
mod operator;
mod overrides;
mod place;
mod process;
mod property;
mod refinement;
mod rule;
mod scope;
mod size;
mod statement;
mod step;
mod types;

use std::collections::{HashMap, HashSet};

use self::scope::{Scopes, Symbol};
use crate::ast::{self, ItemKind};
use crate::diagnostic::{Diagnostic, Diagnostics, Outcome, Reported};
use crate::span::Span;
use crate::{Override, Source, ir};

/// A model whose processes are still to be lowered.
pub(crate) struct Checked {
    pub model: ir::Model,
    pub processes: crate::process::term::Program,
    /// How much of each limit it uses so far.
    pub sizes: size::Sizes,
}

/// Checks a program. The result means something only if there are no diagnostics afterwards.
pub(crate) fn check(
    source: &Source,
    program: &ast::Program,
    overrides: &[Override],
    diagnostics: &mut Diagnostics,
) -> Checked {
    let replacements = overrides::Replacements::parse(overrides);
    let mut checker = Checker {
        source,
        program,
        diagnostics,
        model: ir::Model::default(),
        scopes: Scopes::default(),
        reported_once: HashSet::new(),
        replacements: &replacements,
        sizes: size::Sizes::new(),
        enums: HashMap::new(),
        slot_types: HashSet::new(),
        rule_names: HashSet::new(),
        context: Vec::new(),
        result: None,
        processes: process::Processes::default(),
        data: data::Data::default(),
        given: None,
        is_mapping: false,
        moment: step::Moment::Any,
        indirect_olds: Vec::new(),
    };
    checker.items(&program.items);
    if !checker.sizes.is_exhausted() {
        checker.finish_processes();
        checker.formulas();
        checker.refinements();
    }
    checker.report_impure_calls();
    checker.report_idle_olds();
    checker.require_start();
    checker.report_unknown_overrides();
    Checked { model: checker.model, processes: checker.processes.program, sizes: checker.sizes }
}

struct Checker<'a> {
    source: &'a Source,
    program: &'a ast::Program,
    diagnostics: &'a mut Diagnostics,
    model: ir::Model,
    scopes: Scopes<'a>,
    /// The messages that are reported only once.
    reported_once: HashSet<String>,
    replacements: &'a overrides::Replacements<'a>,
    sizes: size::Sizes,
    /// The one type for each list of an enum's members.
    enums: HashMap<Vec<String>, ir::TypeId>,
    /// The types of the names of multisets' slots. They are ranges, but not numbers.
    slot_types: HashSet<ir::TypeId>,
    /// The names of rules, even of those with a mistake.
    rule_names: HashSet<&'a str>,
    /// The rulesets, choices and aliases that are open.
    context: Vec<ir::Binder>,
    /// The result type of the function that is being checked.
    result: Option<Outcome<ir::TypeId>>,
    processes: process::Processes<'a>,
    data: data::Data,
    /// Within an abstract model, the constants and types that it is given.
    given: Option<refinement::Given<'a>>,
    /// Whether the values of an abstract model's variables are being checked.
    is_mapping: bool,
    moment: step::Moment,
    /// Each `old` that reads no variable itself, with the routines that it calls.
    indirect_olds: Vec<(Span, Vec<ir::RoutineId>)>,
}

impl<'a> Checker<'a> {
    fn items(&mut self, items: &'a [ast::Item]) {
        for item in items {
            match &item.kind {
                _ if self.diagnostics.is_full() || self.sizes.is_exhausted() => return,
                _ if self.given.is_some() && !self.belongs_in_abstract_model(item) => {}
                ItemKind::Declarations(declarations) => self.global_declarations(declarations),
                ItemKind::Routine(routine) => self.routine(routine, item.span),
                ItemKind::Process(process) => self.process(process),
                ItemKind::System(system) => self.system(system),
                ItemKind::Rule(rule) => self.add_rule(rule, item.span),
                ItemKind::Start(start) => self.add_start(start, item.span),
                ItemKind::Group(binders, items) => self.group(binders, items),
                ItemKind::Property(property) => _ = self.property(property, item.span),
                // These may name later formulas and rules, so they wait for the end.
                ItemKind::Equation(equation) => self.declare(&equation.name, Symbol::Formula),
                ItemKind::Check(_) | ItemKind::Refinement(_) => {}
                ItemKind::Let(written) => self.let_item(written),
            }
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        self.diagnostics.report(diagnostic)
    }

    /// Reports what is wrong with a name only at its first use, since the mistake may well be in its
    /// declaration. `explain` adds labels and notes.
    fn report_once(
        &mut self,
        span: Span,
        message: String,
        explain: impl FnOnce(&Self, Diagnostic) -> Diagnostic,
    ) -> Reported {
        if self.diagnostics.is_full() || !self.reported_once.insert(message.clone()) {
            return Reported;
        }
        self.report(explain(self, Diagnostic::at(span, message)))
    }

    fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Outcome<T> {
        Err(self.report(Diagnostic::at(span, message)))
    }

    /// Checks every item of a list, even after one has failed.
    fn each<I, T>(
        &mut self,
        items: impl IntoIterator<Item = I>,
        mut check: impl FnMut(&mut Self, I) -> Outcome<T>,
    ) -> Outcome<Vec<T>> {
        let outcomes: Vec<_> = items.into_iter().map(|item| check(self, item)).collect();
        outcomes.into_iter().collect()
    }

    fn quote(&self, span: Span) -> String {
        self.source.quote(span)
    }
}
