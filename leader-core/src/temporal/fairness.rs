//! Who must get steps in a fair run, and which conditions must recur.

use super::schema::{instances, recurring_slots};
use crate::containers::{Bits, Interner};
use crate::description::{Actor, Description, Fairness, Parameter, Purpose};
use crate::report::title;

/// Which step an edge is: a rule instance, and what it said about itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Label {
    pub rule: u32,
    pub instance: u32,
    /// The positions of the step's notes, with their values. Those for `put` are left out.
    pub notes: Vec<(u32, Vec<u64>)>,
}

/// What makes a run of one graph fair.
pub(crate) struct Assumptions<'g> {
    /// For each label, what its being enabled entitles its parties to, and their numbers.
    labels: Vec<(Fairness, Box<[u32]>)>,
    /// The number of parties: rule instances and actors.
    pub(crate) parties: usize,
    /// Sets of nodes, each of which a fair run visits infinitely often.
    pub(crate) recurring: Vec<&'g Bits>,
}

/// Someone who takes steps.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Party<'g> {
    Instance { rule: u32, arguments: Vec<Argument<'g>> },
    Actor { family: u32, member: usize },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Argument<'g> {
    Value(i128),
    /// A chosen item keeps its identity as it moves between slots.
    Item(&'g [u64]),
}

impl<'g> Assumptions<'g> {
    /// For a graph with these labels, and with the nodes at which each truth slot holds.
    pub(crate) fn new(description: &Description, labels: &'g [Label], truths: &'g [Bits]) -> Self {
        let mut parties = Interner::default();
        let entry = |label: &'g Label| {
            let numbers = parties_to(description, label).iter().map(|party| parties.number(party)).collect();
            (description.rules[label.rule as usize].fairness, numbers)
        };
        let labels = labels.iter().map(entry).collect();
        let recurring = recurring_slots(description).map(|slot| &truths[slot]).collect();
        Assumptions { labels, parties: parties.values().len(), recurring }
    }

    /// The fairness of a step with this label, and the parties it is for. Taking the step counts
    /// for each of them, even if it is unfair.
    #[inline]
    pub(crate) fn of(&self, label: u32) -> (Fairness, &[u32]) {
        let (fairness, parties) = &self.labels[label as usize];
        (*fairness, parties)
    }
}

/// Those for whom a step counts as their turn.
pub(crate) fn parties_to<'g>(description: &Description, label: &'g Label) -> Vec<Party<'g>> {
    let rule = &description.rules[label.rule as usize];
    if rule.actors.is_empty() {
        let arguments = arguments(description, &rule.parameters, label);
        return vec![Party::Instance { rule: label.rule, arguments }];
    }
    let append = |number: usize, &position: &usize| {
        number * rule.parameters[position].count as usize
            + ordinal(&rule.parameters, position, label) as usize
    };
    let party = |actor: &Actor| {
        let number = actor.parameters.iter().fold(0, append);
        let member = actor.members.get(number).map_or(number, |&member| member as usize);
        Party::Actor { family: actor.family, member }
    };
    rule.actors.iter().map(party).collect()
}

/// Which of its values a parameter has in a label's instance.
fn ordinal(parameters: &[Parameter], position: usize, label: &Label) -> u32 {
    label.instance / instances(&parameters[position + 1..]) % parameters[position].count
}

fn arguments<'g>(description: &Description, parameters: &[Parameter], label: &'g Label) -> Vec<Argument<'g>> {
    let argument = |(position, parameter): (usize, &Parameter)| {
        let is_item = |note: u32| description.notes[note as usize].purpose == Purpose::Item(position);
        match label.notes.iter().find(|(note, _)| is_item(*note)) {
            Some((_, item)) => Argument::Item(item),
            None => {
                let ordinal = ordinal(parameters, position, label);
                Argument::Value(parameter.first + parameter.step * i128::from(ordinal))
            }
        }
    };
    parameters.iter().enumerate().map(argument).collect()
}

/// The fairness that a description assumes, as a sentence with no full stop.
pub(crate) fn statement(description: &Description) -> String {
    let rules = &description.rules;
    let party = match (
        rules.iter().any(|rule| rule.actors.is_empty()),
        rules.iter().all(|rule| rule.actors.is_empty()),
    ) {
        (_, true) => "rule instance",
        (true, false) => "rule instance and process",
        (false, false) => "process",
    };
    let mut text = format!("LTL assumes weak fairness for each {party}");
    let exceptions = [(Fairness::Strong, "strong fairness"), (Fairness::Unfair, "none")]
        .into_iter()
        .filter_map(|(kind, words)| {
            let marked = rules.iter().filter(|rule| rule.fairness == kind);
            let names: Vec<_> = marked.map(|rule| title("rule", rule.name.as_deref(), rule.line)).collect();
            (!names.is_empty()).then(|| format!("{words} for {}", names.join(", ")))
        });
    for (joint, exception) in [", but ", ", and "].into_iter().zip(exceptions) {
        text.extend([joint, &exception]);
    }
    for condition in description.fairness.iter().map(|&atom| &description.predicates[atom]) {
        text += &format!(
            "; {} holds infinitely often",
            title("fairness", condition.name.as_deref(), condition.line)
        );
    }
    text
}
