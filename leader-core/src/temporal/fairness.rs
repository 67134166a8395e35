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
pub(crate) struct Party<'a> {
    family: Family,
    /// The values of the parameters that tell the family's members apart, as one number.
    member: usize,
    /// A chosen item keeps its identity as it moves between slots, so `member` leaves those out.
    items: Vec<&'a [u64]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Family {
    InstancesOf(u32),
    Actors(u32),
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
    let item = |position| {
        let is_item = |note: u32| description.notes[note as usize].purpose == Purpose::Item(position);
        notes.iter().find(|(note, _)| is_item(*note)).map(|(_, item)| &item[..])
    };
    let party = |family, positions: &mut dyn Iterator<Item = usize>| {
        let (mut member, mut items) = (0, Vec::new());
        for position in positions {
            match item(position) {
                Some(item) => items.push(item),
                None => {
                    let count = parameters[position].count as usize;
                    member = member * count + ordinal(parameters, position, instance) as usize;
                }
            }
        }
        Party { family, member, items }
    };
    if actors.is_empty() {
        return vec![party(Family::InstancesOf(rule), &mut (0..parameters.len()))];
    }
    let of_actor = |actor: &Actor| {
        let party = party(Family::Actors(actor.family), &mut actor.parameters.iter().copied());
        Party { member: actor.members.get(party.member).map_or(party.member, |&it| it as usize), ..party }
    };
    actors.iter().map(of_actor).collect()
}

/// Which of its values a parameter has in an instance.
fn ordinal(parameters: &[Parameter], position: usize, instance: u32) -> u32 {
    instance / instances(&parameters[position + 1..]) % parameters[position].count
}
