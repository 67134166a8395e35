//! Steps on an unrestricted port, whose partner is the environment.

use leader_interface::description::Phrase;

use super::build::{assign, constant, local, new_local, part};
use super::rule_builder::RuleBuilder;
use super::rules::Transition;
use super::term::{Input, Pattern, PortUse};
use super::trace_text::Text;
use super::{Lowering, LoweringError, action};
use crate::diagnostic::Diagnostic;
use crate::ir::fold::read;
use crate::ir::{ActionId, Expr, Form, Model, Place, Selector, TypeId, TypeKind};
use crate::span::Span;

/// The most simple values in a message from the environment. More would be past any limit.
const MOST_OFFERED: usize = 64;

pub(super) fn send(
    lowering: &mut Lowering,
    transition: Transition,
    port: &PortUse,
    values: &[Expr],
) -> Result<(), LoweringError> {
    let mut builder = RuleBuilder::new(lowering, &[transition]);
    let port = builder.port(0, port);
    builder.check_indices(lowering, &port);
    let message = builder.evaluate_message(lowering, port.port, values);
    let action = describe_step(&mut builder, lowering, &port, &message, ("sends", "!"));
    builder.finish(lowering, &format!("sends on {}", lowering.ports[port.port].name), action)
}

/// The rule has an instance for every message.
pub(super) fn receive(
    lowering: &mut Lowering,
    transition: Transition,
    input: &Input,
) -> Result<(), LoweringError> {
    let mut builder = RuleBuilder::new(lowering, &[transition]);
    let port = builder.port(0, &input.port);
    builder.check_indices(lowering, &port);
    let (model, mut message) = (&mut *lowering.model, Vec::new());
    for (pattern, &ty) in input.patterns.iter().zip(&lowering.ports[port.port].ty.payload) {
        let name = match *pattern {
            Pattern::Bind(variable) => model.locals[variable].name.clone(),
            Pattern::Equal(_) => "value".to_owned(),
        };
        message.push(any_value(&mut builder, model, &name, ty, port.span)?);
    }
    builder.filter(lowering, input, &message);
    let action = describe_step(&mut builder, lowering, &port, &message, ("receives", "?"));
    builder.deliver(lowering.model, input, &message);
    builder.finish(lowering, &format!("receives on {}", lowering.ports[port.port].name), action)
}

/// A value that is made of new parameters of the rule, one for each leaf.
fn any_value(
    builder: &mut RuleBuilder,
    model: &mut Model,
    name: &str,
    ty: TypeId,
    span: Span,
) -> Result<Expr, LoweringError> {
    if !model.types.is_simple(ty) {
        let whole = builder.temporary(model, ty, span);
        builder.can_guard = false;
        return fill(builder, model, name, whole.clone()).map(|()| read(whole));
    }
    if builder.offered.len() >= MOST_OFFERED {
        return Err(cannot_offer(span, &format!("has more than {MOST_OFFERED} parts")));
    }
    let parameter = new_local(model, name, ty, span);
    builder.offered.push(parameter);
    Ok(local(model, parameter))
}

fn fill(builder: &mut RuleBuilder, model: &mut Model, name: &str, place: Place) -> Result<(), LoweringError> {
    let span = place.span;
    let is_scalarset = |&(ty, _): &(TypeId, _)| matches!(model.types[ty], TypeKind::Scalarset(_));
    match model.types[place.ty].clone() {
        _ if *model.types.form(place.ty) != Form::Plain => {
            Err(cannot_offer(span, "holds a variant with fields, an option, a set or a sequence"))
        }
        TypeKind::Record(fields) => fields.iter().enumerate().try_for_each(|(position, field)| {
            let inside = part(place.clone(), Selector::Field(position), field.ty);
            fill(builder, model, &format!("{name}.{}", field.name), inside)
        }),
        TypeKind::Array { index, .. } if model.types.members(index).iter().any(is_scalarset) => {
            Err(cannot_offer(span, "holds an array over a scalarset"))
        }
        TypeKind::Array { index, element } => {
            let (low, high) = model.types.bounds(index).unwrap_or_default();
            (low..=high).try_for_each(|value| {
                let cell = part(place.clone(), Selector::Index(constant(value, index, span)), element);
                fill(builder, model, &format!("{name}[{value}]"), cell)
            })
        }
        TypeKind::Multiset { .. } => Err(cannot_offer(span, "holds a multiset")),
        _ => {
            let value = any_value(builder, model, name, place.ty, span)?;
            builder.code.push(assign(place, value));
            Ok(())
        }
    }
}

fn cannot_offer(span: Span, reason: &str) -> LoweringError {
    Diagnostic::at(span, format!("an unrestricted `in` is offered every message, but this port's {reason}"))
        .note("restrict the port, and let a process send on it")
        .into()
}

/// Tells of the step in a trace and in its label, and gives the action that the label starts with.
fn describe_step(
    builder: &mut RuleBuilder,
    lowering: &mut Lowering,
    port: &PortUse,
    message: &[Expr],
    (verb, sign): (&str, &str),
) -> ActionId {
    let name = &lowering.ports[port.port].name;
    builder.put_line(
        Text::about(&builder.participants[0])
            .text(" ")
            .then(Phrase::Deed)
            .text(verb)
            .message(message)
            .text(&format!(" on {name}"))
            .indices(&port.indices),
    );
    builder.label(Text::label(port.span).indices(&port.indices).text(sign).list(message));
    action(lowering.model, name)
}
