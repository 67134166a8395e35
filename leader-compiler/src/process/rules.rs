//! One rule for each step that a process can take alone, and for each pair of steps that can meet.

use std::collections::BTreeMap;

use super::control::Way;
use super::draft::Draft;
use super::environment::{receive, send};
use super::family::Family;
use super::narration::Text;
use super::rendezvous::meet;
use super::term::{Input, PortId, Step};
use super::{Lowering, Refusal, TAU, action};
use crate::ir::{ActionId, Expr};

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
    draft.tell(Text::about(&draft.sides[0]).text(&format!(" does {what}")));
    draft.code.extend(draft.sides[0].run(lowering, offer.way.last()));
    let tau = action(lowering.model, TAU);
    draft.finish(lowering, "writes", tau)
}

fn act(lowering: &mut Lowering, offer: Offer, action: ActionId, values: &[Expr]) -> Result<(), Refusal> {
    let mut draft = Draft::new(lowering, &[offer]);
    let values: Vec<_> =
        values.iter().map(|value| draft.evaluate(lowering.model, draft.sides[0].value(value))).collect();
    let deed = format!("does {}", lowering.model.actions[action].name);
    draft.tell(Text::about(&draft.sides[0]).text(&format!(" {deed}")).list(&values));
    draft.label(Text::new(offer.family.span).list(&values));
    draft.finish(lowering, &deed, action)
}
