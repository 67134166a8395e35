//! A rule that is being put together from the parts of one or two processes.

use leader_interface::description::Phrase;

use super::build::{Names, assign, assume, equal, local_place, new_local, rulesets};
use super::matching::Matching;
use super::participant::Participant;
use super::paths::Path;
use super::rules::Transition;
use super::static_expr::{always_fits, numbered_alike};
use super::term::{Input, Pattern, PortId, PortUse};
use super::trace_text::Text;
use super::{Lowering, LoweringError};
use crate::diagnostic::Diagnostic;
use crate::ir::fold::{boolean, junction, read, value_of};
use crate::ir::{
    ActionId, Body, Expr, ExprKind, Fairness, LocalId, Model, Place, Rule, Statement, StatementKind, TypeId,
    Types,
};
use crate::limits;
use crate::span::Span;

pub(super) struct RuleBuilder<'f> {
    /// The sender comes before the receiver.
    pub participants: Vec<Participant<'f>>,
    paths: Vec<&'f Path>,
    pub matching: Matching,
    /// The values that the environment offers.
    pub offered: Vec<LocalId>,
    temporaries: Vec<LocalId>,
    guards: Vec<Expr>,
    /// Whether a test of the step itself can still go in the guard.
    pub can_guard: bool,
    pub code: Vec<Statement>,
}

impl<'f> RuleBuilder<'f> {
    /// Starts with the processes at their steps. All tests come before any code that no test needs,
    /// so that such code cannot fail on a path that is closed.
    pub(super) fn new(lowering: &mut Lowering, transitions: &[Transition<'f>]) -> Self {
        let paths: Vec<_> = transitions.iter().map(|transition| transition.path).collect();
        let mut participants: Vec<_> = transitions
            .iter()
            .map(|transition| Participant::new(lowering.model, transition.family))
            .collect();
        let (mut guards, mut can_guard, mut code) = (Vec::new(), true, Vec::new());
        for (participant, path) in participants.iter_mut().zip(&paths) {
            participant.follow(lowering, path);
            guards.push(participant.family.is_at(&participant.indices, path.first()));
            can_guard &= participant.can_guard(path.last());
            code.append(&mut participant.tests);
        }
        for participant in &mut participants {
            guards.append(&mut participant.guards);
            code.append(&mut participant.code);
        }
        let (matching, offered, temporaries) = Default::default();
        RuleBuilder { participants, paths, matching, offered, temporaries, guards, can_guard, code }
    }

    pub(super) fn require(&mut self, test: Expr) {
        if self.can_guard { self.guards.push(test) } else { self.code.push(assume(test)) }
    }

    pub(super) fn temporary(&mut self, model: &mut Model, ty: TypeId, span: Span) -> Place {
        let temporary = new_local(model, "value", ty, span);
        self.temporaries.push(temporary);
        local_place(model, temporary)
    }

    /// Evaluates an expression now, as a value of a type.
    pub(super) fn store_in_temporary(&mut self, model: &mut Model, value: Expr, ty: TypeId) -> Expr {
        let kept = self.temporary(model, ty, value.span);
        self.code.push(assign(kept.clone(), value));
        read(kept)
    }

    /// One participant's port, as the rule writes it.
    pub(super) fn port(&self, participant: usize, port: &PortUse) -> PortUse {
        PortUse {
            indices: port.indices.iter().map(|index| self.participants[participant].value(index)).collect(),
            ..*port
        }
    }

    pub(super) fn parameters(&self) -> Vec<LocalId> {
        self.participants
            .iter()
            .flat_map(|participant| &participant.parameters)
            .chain(&self.offered)
            .copied()
            .collect()
    }

    /// Fails if one of a port's indices is undefined or out of range.
    pub(super) fn check_indices(&mut self, lowering: &mut Lowering, port: &PortUse) {
        for (index, &ty) in port.indices.iter().zip(&lowering.ports[port.port].ty.dimensions) {
            if !always_fits(lowering.model, index, ty, &self.parameters()) {
                let (span, kept) = (index.span, self.temporary(lowering.model, ty, index.span));
                self.code.push(assign(kept.clone(), index.clone()));
                // No operator fails on every kind of undefined value, but a boolean that is never set does.
                let never_set = read(self.temporary(lowering.model, Types::BOOLEAN, span));
                let test = junction(true, vec![boolean(ExprKind::IsUndefined(kept), span), never_set], span);
                self.code
                    .push(Statement { span, kind: StatementKind::If(vec![(test, Vec::new())], Vec::new()) });
            }
        }
    }

    /// Evaluates the first participant's message, in the types of its port.
    pub(super) fn evaluate_message(
        &mut self,
        lowering: &mut Lowering,
        port: PortId,
        values: &[Expr],
    ) -> Vec<Expr> {
        let typed = values.iter().zip(&lowering.ports[port].ty.payload);
        typed
            .map(|(value, &ty)| {
                self.store_in_temporary(lowering.model, self.participants[0].value(value), ty)
            })
            .collect()
    }

    /// A value in a form that can be compared with another, where both convert to `ty`. Two
    /// members of a union meet only as values of that union.
    pub(super) fn comparable(&mut self, model: &mut Model, value: &Expr, other: &Expr, ty: TypeId) -> Expr {
        if numbered_alike(&model.types, value.ty, other.ty) || model.types.identical(value.ty, ty) {
            return value.clone();
        }
        self.can_guard = false;
        self.store_in_temporary(model, value.clone(), ty)
    }

    /// Requires that a message matches the last participant's patterns.
    pub(super) fn filter(&mut self, lowering: &mut Lowering, input: &Input, message: &[Expr]) {
        let typed = message.iter().zip(&lowering.ports[input.port.port].ty.payload);
        for (pattern, (value, &ty)) in input.patterns.iter().zip(typed) {
            if let Pattern::Equal(wanted) = pattern {
                let wanted = self.participants[self.participants.len() - 1].value(wanted);
                let value = self.comparable(lowering.model, value, &wanted, ty);
                self.require(equal(value, wanted));
            }
        }
    }

    /// Adds a line to what a trace shows with the step.
    pub(super) fn put_line(&mut self, line: Text) {
        self.code.extend(line.then(Phrase::Filler).text("\n").into_statements());
    }

    /// Adds to the step's label.
    pub(super) fn label(&mut self, rest: Text) {
        self.code.extend(rest.into_statements());
    }

    /// Gives a message to the last participant.
    pub(super) fn deliver(&mut self, model: &mut Model, input: &Input, message: &[Expr]) {
        let Some(receiver) = self.participants.last_mut() else { return };
        for (pattern, value) in input.patterns.iter().zip(message) {
            if let Pattern::Bind(variable) = *pattern {
                self.code.push(assign(receiver.target(model, variable), value.clone()));
            }
        }
        self.code.extend(input.condition.iter().map(|condition| assume(receiver.value(condition))));
    }

    /// Adds the rule to the model, unless it plainly never fires. `deed` says what its step does.
    pub(super) fn finish(
        mut self,
        lowering: &mut Lowering,
        summary: &str,
        action: ActionId,
    ) -> Result<(), LoweringError> {
        let span = self.participants[0].family.graph.nodes[self.paths[0].last()].span;
        let mut guards = std::mem::take(&mut self.matching.tests);
        guards.append(&mut self.guards);
        self.matching.solution.exprs(&mut guards);
        if guards.iter().any(|guard| value_of(guard) == Some(0)) {
            return Ok(());
        }
        if lowering.model.rules.len() - lowering.first_rule >= limits::PROCESS_RULES {
            let message = format!("the processes need more than {} rules", limits::PROCESS_RULES);
            let note = "there is one for each `out` with each `in` on its port, and each way to reach them";
            return Err(Diagnostic::at(span, message).note(note).into());
        }
        for (participant, path) in self.participants.iter_mut().zip(&self.paths) {
            self.code.extend(participant.advance(
                lowering,
                participant.family.graph.nodes[path.last()].next[0],
                0,
            )?);
            self.temporaries.append(&mut participant.temporaries);
        }
        self.matching.solution.block(&mut self.code);

        let (model, mut parameters, mut names) = (&mut *lowering.model, self.parameters(), Names::default());
        parameters.retain(|parameter| !self.matching.solution.locals.contains_key(parameter));
        for &parameter in &parameters {
            model.locals[parameter].name = names.unique(&model.locals[parameter].name);
        }
        let actors = self
            .participants
            .iter()
            .map(|participant| self.matching.actor(model, participant, &parameters))
            .collect();
        let steps = self
            .participants
            .iter()
            .zip(&self.paths)
            .map(|(participant, path)| (&participant.family.graph, path.last()));
        let (titles, owners): (Vec<_>, Vec<_>) = steps
            .map(|(graph, step)| {
                (graph.title(lowering.definitions, step), graph.owner(lowering.definitions, step))
            })
            .unzip();
        model.rules.push(Rule {
            name: Some(titles.join(" to ")),
            summary: Some(format!("{} {summary}", owners.join(" to "))),
            context: rulesets(model, &parameters),
            guard: Some(junction(true, guards, span)),
            body: Body { variables: self.temporaries, statements: self.code },
            priority: 0,
            fairness: Fairness::Weak,
            actors,
            action: Some(action),
            span,
        });
        Ok(())
    }
}
