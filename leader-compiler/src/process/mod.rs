//! Lowers processes to guarded commands.
//!
//! 1. [`network`] expands the system's compositions into families of sequential processes.
//! 2. [`unfold`] gives each family a control-flow graph, and [`propagate`] and [`flow`] find which
//!    of its variables matter where.
//! 3. [`control`] finds where a process waits and the stepless ways from there; [`family`] gives it
//!    a program counter and room for what is live.
//! 4. [`rules`] makes a rule of each step and of each pair that can meet, and [`ending`] says when
//!    a process has ended.
//!
//! An index stays a ruleset's parameter throughout, so the code does not grow with its range.

mod build;
mod control;
mod draft;
mod ending;
mod environment;
mod family;
mod fixed;
mod flow;
mod graph;
mod matching;
mod narration;
mod network;
mod propagate;
mod recursion;
mod rendezvous;
mod rules;
mod side;
mod substitute;
mod system;
pub(crate) mod term;
mod unfold;

pub(crate) use system::{Group, System};

use self::term::{Definition, DefinitionId, Library, Port};
use crate::diagnostic::Diagnostic;
use crate::ir::{Action, ActionId, Arena, Model, RoutineEffects};
use crate::limits;
use crate::span::Span;

/// The label of an internal step.
pub(crate) const TAU: &str = "tau";

/// What the shortest statement counts for against [`limits::PROCESS_BYTES`].
const LEAST_BYTES: usize = 32;

/// Why processes cannot be lowered.
type Refusal = Box<Diagnostic>;

/// Adds a system's variables, rules and final states to a model. `quote` gives a span's text.
pub(crate) fn lower(
    model: &mut Model,
    library: &Library,
    system: DefinitionId,
    effects: &RoutineEffects,
    quote: &dyn Fn(Span) -> String,
) -> Result<System, Refusal> {
    let (definitions, ports, first_rule) = (&library.definitions, library.ports.clone(), model.rules.len());
    System::new(&mut Lowering { model, definitions, ports, effects, quote, first_rule, bytes: 0 }, system)
}

/// The action with a name, which is added if it is new.
pub(crate) fn action(model: &mut Model, name: &str) -> ActionId {
    let name = if name.eq_ignore_ascii_case(TAU) { TAU } else { name };
    let known = model.actions.iter().find(|(_, action)| action.name == name).map(|(id, _)| id);
    known.unwrap_or_else(|| model.actions.add(Action { name: name.to_owned() }))
}

/// What every stage works with.
struct Lowering<'a> {
    model: &'a mut Model,
    definitions: &'a Arena<Definition>,
    ports: Arena<Port>,
    effects: &'a RoutineEffects,
    quote: &'a dyn Fn(Span) -> String,
    /// The position of the first rule that is a step of a process.
    first_rule: usize,
    /// How much source has been copied.
    bytes: usize,
}

impl Lowering<'_> {
    /// Counts one more copy of a piece of source.
    fn spend(&mut self, span: Span) -> Result<(), Refusal> {
        self.spend_bytes(LEAST_BYTES.max((span.end - span.start) as usize), span)
    }

    fn spend_bytes(&mut self, bytes: usize, span: Span) -> Result<(), Refusal> {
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
