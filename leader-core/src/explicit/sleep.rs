//! Sleep sets (Godefroid, 1990): steps that need not be taken, as others lead to the same states.
//!
//! Say that state `t` was first reached from `s` by the step `a`. A step `b` sleeps at `t` if it is
//! independent of `a`, and later in one fixed order. It is counted, and not run. Its successor is also
//! that of `b(s)` by `a`, and `b(s)` lies in the level of `t` or before. Should `a` sleep there, the
//! same holds with a still earlier step, so in the end some step is awake. Each level therefore has
//! the same states as ever. And `b` does at `t` just what it did at `s`, so it hides no fault or cover.
//!
//! A canonical form renames steps, so a search under symmetry has no sleep sets.

use crate::context::Context;
use crate::kernel::{LANES, Lanes, Origin, transpose};
use crate::store::Label;

pub(super) struct SleepSets<'a> {
    sets: &'a [Vec<u64>],
    /// The label of each rule's first instance.
    first_labels: Vec<Label>,
    labels: Vec<Label>,
}

impl<'a> SleepSets<'a> {
    pub fn new(context: &Context<'a>) -> Option<SleepSets<'a>> {
        let description = &context.system.description;
        if description.sleep_sets.is_empty() || context.reduction.is_some() {
            return None;
        }
        let first_labels = description.rules.iter().scan(1, |next: &mut Label, rule| {
            let instances: u32 = rule.parameters.iter().map(|parameter| parameter.count).product();
            Some(std::mem::replace(next, *next + instances as Label))
        });
        Some(SleepSets {
            sets: &description.sleep_sets,
            first_labels: first_labels.collect(),
            labels: Vec::new(),
        })
    }

    /// The labels of some steps.
    pub fn label(&mut self, origins: &[Origin]) -> &[Label] {
        let label = |origin: &Origin| self.first_labels[origin.rule() as usize] + origin.instance() as Label;
        self.labels.clear();
        self.labels.extend(origins.iter().map(label));
        &self.labels
    }

    /// Gives each instance the lanes in which it sleeps, from the labels of the steps that led there.
    pub fn find_asleep(&self, arrivals: &[Label; LANES], asleep: &mut Vec<Lanes>) {
        asleep.resize(self.sets.len().next_multiple_of(LANES), 0);
        for (word, matrix) in asleep.as_chunks_mut().0.iter_mut().enumerate() {
            let set = |label: Label| self.sets.get(usize::from(label).wrapping_sub(1));
            *matrix = arrivals.map(|label| set(label).map_or(0, |set| set[word]));
            transpose(matrix);
        }
    }
}
