//! Lowers processes to guarded commands, in a model that has been checked and has no mistakes.
//!
//! 1. [`network`] expands the system's compositions into families of sequential processes.
//! 2. [`unfold`] gives each family a control-flow graph, and [`propagate`] and [`liveness`] find which
//!    of its variables are constant, and where the others are live.
//! 3. [`paths`] finds the points at which a process waits, and the stepless paths from each. [`family`]
//!    gives it a program counter and state for what is live there.
//! 4. [`rules`] makes a rule of each step and of each rendezvous. [`ending`] says when a process has
//!    ended, and [`assertions`] runs its assertions in every state.
//! 5. [`query`] fills in what the rest of the model asks about processes.
//!
//! An index stays a ruleset's parameter throughout, so the code does not grow with its range.

mod assertions;
mod build;
mod ending;
mod environment;
mod family;
mod graph;
mod liveness;
mod matching;
mod network;
mod participant;
mod paths;
mod propagate;
mod query;
mod recursion;
mod rendezvous;
mod rule_builder;
mod rules;
mod static_expr;
mod substitute;
mod system;
pub(crate) mod term;
mod trace_text;
mod unfold;

use self::substitute::Substitution;
use self::term::{Definition, DefinitionId, Port, Program, TAU, action};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::ir::{Arena, Model, Position, RoutineEffects, RoutineId};
use crate::limits;
use crate::source::Source;
use crate::span::Span;

/// What the shortest statement counts for against [`limits::PROCESS_BYTES`].
const LEAST_BYTES: usize = 32;

/// Why processes cannot be lowered.
type LoweringError = Box<Diagnostic>;

/// Turns a model's processes into variables, rules and predicates, which follow the model's own.
pub(crate) fn lower(model: &mut Model, program: &Program, source: &Source, diagnostics: &mut Diagnostics) {
    if let Some(system) = program.system
        && let Err(mistake) = lower_and_link(model, program, system, source, diagnostics)
    {
        diagnostics.report(*mistake);
        return;
    }
    query::select_steps(model, &program.modalities, diagnostics);
}

fn lower_and_link(
    model: &mut Model,
    program: &Program,
    system: DefinitionId,
    source: &Source,
    diagnostics: &mut Diagnostics,
) -> Result<(), LoweringError> {
    // A routine calls only earlier ones, and one after the system may ask about it. So those are taken
    // out, and added again after the functions that lowering makes.
    let later_routines: Vec<_> =
        model.routines.values().skip(program.routines_before_system).cloned().collect();
    model.routines = model.routines.values().take(program.routines_before_system).cloned().collect();

    let (first_rule, first_predicate) = (model.rules.len(), model.predicates.len());
    let (definitions, ports, effects) =
        (&program.definitions, program.ports.clone(), &RoutineEffects::new(model));
    let mut lowering = Lowering { model, definitions, ports, effects, source, first_rule, bytes: 0 };
    let (groups, start) = system::lower_system(&mut lowering, system)?;

    let (mut links, first_later) = (Substitution::default(), model.routines.len());
    for (routine, old) in later_routines.into_iter().zip(program.routines_before_system..) {
        links.routines.insert(RoutineId::new(old), model.routines.alloc(routine));
    }
    for asked in &program.queries {
        let indices = asked.indices.iter().map(|index| links.of(index)).collect();
        match query::answer(model, program, &groups, asked, indices) {
            Ok(answer) => drop(links.locals.insert(asked.answer, answer)),
            Err(mistake) => drop(diagnostics.report(*mistake)),
        }
    }
    model.routines.values_mut().skip(first_later).for_each(|it| links.block(&mut it.body.statements));
    for predicate in model.predicates.values_mut().take(first_predicate) {
        links.guarded(&mut predicate.context, &mut predicate.condition);
    }
    for rule in model.starts.iter_mut().chain(&mut model.rules[..first_rule]) {
        links.guarded(&mut rule.context, &mut rule.guard);
        links.block(&mut rule.body.statements);
    }
    for rule in &mut model.starts {
        rule.body.variables.extend(&start.variables);
        // The processes start first, since a start state may `return`.
        rule.body.statements.splice(..0, start.statements.iter().cloned());
    }
    Ok(())
}

/// What every stage works with.
struct Lowering<'a> {
    model: &'a mut Model,
    definitions: &'a Arena<Definition>,
    ports: Arena<Port>,
    effects: &'a RoutineEffects,
    source: &'a Source,
    /// The position of the first rule that is a step of a process.
    first_rule: usize,
    /// How much source has been copied.
    bytes: usize,
}

impl Lowering<'_> {
    /// Counts one more copy of a piece of source.
    fn count_copy(&mut self, span: Span) -> Result<(), LoweringError> {
        self.count_bytes(LEAST_BYTES.max((span.end - span.start) as usize), span)
    }

    fn count_bytes(&mut self, bytes: usize, span: Span) -> Result<(), LoweringError> {
        self.bytes += bytes;
        if self.bytes <= limits::PROCESS_BYTES {
            return Ok(());
        }
        let message =
            format!("the processes expand to more than {} MiB of code", limits::PROCESS_BYTES >> 20);
        let note = "code is copied for each call that comes back, each round of a `for` loop with steps, \
                    and each way from one step to the next";
        Err(Diagnostic::at(span, message).note(note).into())
    }
}
