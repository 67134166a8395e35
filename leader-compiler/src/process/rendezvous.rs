//! An `out` and an `in` as one rule.

use leader_interface::description::Phrase;

use super::build::equal;
use super::matching::Matching;
use super::rule_builder::RuleBuilder;
use super::rules::Transition;
use super::static_expr::{always_fits, is_integer};
use super::term::{Input, PortUse};
use super::trace_text::Text;
use super::{Lowering, LoweringError, TAU, action};
use crate::ir::fold::{boolean, compare, junction, not, number};
use crate::ir::{Comparison, Expr, ExprKind, Model, TypeId, TypeKind};

pub(super) fn add_rendezvous(
    lowering: &mut Lowering,
    (sender, port, values): (Transition, &PortUse, &[Expr]),
    (receiver, input): (Transition, &Input),
) -> Result<(), LoweringError> {
    for Transition { family, path } in [sender, receiver] {
        path.nodes.iter().try_for_each(|&node| lowering.count_copy(family.graph.nodes[node].span))?;
    }
    let mut builder = RuleBuilder::new(lowering, &[sender, receiver]);
    let ports = [builder.port(0, port), builder.port(1, &input.port)];
    if !match_indices(&mut builder, lowering, &ports) {
        return Ok(());
    }
    // Filtering the values as they are written, before they are copied, can be done in the guard.
    let written: Vec<_> = values.iter().map(|value| builder.participants[0].value(value)).collect();
    builder.filter(lowering, input, &written);
    let message = builder.evaluate_message(lowering, port.port, values);
    let partner = Phrase::Partner(receiver.family.graph.nodes[receiver.path.last()].span.line);
    let line = Text::about(&builder.participants[0]).text(" sends").then(Phrase::Deed).message(&message);
    let line = line.then(Phrase::Filler).text(" to ").then(partner).process(&builder.participants[1]);
    let line =
        line.then(Phrase::Filler).text(" on ").then(Phrase::Port).text(&lowering.ports[port.port].name);
    builder.put_line(line.then(Phrase::Filler).indices(&ports[0].indices));
    builder.deliver(lowering.model, input, &message);
    let tau = action(lowering.model, TAU);
    builder.finish(lowering, &format!("on {}", lowering.ports[port.port].name), tau)
}

/// Requires that both participants name the same port, and says whether they ever can.
fn match_indices(
    builder: &mut RuleBuilder,
    lowering: &mut Lowering,
    [sent, received]: &[PortUse; 2],
) -> bool {
    let (model, parameters) = (&*lowering.model, builder.parameters());
    let pairs = sent.indices.iter().zip(&received.indices).map(<[_; 2]>::from);
    let (known, unknown): (Vec<_>, Vec<_>) = pairs
        .zip(&lowering.ports[sent.port].ty.dimensions)
        .partition(|(pair, ty)| pair.iter().all(|index| always_fits(model, index, **ty, &parameters)));
    let known: Vec<_> = known.into_iter().map(|(pair, _)| pair).collect();
    let Some(matching) = Matching::new(model, &builder.participants, &known) else { return false };
    builder.matching = matching;
    unknown.into_iter().for_each(|(pair, &ty)| require_same_index(builder, lowering.model, pair, ty));
    builder.check_indices(lowering, sent);
    builder.check_indices(lowering, received);
    true
}

/// A bad index is let through, to fail when it is checked.
fn require_same_index(
    builder: &mut RuleBuilder,
    model: &mut Model,
    [sent, received]: [&Expr; 2],
    ty: TypeId,
) {
    let parameters = builder.parameters();
    let unchecked = [sent, received].into_iter().filter(|index| !always_fits(model, index, ty, &parameters));
    let mut cases: Vec<_> = unchecked.flat_map(|index| bad_index_tests(model, index, ty)).collect();
    cases.push(equal(builder.comparable(model, sent, received, ty), received.clone()));
    builder.require(junction(false, cases, sent.span));
}

/// Tests of which one holds if an index is no value of its type, unless comparing it fails anyway.
fn bad_index_tests(model: &Model, index: &Expr, ty: TypeId) -> Vec<Expr> {
    let (types, span) = (&model.types, index.span);
    if is_integer(types, ty) {
        let ((least, most), (low, high)) =
            (types.bounds(index.ty).unwrap_or_default(), types.bounds(ty).unwrap_or_default());
        let beyond = |comparison, bound| compare(comparison, index.clone(), number(bound, span), span);
        let (below, above) = (
            (least < low).then(|| beyond(Comparison::Less, low)),
            (most > high).then(|| beyond(Comparison::Greater, high)),
        );
        return below.into_iter().chain(above).collect();
    }
    match (&index.kind, &types[ty]) {
        (_, TypeKind::Boolean) => Vec::new(),
        (ExprKind::Read(place), _) if types.identical(index.ty, ty) => {
            vec![boolean(ExprKind::IsUndefined(place.clone()), span)]
        }
        _ => vec![not(boolean(ExprKind::IsMember(Box::new(index.clone()), ty), span), span)],
    }
}
