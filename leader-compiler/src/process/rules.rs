//! One rule for each step that a process can take alone, and for each pair of steps that can meet.

use std::collections::BTreeMap;

use leader_interface::description::Phrase;

use super::build::{local, new_local};
use super::environment::{receive, send};
use super::family::Family;
use super::paths::Path;
use super::rendezvous::add_rendezvous;
use super::rule_builder::RuleBuilder;
use super::term::{Input, PortId, Step};
use super::trace_text::Text;
use super::{Lowering, LoweringError, TAU, action};
use crate::ir::{ActionId, Alias, Expr, Statement, StatementKind};

/// A step of a family's processes, by one path.
#[derive(Clone, Copy)]
pub(super) struct Transition<'f> {
    pub family: &'f Family,
    pub path: &'f Path,
}

pub(super) fn add_rules(lowering: &mut Lowering, families: &[Family]) -> Result<(), LoweringError> {
    let transitions =
        families.iter().flat_map(|family| family.paths.iter().map(move |path| Transition { family, path }));
    let steps =
        transitions.filter_map(|transition| Some((transition, transition.family.step(transition.path)?)));
    let mut inputs: BTreeMap<PortId, Vec<(Transition, &Input)>> = BTreeMap::new();
    for (transition, step) in steps.clone() {
        if let Step::In(input) = step {
            inputs.entry(input.port.port).or_default().push((transition, input));
        }
    }
    for (transition, step) in steps {
        match step {
            Step::Write(_) => write(lowering, transition)?,
            Step::Action(action, values) => act(lowering, transition, *action, values)?,
            Step::In(input) if lowering.ports[input.port.port].restricted => {}
            Step::In(input) => receive(lowering, transition, input)?,
            Step::Out(port, values) => {
                for &receiver in inputs.get(&port.port).into_iter().flatten() {
                    add_rendezvous(lowering, (transition, port, values), receiver)?;
                }
                if !lowering.ports[port.port].restricted {
                    send(lowering, transition, port, values)?;
                }
            }
        }
    }
    Ok(())
}

fn write(lowering: &mut Lowering, transition: Transition) -> Result<(), LoweringError> {
    let mut builder = RuleBuilder::new(lowering, &[transition]);
    let what = lowering.source.quote(transition.family.graph.nodes[transition.path.last()].span);
    builder.put_line(Text::about(&builder.participants[0]).text(" does ").then(Phrase::Deed).text(&what));
    builder.code.extend(builder.participants[0].run(lowering, transition.path.last()));
    let tau = action(lowering.model, TAU);
    builder.finish(lowering, "writes", tau)
}

fn act(
    lowering: &mut Lowering,
    transition: Transition,
    action: ActionId,
    values: &[Expr],
) -> Result<(), LoweringError> {
    let mut builder = RuleBuilder::new(lowering, &[transition]);
    // Printing hides failures, so aliases evaluate the values first.
    let (model, span, first_print) = (&mut *lowering.model, transition.family.span, builder.code.len());
    let values = values.iter().map(|value| builder.participants[0].value(value));
    let aliases: Vec<_> =
        values.map(|value| Alias { local: new_local(model, "value", value.ty, value.span), value }).collect();
    let values: Vec<_> = aliases.iter().map(|alias| local(model, alias.local)).collect();
    let summary = format!("does {}", model.actions[action].name);
    let line = Text::about(&builder.participants[0]).text(" does ").then(Phrase::Deed);
    builder.put_line(line.text(&model.actions[action].name).list(&values));
    builder.label(Text::label(span).list(&values));
    let prints = builder.code.split_off(first_print);
    builder.code.push(Statement { kind: StatementKind::Alias(aliases, prints), span });
    builder.finish(lowering, &summary, action)
}
