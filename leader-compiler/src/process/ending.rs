//! When a process is at its end.
//!
//! It may still have stepless code before it, such as `await done` or a test of a model's variable.
//! Then it is at its end in those states in which that code leads there, and to no step.

use super::build::{copy_of, local, rulesets};
use super::control::Way;
use super::family::Family;
use super::side::Side;
use super::{Lowering, Refusal};
use crate::diagnostic::Diagnostic;
use crate::ir::fold::{boolean, junction, not, truth};
use crate::ir::{
    Body, Call, Expr, ExprKind, Model, Parameter, Predicate, Quantifier, Role, Routine, Statement,
    StatementKind, Types,
};

/// Whether a family's process has ended, in terms of the family's indices.
pub(super) fn has_ended(lowering: &mut Lowering, family: &Family) -> Result<Expr, Refusal> {
    let (span, mut cases, mut last_code) = (family.span, Vec::new(), Vec::new());
    let indices: Vec<_> = family.indices.iter().map(|&index| local(lowering.model, index)).collect();
    for ways in family.ways.chunk_by(|left, right| left.first() == right.first()) {
        let is_here = family.is_at(&indices, ways[0].first());
        let (to_end, to_step): (Vec<_>, Vec<_>) = ways.iter().partition(|way| family.step(way).is_none());
        match to_end[..] {
            [] => {}
            [way] if way.nodes.len() == 1 => cases.push(is_here),
            _ => {
                ways.iter().try_for_each(|way| require_plain_tests(family, way))?;
                let [ends, steps] = [to_end, to_step].map(|ways| {
                    ways.into_iter().map(|way| is_open(lowering, family, way, &indices)).collect::<Vec<_>>()
                });
                last_code
                    .extend(ends.iter().map(|end| junction(true, vec![is_here.clone(), end.clone()], span)));
                let (ends, steps) = (junction(false, ends, span), junction(false, steps, span));
                cases.push(junction(true, vec![is_here, ends, not(steps, span)], span));
            }
        }
    }
    evaluate_in_every_state(lowering.model, family, last_code);
    Ok(junction(false, cases, span))
}

/// An `assume` in a routine would abandon the whole property that asks whether a way is open.
fn require_plain_tests(family: &Family, way: &Way) -> Result<(), Refusal> {
    let stepless = &way.nodes[..way.nodes.len() - 1];
    let Some(&node) = stepless.iter().find(|&&node| family.liveness.flow(node).assumes) else {
        return Ok(());
    };
    let message = "whether a process has ended cannot depend on an `assume` in a procedure or function";
    Err(Diagnostic::at(family.graph.nodes[node].span, message).note("use `await` in the process").into())
}

/// No step runs the code on a way to the end, but an `assert` or an `error` there must still fail.
fn evaluate_in_every_state(model: &mut Model, family: &Family, conditions: Vec<Expr>) {
    let span = family.span;
    if conditions.is_empty() {
        return;
    }
    let whatever = |condition| junction(false, vec![condition, truth(true, span)], span);
    model.predicates.add(Predicate {
        name: Some(format!("the code before `{}` ends", family.name)),
        role: Role::Invariant,
        context: rulesets(model, &family.indices),
        condition: Some(junction(true, conditions.into_iter().map(whatever).collect(), span)),
        span,
    });
}

/// Whether a way passes all its tests, by a call of a new function.
fn is_open(lowering: &mut Lowering, family: &Family, way: &Way, indices: &[Expr]) -> Expr {
    let (span, mut side) = (family.span, Side::new(lowering.model, family));
    side.detach(lowering.model, way.first());
    side.follow(lowering, way);
    let answer = |value| Statement { kind: StatementKind::Return(Some(truth(value, span))), span };
    let test = |condition| Statement {
        kind: StatementKind::If(vec![(not(condition, span), vec![answer(false)])], Vec::new()),
        span,
    };
    let mut statements: Vec<_> = side.guards.into_iter().map(test).collect();
    statements.extend(side.deciding.into_iter().map(|statement| match statement.kind {
        StatementKind::Assume(condition) => test(condition),
        _ => statement,
    }));
    if family.step(way).is_none() {
        statements.extend(side.preparing);
    }
    statements.push(answer(true));

    let model = &mut *lowering.model;
    let picks: Vec<_> = side.parameters[indices.len()..].iter().map(|&pick| copy_of(model, pick)).collect();
    let arguments = indices.iter().cloned().chain(picks.iter().map(|&pick| local(model, pick))).collect();
    let routine = model.routines.add(Routine {
        external: false,
        name: family.name.clone(),
        parameters: side.parameters.iter().map(|&local| Parameter { local, writable: false }).collect(),
        result: Some(Types::BOOLEAN),
        body: Body { variables: side.temporaries, statements },
        span,
    });
    picks.into_iter().fold(boolean(ExprKind::Call(Call { routine, arguments }), span), |open, local| {
        boolean(ExprKind::Exists(Box::new(Quantifier { local, steps: None }), Box::new(open)), span)
    })
}
