//! One rule for each step that a process can take alone, and for each pair of steps that can meet.

use std::collections::BTreeMap;

use super::build::{assign, constant, local, new_local, part};
use super::control::Way;
use super::draft::Draft;
use super::family::Family;
use super::fixed::always_fits;
use super::matching::Matching;
use super::narration::Text;
use super::term::{Input, Pattern, PortId, PortUse, Step};
use super::{Lowering, Refusal, TAU, action};
use crate::diagnostic::Diagnostic;
use crate::ir::fold::read;
use crate::ir::{ActionId, Expr, Model, Place, Selector, StatementKind, TypeKind};
use crate::span::Span;

/// The most simple values in a message from the environment. More would be past any limit.
const MOST_OFFERED: usize = 64;

/// A step of a family's processes, by one way.
#[derive(Clone, Copy)]
pub(super) struct Offer<'f> {
    pub family: &'f Family,
    pub way: &'f Way,
}

pub(super) fn add_rules(lowering: &mut Lowering, families: &[Family]) -> Result<(), Refusal> {
    let offers = families.iter().flat_map(|family| family.ways.iter().map(move |way| Offer { family, way }));
    let steps = offers.filter_map(|offer| Some((offer, offer.family.step(offer.way)?)));
    let mut inputs: BTreeMap<PortId, Vec<(Offer, &Input)>> = BTreeMap::new();
    for (offer, step) in steps.clone() {
        if let Step::In(input) = step {
            inputs.entry(input.port.port).or_default().push((offer, input));
        }
    }
    for (offer, step) in steps {
        match step {
            Step::Write(_) => write(lowering, offer)?,
            Step::Action(action, values) => act(lowering, offer, *action, values)?,
            Step::In(input) if lowering.ports[input.port.port].restricted => {}
            Step::In(input) => receive(lowering, offer, input)?,
            Step::Out(port, values) => {
                for &receiver in inputs.get(&port.port).into_iter().flatten() {
                    meet(lowering, (offer, port, values), receiver)?;
                }
                if !lowering.ports[port.port].restricted {
                    send(lowering, offer, port, values)?;
                }
            }
        }
    }
    Ok(())
}

fn write(lowering: &mut Lowering, offer: Offer) -> Result<(), Refusal> {
    let mut draft = Draft::new(lowering, &[offer]);
    let what = (lowering.quote)(offer.family.graph.nodes[offer.way.last()].span);
    draft.code.extend(
        Text::about(&draft.sides[0]).text(&format!(" does {what}\n")).into_statements(StatementKind::Put),
    );
    draft.code.extend(draft.sides[0].run(lowering, offer.way.last()));
    let tau = action(lowering.model, TAU);
    draft.finish(lowering, format!("{}: {what}", offer.family.name), tau)
}

fn act(lowering: &mut Lowering, offer: Offer, action: ActionId, values: &[Expr]) -> Result<(), Refusal> {
    let mut draft = Draft::new(lowering, &[offer]);
    let name = lowering.model.actions[action].name.clone();
    let values: Vec<_> =
        values.iter().map(|value| draft.evaluate(lowering.model, draft.sides[0].value(value))).collect();
    let told = Text::about(&draft.sides[0]).text(&format!(" does {name}")).list(&values).text("\n");
    draft.code.extend(told.into_statements(StatementKind::Put));
    draft.code.extend(Text::new(offer.family.span).list(&values).into_statements(StatementKind::Label));
    draft.finish(lowering, format!("{}: {name}", offer.family.name), action)
}

/// An `out` with no partner.
fn send(lowering: &mut Lowering, offer: Offer, port: &PortUse, values: &[Expr]) -> Result<(), Refusal> {
    let mut draft = Draft::new(lowering, &[offer]);
    let port = draft.port(0, port);
    draft.check_indices(lowering, &port);
    let values = values.iter().map(|value| draft.sides[0].value(value)).collect();
    let message = compose(&mut draft, lowering, port.port, values);
    announce(&mut draft, lowering, &port, &message, ("sends", "!"));
    let name = lowering.ports[port.port].name.clone();
    let action = action(lowering.model, &name);
    draft.finish(lowering, format!("{}: out {name}", offer.family.name), action)
}

/// An `in` with no partner, which is offered every message.
fn receive(lowering: &mut Lowering, offer: Offer, input: &Input) -> Result<(), Refusal> {
    let mut draft = Draft::new(lowering, &[offer]);
    let port = draft.port(0, &input.port);
    draft.check_indices(lowering, &port);
    let (model, mut message) = (&mut *lowering.model, Vec::new());
    for (pattern, &ty) in input.patterns.iter().zip(&lowering.ports[port.port].ty.payload) {
        let name = if let Pattern::Bind(variable) = *pattern {
            model.locals[variable].name.clone()
        } else {
            "value".to_owned()
        };
        message.push(if model.types.is_simple(ty) {
            offered_value(&mut draft, model, &name, ty, port.span)?
        } else {
            let whole = draft.temporary(model, ty, port.span);
            draft.can_guard = false;
            offer_parts(&mut draft, model, whole.clone(), &name)?;
            read(whole)
        });
    }
    draft.filter(input, &message);
    announce(&mut draft, lowering, &port, &message, ("receives", "?"));
    draft.deliver(lowering.model, input, &message);
    let name = lowering.ports[port.port].name.clone();
    let action = action(lowering.model, &name);
    draft.finish(lowering, format!("{}: in {name}", offer.family.name), action)
}

fn offered_value(
    draft: &mut Draft,
    model: &mut Model,
    name: &str,
    ty: crate::ir::TypeId,
    span: Span,
) -> Result<Expr, Refusal> {
    if draft.offered.len() >= MOST_OFFERED {
        return Err(cannot_offer(span, &format!("has more than {MOST_OFFERED} parts")));
    }
    let parameter = new_local(model, name, ty, span);
    draft.offered.push(parameter);
    Ok(local(model, parameter))
}

fn offer_parts(draft: &mut Draft, model: &mut Model, place: Place, name: &str) -> Result<(), Refusal> {
    let span = place.span;
    match model.types[place.ty].clone() {
        TypeKind::Record(fields) => fields.iter().enumerate().try_for_each(|(position, field)| {
            offer_parts(
                draft,
                model,
                part(place.clone(), Selector::Field(position), field.ty),
                &format!("{name}.{}", field.name),
            )
        }),
        TypeKind::Array { index, element }
            if model
                .types
                .members(index)
                .iter()
                .all(|&(ty, _)| !matches!(model.types[ty], TypeKind::Scalarset(_))) =>
        {
            let (low, high) = model.types.bounds(index).unwrap_or_default();
            (low..=high).try_for_each(|value| {
                let cell = part(place.clone(), Selector::Index(constant(value, index, span)), element);
                offer_parts(draft, model, cell, &format!("{name}[{value}]"))
            })
        }
        TypeKind::Array { .. } => Err(cannot_offer(span, "holds an array over a scalarset")),
        TypeKind::Multiset { .. } => Err(cannot_offer(span, "holds a multiset")),
        _ => {
            let value = offered_value(draft, model, name, place.ty, span)?;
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

/// A rendezvous.
fn meet(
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
    let values: Vec<_> = values.iter().map(|value| draft.sides[0].value(value)).collect();
    draft.filter(input, &values);
    let message = compose(&mut draft, lowering, port.port, values);
    let name = &lowering.ports[port.port].name;
    let told =
        Text::about(&draft.sides[0]).text(" sends").message(&message).text(" to ").process(&draft.sides[1]);
    draft.code.extend(
        told.text(&format!(" on {name}"))
            .indices(&ports[0].indices)
            .text("\n")
            .into_statements(StatementKind::Put),
    );
    draft.deliver(lowering.model, input, &message);
    let name = format!("{} to {} on {name}", sender.family.name, receiver.family.name);
    let tau = action(lowering.model, TAU);
    draft.finish(lowering, name, tau)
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
    unknown.into_iter().for_each(|(pair, &ty)| draft.require_same_index(model, pair, ty));
    draft.check_indices(lowering, sent);
    draft.check_indices(lowering, received);
    true
}

/// Evaluates the values of a message, in the types of its port.
fn compose(draft: &mut Draft, lowering: &mut Lowering, port: PortId, values: Vec<Expr>) -> Vec<Expr> {
    let typed = values.into_iter().zip(&lowering.ports[port].ty.payload);
    typed.map(|(value, &ty)| draft.keep(lowering.model, value, ty)).collect()
}

/// Tells of a step on an unrestricted port, in a trace and in its label.
fn announce(
    draft: &mut Draft,
    lowering: &Lowering,
    port: &PortUse,
    message: &[Expr],
    (verb, sign): (&str, &str),
) {
    let name = &lowering.ports[port.port].name;
    let told =
        Text::about(&draft.sides[0]).text(&format!(" {verb}")).message(message).text(&format!(" on {name}"));
    draft.code.extend(told.indices(&port.indices).text("\n").into_statements(StatementKind::Put));
    let label = Text::new(port.span).indices(&port.indices).text(sign).list(message);
    draft.code.extend(label.into_statements(StatementKind::Label));
}
