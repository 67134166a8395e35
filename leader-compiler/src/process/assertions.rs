//! Runs a process's assertions whether or not the step after them can be taken.
//!
//! A rule runs stepless code only when it is enabled. So each path from a wait point to an `assert`, an
//! `error` or the process's end also becomes a function, which an invariant calls in every state. The
//! invariant is always true, and fails only as that code fails.

use leader_interface::description::PROCESS_ASSERTIONS;

use super::Lowering;
use super::build::{copy_of, local, new_local, quantified, rulesets};
use super::family::Family;
use super::liveness::UseDef;
use super::participant::Participant;
use super::paths::Path;
use super::term::Step;
use crate::ir::fold::{boolean, junction, not, truth};
use crate::ir::{
    Alias, Body, Call, Expr, ExprKind, LocalId, Parameter, Predicate, Role, Routine, Statement,
    StatementKind, Types,
};

pub(super) fn add_assertion_checks(lowering: &mut Lowering, family: &Family) {
    let to_end = family.paths.iter().filter(|path| family.step(path).is_none() && path.nodes.len() > 1);
    let (span, indices) = (family.span, family.index_values(lowering.model));
    // An `assume` in a routine abandons the whole invariant, so such a path gets one of its own, with an
    // instance for each value that its `select`s choose.
    let (alone, mut together): (Vec<_>, Vec<_>) = family
        .assertions
        .iter()
        .chain(to_end)
        .partition(|path| path.nodes.iter().any(|&node| family.liveness.use_def(node).assumes));
    together.sort_by_key(|path| path.nodes.len());
    let alone = alone.chunks(1).map(|paths| (paths, true));
    for (paths, assumes) in alone.chain(together.chunks(usize::MAX).map(|paths| (paths, false))) {
        let (mut checks, mut parameters) = (Vec::new(), family.indices.clone());
        for path in paths {
            let (call, mut choices) = call_of_path(lowering, family, path, true);
            if assumes {
                parameters.append(&mut choices);
            }
            let run =
                quantified(ExprKind::Forall, &choices, junction(false, vec![call, truth(true, span)], span));
            checks.push(junction(false, vec![not(family.is_at(&indices, path.first()), span), run], span));
        }
        let invariant = Predicate {
            name: Some(PROCESS_ASSERTIONS.to_owned()),
            role: Role::Invariant,
            context: rulesets(lowering.model, &parameters),
            condition: Some(junction(true, checks, span)),
            span,
        };
        lowering.model.predicates.alloc(invariant);
    }
}

/// A call of a new function that follows a path on copies of the process's variables, and says whether
/// all its tests pass. The code after the last test runs only if `runs_all`. The call's arguments are the
/// family's indices and the locals that are returned, one for each index of a `select` on the path.
pub(super) fn call_of_path(
    lowering: &mut Lowering,
    family: &Family,
    path: &Path,
    runs_all: bool,
) -> (Expr, Vec<LocalId>) {
    let (span, mut participant) = (family.span, Participant::new(lowering.model, family));
    participant.work_on_copies(lowering.model, path.first());
    participant.follow(lowering, path);
    let answer = |value| Statement { kind: StatementKind::Return(Some(truth(value, span))), span };
    let test = |condition| Statement {
        kind: StatementKind::If(vec![(not(condition, span), vec![answer(false)])], Vec::new()),
        span,
    };
    let mut statements: Vec<_> = participant.guards.drain(..).map(test).collect();
    statements.extend(participant.tests.drain(..).map(|statement| match statement.kind {
        StatementKind::Assume(condition) => test(condition),
        _ => statement,
    }));
    if runs_all {
        statements.append(&mut participant.code);
        // What is to be sent, or matched, is evaluated even if no partner is ready.
        let mut step = family.step(path).cloned();
        for operand in step.iter_mut().flat_map(Step::operands) {
            if UseDef::reading(lowering, [&*operand]).asserts {
                let value = participant.value(operand);
                let alias = Alias { local: new_local(lowering.model, "value", value.ty, span), value };
                statements.push(Statement { kind: StatementKind::Alias(vec![alias], Vec::new()), span });
            }
        }
    }
    statements.push(answer(true));

    let model = &mut *lowering.model;
    let choices: Vec<_> =
        participant.parameters[family.indices.len()..].iter().map(|&it| copy_of(model, it)).collect();
    let arguments = family.indices.iter().chain(&choices).map(|&index| local(model, index)).collect();
    let routine = model.routines.alloc(Routine {
        external: false,
        name: family.name.clone(),
        parameters: participant
            .parameters
            .iter()
            .map(|&local| Parameter { local, writable: false })
            .collect(),
        result: Some(Types::BOOLEAN),
        body: Body { variables: participant.temporaries, statements },
        span,
    });
    (boolean(ExprKind::Call(Call { routine, arguments }), span), choices)
}
