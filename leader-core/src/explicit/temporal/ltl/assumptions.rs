//! What makes a run of one graph fair, as tables.

use crate::Limit;
use crate::budget::StopCheck;
use crate::containers::{Bits, Buffer, Interner};
use crate::description::Fairness;
use crate::explicit::temporal::Structure;
use crate::temporal::fairness::{is_owed, parties};
use crate::temporal::schema::recurring_slots;

pub(super) struct Assumptions<'g> {
    /// For each label, what its being enabled entitles its parties to, and where they lie in `members`.
    labels: Buffer<(Fairness, u32, u32)>,
    members: Buffer<u32>,
    /// The number of parties.
    pub parties: usize,
    /// Sets of nodes, each of which a fair run visits infinitely often.
    pub recurring: Vec<&'g Bits>,
    /// The nodes in which a run owes no step, and may stay for ever.
    pub resting: Bits,
}

impl<'g> Assumptions<'g> {
    pub fn new(structure: &Structure<'g>) -> Result<Self, Limit> {
        let &Structure { graph, description, budget, .. } = structure;
        let mut labels = Buffer::with_capacity(graph.labels.len(), budget)?;
        let (mut members, mut numbers) = (Buffer::default(), Interner::default());
        let mut stop_check = StopCheck::new(budget);
        for label in graph.labels.iter() {
            stop_check.tick()?;
            let first = members.len() as u32;
            for party in parties(description, label) {
                members.push(numbers.number(party, budget)?, budget)?;
            }
            let end = u32::try_from(members.len()).map_err(|_| Limit::Capacity)?;
            labels.push((description.rules[label.rule as usize].fairness, first, end), budget)?;
        }
        let mut resting = Bits::empty(graph.len(), budget)?;
        for node in graph.nodes() {
            stop_check.tick()?;
            if !graph.steps.from(node).any(|step| is_owed(&description.rules[graph.rule_of(step)])) {
                resting.insert(node);
            }
        }
        let recurring = recurring_slots(description).map(|slot| &graph.truths[slot]).collect();
        Ok(Assumptions { labels, members, parties: numbers.values().len(), recurring, resting })
    }

    /// What is owed where a step with this label is enabled, and to whom.
    #[inline]
    pub fn of(&self, label: u32) -> (Fairness, &[u32]) {
        let (fairness, first, end) = self.labels[label as usize];
        (fairness, &self.members[first as usize..end as usize])
    }
}
