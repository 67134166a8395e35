//! Steps on an unrestricted port, whose partner is the environment.

use super::build::{assign, constant, local, new_local, part};
use super::draft::Draft;
use super::narration::Text;
use super::rules::Offer;
use super::term::{Input, Pattern, PortUse};
use super::{Lowering, Refusal, action};
use crate::diagnostic::Diagnostic;
use crate::ir::fold::read;
use crate::ir::{ActionId, Expr, Model, Place, Selector, TypeId, TypeKind};
use crate::span::Span;

/// The most simple values in a message from the environment. More would be past any limit.
const MOST_OFFERED: usize = 64;

pub(super) fn send(
    lowering: &mut Lowering,
    offer: Offer,
    port: &PortUse,
    values: &[Expr],
) -> Result<(), Refusal> {
    let mut draft = Draft::new(lowering, &[offer]);
    let port = draft.port(0, port);
    draft.check_indices(lowering, &port);
    let message = draft.compose(lowering, port.port, values);
    let action = announce(&mut draft, lowering, &port, &message, ("sends", "!"));
    draft.finish(lowering, &format!("sends on {}", lowering.ports[port.port].name), action)
}

/// The rule has an instance for every message.
pub(super) fn receive(lowering: &mut Lowering, offer: Offer, input: &Input) -> Result<(), Refusal> {
    let mut draft = Draft::new(lowering, &[offer]);
    let port = draft.port(0, &input.port);
    draft.check_indices(lowering, &port);
    let (model, mut message) = (&mut *lowering.model, Vec::new());
    for (pattern, &ty) in input.patterns.iter().zip(&lowering.ports[port.port].ty.payload) {
        let name = match *pattern {
            Pattern::Bind(variable) => model.locals[variable].name.clone(),
            Pattern::Equal(_) => "value".to_owned(),
        };
        message.push(any_value(&mut draft, model, &name, ty, port.span)?);
    }
    draft.filter(lowering, input, &message);
    let action = announce(&mut draft, lowering, &port, &message, ("receives", "?"));
    draft.deliver(lowering.model, input, &message);
    draft.finish(lowering, &format!("receives on {}", lowering.ports[port.port].name), action)
}

/// A value that is made of new parameters of the rule, one for each leaf.
fn any_value(
    draft: &mut Draft,
    model: &mut Model,
    name: &str,
    ty: TypeId,
    span: Span,
) -> Result<Expr, Refusal> {
    if !model.types.is_simple(ty) {
        let whole = draft.temporary(model, ty, span);
        draft.can_guard = false;
        return fill(draft, model, name, whole.clone()).map(|()| read(whole));
    }
    if draft.offered.len() >= MOST_OFFERED {
        return Err(cannot_offer(span, &format!("has more than {MOST_OFFERED} parts")));
    }
    let parameter = new_local(model, name, ty, span);
    draft.offered.push(parameter);
    Ok(local(model, parameter))
}

fn fill(draft: &mut Draft, model: &mut Model, name: &str, place: Place) -> Result<(), Refusal> {
    let span = place.span;
    let is_scalarset = |&(ty, _): &(TypeId, _)| matches!(model.types[ty], TypeKind::Scalarset(_));
    match model.types[place.ty].clone() {
        TypeKind::Record(fields) => fields.iter().enumerate().try_for_each(|(position, field)| {
            let inside = part(place.clone(), Selector::Field(position), field.ty);
            fill(draft, model, &format!("{name}.{}", field.name), inside)
        }),
        TypeKind::Array { index, .. } if model.types.members(index).iter().any(is_scalarset) => {
            Err(cannot_offer(span, "holds an array over a scalarset"))
        }
        TypeKind::Array { index, element } => {
            let (low, high) = model.types.bounds(index).unwrap_or_default();
            (low..=high).try_for_each(|value| {
                let cell = part(place.clone(), Selector::Index(constant(value, index, span)), element);
                fill(draft, model, &format!("{name}[{value}]"), cell)
            })
        }
        TypeKind::Multiset { .. } => Err(cannot_offer(span, "holds a multiset")),
        _ => {
            let value = any_value(draft, model, name, place.ty, span)?;
            draft.code.push(assign(place, value));
            Ok(())
        }
    }
}

fn cannot_offer(span: Span, reason: &str) -> Refusal {
    Diagnostic::at(span, format!("an unrestricted `in` is offered every message, but this port's {reason}"))
        .note("restrict the port, and let a process send on it")
        .into()
}

/// Tells of the step in a trace and in its label, and gives the action that the label starts with.
fn announce(
    draft: &mut Draft,
    lowering: &mut Lowering,
    port: &PortUse,
    message: &[Expr],
    (verb, sign): (&str, &str),
) -> ActionId {
    let name = &lowering.ports[port.port].name;
    draft.tell(
        Text::about(&draft.sides[0]).text(&format!(" {verb}")).message(message).on(name, &port.indices),
    );
    draft.label(Text::new(port.span).indices(&port.indices).text(sign).list(message));
    action(lowering.model, name)
}
