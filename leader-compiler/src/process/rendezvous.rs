//! An `out` and an `in` as one rule.

use super::build::equal;
use super::draft::Draft;
use super::fixed::{always_fits, is_integer};
use super::matching::Matching;
use super::narration::Text;
use super::rules::Offer;
use super::term::{Input, PortUse};
use super::{Lowering, Refusal, TAU, action};
use crate::ir::fold::{boolean, compare, junction, not, number};
use crate::ir::{Comparison, Expr, ExprKind, Model, TypeId, TypeKind};

pub(super) fn meet(
    lowering: &mut Lowering,
    (sender, port, values): (Offer, &PortUse, &[Expr]),
    (receiver, input): (Offer, &Input),
) -> Result<(), Refusal> {
    for Offer { family, way } in [sender, receiver] {
        way.nodes.iter().try_for_each(|&node| lowering.spend(family.graph.nodes[node].span))?;
    }
    let mut draft = Draft::new(lowering, &[sender, receiver]);
    let ports = [draft.port(0, port), draft.port(1, &input.port)];
    if !match_indices(&mut draft, lowering, &ports) {
        return Ok(());
    }
    // Filtering the values as they are written, before they are copied, can be done in the guard.
    let written: Vec<_> = values.iter().map(|value| draft.sides[0].value(value)).collect();
    draft.filter(lowering, input, &written);
    let message = draft.compose(lowering, port.port, values);
    let told = Text::about(&draft.sides[0]).text(" sends").message(&message).text(" to ");
    draft.tell(told.process(&draft.sides[1]).on(&lowering.ports[port.port].name, &ports[0].indices));
    draft.deliver(lowering.model, input, &message);
    let tau = action(lowering.model, TAU);
    draft.finish(lowering, &format!("on {}", lowering.ports[port.port].name), tau)
}

/// Requires that both sides name the same port, and says whether they ever can.
fn match_indices(draft: &mut Draft, lowering: &mut Lowering, [sent, received]: &[PortUse; 2]) -> bool {
    let (model, parameters) = (&*lowering.model, draft.parameters());
    let pairs = sent.indices.iter().zip(&received.indices).map(<[_; 2]>::from);
    let (known, unknown): (Vec<_>, Vec<_>) = pairs
        .zip(&lowering.ports[sent.port].ty.dimensions)
        .partition(|(pair, ty)| pair.iter().all(|index| always_fits(model, index, **ty, &parameters)));
    let known: Vec<_> = known.into_iter().map(|(pair, _)| pair).collect();
    let Some(matching) = Matching::new(model, &draft.sides, &known) else { return false };
    draft.matching = matching;
    unknown.into_iter().for_each(|(pair, &ty)| require_same_index(draft, lowering.model, pair, ty));
    draft.check_indices(lowering, sent);
    draft.check_indices(lowering, received);
    true
}

/// A bad index is let through, to fail when it is checked.
fn require_same_index(draft: &mut Draft, model: &mut Model, [sent, received]: [&Expr; 2], ty: TypeId) {
    let parameters = draft.parameters();
    let doubtful = [sent, received].into_iter().filter(|index| !always_fits(model, index, ty, &parameters));
    let mut cases: Vec<_> = doubtful.flat_map(|index| ways_to_be_bad(model, index, ty)).collect();
    cases.push(equal(draft.comparable(model, sent, received, ty), received.clone()));
    draft.require(junction(false, cases, sent.span));
}

/// Tests of which one holds if an index is no value of its type, unless comparing it fails anyway.
fn ways_to_be_bad(model: &Model, index: &Expr, ty: TypeId) -> Vec<Expr> {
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
