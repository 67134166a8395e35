//! What a fair run owes, and to whom.
//!
//! Each step belongs to one or more parties. A fair run takes a step of each party that, from some
//! point on, always has a weak or strong step enabled, and of each that has a strong step enabled
//! infinitely often. Any step of a party counts as its turn, even an unfair one. A step to a state
//! that an assumption drops is not enabled.

use super::schema::instances;
use crate::description::{Actor, Description, Fairness, Parameter, Purpose, Rule};

/// Which step an edge is: a rule instance, and what it said about itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Label {
    pub rule: u32,
    pub instance: u32,
    /// The positions of the step's notes, with their values. Those for `put` are left out.
    pub notes: Vec<(u32, Vec<u64>)>,
}

/// Someone who takes steps.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Party<'a> {
    /// A chosen item keeps its identity as it moves between slots, so `instance` leaves those out.
    Instance {
        rule: u32,
        instance: u32,
        items: Vec<&'a [u64]>,
    },
    Actor {
        family: u32,
        member: usize,
    },
}

/// Whether a step of this rule keeps a run from standing still. A run may stay for ever in any
/// state that has no such step.
pub(crate) fn is_owed(rule: &Rule) -> bool {
    rule.fairness != Fairness::Unfair
}

/// The parties to a step. Its label must have its `Item` notes.
pub(crate) fn parties<'a>(description: &Description, label: &'a Label) -> Vec<Party<'a>> {
    let &Label { rule, instance, ref notes } = label;
    let Rule { parameters, actors, .. } = &description.rules[rule as usize];
    let number = |positions: &[usize]| {
        let append = |number, &position: &usize| {
            number * parameters[position].count as usize + ordinal(parameters, position, instance) as usize
        };
        positions.iter().fold(0, append)
    };
    if !actors.is_empty() {
        let party = |actor: &Actor| {
            let number = number(&actor.parameters);
            let member = actor.members.get(number).map_or(number, |&member| member as usize);
            Party::Actor { family: actor.family, member }
        };
        return actors.iter().map(party).collect();
    }
    let (mut positions, mut items) = (Vec::new(), Vec::new());
    for position in 0..parameters.len() {
        let is_item = |note: u32| description.notes[note as usize].purpose == Purpose::Item(position);
        match notes.iter().find(|(note, _)| is_item(*note)) {
            Some((_, item)) => items.push(&item[..]),
            None => positions.push(position),
        }
    }
    vec![Party::Instance { rule, instance: number(&positions) as u32, items }]
}

/// Which of its values a parameter has in an instance.
fn ordinal(parameters: &[Parameter], position: usize, instance: u32) -> u32 {
    instance / instances(&parameters[position + 1..]) % parameters[position].count
}
