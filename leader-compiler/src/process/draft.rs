//! A rule that is being put together from the shares of one or two processes.

use super::build::{Names, assign, assume, equal, local_place, new_local, rulesets};
use super::control::Way;
use super::fixed::{always_fits, numbered_alike};
use super::matching::Matching;
use super::narration::Text;
use super::rules::Offer;
use super::side::Side;
use super::term::{Input, Pattern, PortId, PortUse};
use super::{Lowering, Refusal};
use crate::diagnostic::Diagnostic;
use crate::ir::fold::{junction, read, value_of};
use crate::ir::{
    ActionId, Alias, Body, Expr, Fairness, LocalId, Model, Place, Rule, Statement, StatementKind, TypeId,
};
use crate::limits;
use crate::span::Span;

pub(super) struct Draft<'f> {
    /// The sender comes before the receiver.
    pub sides: Vec<Side<'f>>,
    ways: Vec<&'f Way>,
    pub matching: Matching,
    /// The values that the environment offers.
    pub offered: Vec<LocalId>,
    temporaries: Vec<LocalId>,
    guards: Vec<Expr>,
    /// Whether a test of the step itself can still go in the guard.
    pub can_guard: bool,
    pub code: Vec<Statement>,
}

impl<'f> Draft<'f> {
    /// Starts with the processes at their steps. All tests come before any code that no test needs,
    /// so that such code cannot fail on a way that is closed.
    pub(super) fn new(lowering: &mut Lowering, offers: &[Offer<'f>]) -> Self {
        let ways: Vec<_> = offers.iter().map(|offer| offer.way).collect();
        let mut sides: Vec<_> = offers.iter().map(|offer| Side::new(lowering.model, offer.family)).collect();
        let (mut guards, mut can_guard, mut code) = (Vec::new(), true, Vec::new());
        for (side, way) in sides.iter_mut().zip(&ways) {
            side.follow(lowering, way);
            guards.push(side.family.is_at(&side.indices, way.first()));
            can_guard &= side.can_guard(way.last());
            code.append(&mut side.deciding);
        }
        for side in &mut sides {
            guards.append(&mut side.guards);
            code.append(&mut side.preparing);
        }
        let (matching, offered, temporaries) = Default::default();
        Draft { sides, ways, matching, offered, temporaries, guards, can_guard, code }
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
    pub(super) fn keep(&mut self, model: &mut Model, value: Expr, ty: TypeId) -> Expr {
        let kept = self.temporary(model, ty, value.span);
        self.code.push(assign(kept.clone(), value));
        read(kept)
    }

    /// Evaluates an expression now, whatever its type. Printing it later would hide a failure.
    pub(super) fn evaluate(&mut self, model: &mut Model, value: Expr) -> Expr {
        let alias = Alias { local: new_local(model, "value", value.ty, value.span), value: value.clone() };
        self.code.push(Statement { span: value.span, kind: StatementKind::Alias(vec![alias], Vec::new()) });
        value
    }

    /// One side's port, as the rule writes it.
    pub(super) fn port(&self, side: usize, port: &PortUse) -> PortUse {
        PortUse { indices: port.indices.iter().map(|index| self.sides[side].value(index)).collect(), ..*port }
    }

    pub(super) fn parameters(&self) -> Vec<LocalId> {
        self.sides.iter().flat_map(|side| &side.parameters).chain(&self.offered).copied().collect()
    }

    /// Fails if one of a port's indices is undefined or out of range.
    pub(super) fn check_indices(&mut self, lowering: &mut Lowering, port: &PortUse) {
        for (index, &ty) in port.indices.iter().zip(&lowering.ports[port.port].ty.dimensions) {
            if !always_fits(lowering.model, index, ty, &self.parameters()) {
                let subject = self.keep(lowering.model, index.clone(), ty);
                self.code.push(Statement {
                    span: index.span,
                    kind: StatementKind::Switch(subject, Vec::new(), Vec::new()),
                });
            }
        }
    }

    /// Evaluates the first side's message, in the types of its port.
    pub(super) fn compose(&mut self, lowering: &mut Lowering, port: PortId, values: &[Expr]) -> Vec<Expr> {
        let typed = values.iter().zip(&lowering.ports[port].ty.payload);
        typed.map(|(value, &ty)| self.keep(lowering.model, self.sides[0].value(value), ty)).collect()
    }

    /// A value in a form that can be compared with another, where both convert to `ty`. Two
    /// members of a union meet only as values of that union.
    pub(super) fn comparable(&mut self, model: &mut Model, value: &Expr, other: &Expr, ty: TypeId) -> Expr {
        if numbered_alike(&model.types, value.ty, other.ty) || model.types.identical(value.ty, ty) {
            return value.clone();
        }
        self.can_guard = false;
        self.keep(model, value.clone(), ty)
    }

    /// Requires that a message matches the last side's patterns.
    pub(super) fn filter(&mut self, lowering: &mut Lowering, input: &Input, message: &[Expr]) {
        let typed = message.iter().zip(&lowering.ports[input.port.port].ty.payload);
        for (pattern, (value, &ty)) in input.patterns.iter().zip(typed) {
            if let Pattern::Equal(wanted) = pattern {
                let wanted = self.sides[self.sides.len() - 1].value(wanted);
                let value = self.comparable(lowering.model, value, &wanted, ty);
                self.require(equal(value, wanted));
            }
        }
    }

    /// Adds a line to what a trace shows with the step.
    pub(super) fn tell(&mut self, line: Text) {
        self.code.extend(line.text("\n").into_statements(StatementKind::Put));
    }

    /// Adds to the step's label.
    pub(super) fn label(&mut self, rest: Text) {
        self.code.extend(rest.into_statements(StatementKind::Label));
    }

    /// Gives a message to the last side.
    pub(super) fn deliver(&mut self, model: &mut Model, input: &Input, message: &[Expr]) {
        let Some(receiver) = self.sides.last_mut() else { return };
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
        deed: &str,
        action: ActionId,
    ) -> Result<(), Refusal> {
        let span = self.sides[0].family.graph.nodes[self.ways[0].last()].span;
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
        for (side, way) in self.sides.iter_mut().zip(&self.ways) {
            self.code.extend(side.settle(lowering, side.family.graph.nodes[way.last()].next[0], 0)?);
            self.temporaries.append(&mut side.temporaries);
        }
        self.matching.solution.block(&mut self.code);

        let (model, mut parameters, mut names) = (&mut *lowering.model, self.parameters(), Names::default());
        parameters.retain(|parameter| !self.matching.solution.0.contains_key(parameter));
        for &parameter in &parameters {
            model.locals[parameter].name = names.unique(&model.locals[parameter].name);
        }
        let actors = self.sides.iter().map(|side| self.matching.actor(model, side, &parameters)).collect();
        let steps = self.sides.iter().zip(&self.ways).map(|(side, way)| (&side.family.graph, way.last()));
        let (titles, owners): (Vec<_>, Vec<_>) = steps
            .map(|(graph, step)| {
                (graph.title(lowering.definitions, step), graph.owner(lowering.definitions, step))
            })
            .unzip();
        model.rules.push(Rule {
            name: Some(titles.join(" to ")),
            summary: Some(format!("{} {deed}", owners.join(" to "))),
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
