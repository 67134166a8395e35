//! Labelled transition systems, and strong bisimulation by repeated splitting.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use leader_core::graph::StateGraph;

/// Each state's steps, as labels and targets. State 0 is the start.
#[derive(Debug)]
pub struct Lts(pub Vec<Vec<(String, usize)>>);

impl From<&StateGraph> for Lts {
    fn from(graph: &StateGraph) -> Lts {
        assert_eq!(graph.starts().len(), 1);
        let steps = |state| {
            let edges = graph.edges(state).iter();
            edges.map(|edge| (graph.labels()[edge.label as usize].clone(), edge.target as usize)).collect()
        };
        Lts(graph.states().map(steps).collect())
    }
}

impl Lts {
    /// All that can be reached from a state, unless that is more than `limit` states.
    pub fn explore<S: Clone + Eq + Hash>(
        start: S,
        limit: usize,
        steps: impl Fn(&S) -> Vec<(String, S)>,
    ) -> Option<Lts> {
        let (mut states, mut numbers, mut lts) =
            (vec![start.clone()], HashMap::from([(start, 0)]), Vec::new());
        while let Some(state) = states.get(lts.len()) {
            let mut edges = Vec::new();
            for (label, next) in steps(state) {
                let target = *numbers.entry(next).or_insert_with_key(|next| {
                    states.push(next.clone());
                    states.len() - 1
                });
                edges.push((label, target));
            }
            lts.push(edges);
            if states.len() > limit {
                return None;
            }
        }
        Some(Lts(lts))
    }

    /// Each state's class. Two states stay together while their steps lead to the same classes.
    fn classes(&self) -> Vec<usize> {
        let (mut classes, mut count) = (vec![0; self.0.len()], 1);
        loop {
            let mut numbers = HashMap::new();
            let class = |steps: &'_ Vec<(String, usize)>| {
                let signature: BTreeSet<_> =
                    steps.iter().map(|(label, target)| (label.clone(), classes[*target])).collect();
                let next = numbers.len();
                *numbers.entry(signature).or_insert(next)
            };
            classes = self.0.iter().map(class).collect();
            if std::mem::replace(&mut count, numbers.len()) == numbers.len() {
                return classes;
            }
        }
    }

    /// The smallest system that is bisimilar to this one.
    pub fn quotient(&self) -> Lts {
        let classes = self.classes();
        let mut steps = vec![BTreeSet::new(); classes.iter().max().map_or(0, |last| last + 1)];
        for (state, edges) in self.0.iter().enumerate() {
            steps[classes[state]]
                .extend(edges.iter().map(|(label, target)| (label.clone(), classes[*target])));
        }
        Lts(steps.into_iter().map(Vec::from_iter).collect())
    }

    pub fn is_bisimilar_to(&self, other: &Lts) -> bool {
        let shift = |steps: &Vec<(String, usize)>| {
            steps.iter().map(|(label, target)| (label.clone(), target + self.0.len())).collect()
        };
        let classes = Lts(self.0.iter().cloned().chain(other.0.iter().map(shift)).collect()).classes();
        classes[0] == classes[self.0.len()]
    }

    /// States and transitions.
    pub fn size(&self) -> (usize, usize) {
        (self.0.len(), self.0.iter().map(Vec::len).sum())
    }

    /// The labels along each path from a state to one with no step. There must be no cycle.
    pub fn maximal_runs(&self, from: usize) -> BTreeSet<String> {
        if self.0[from].is_empty() {
            return BTreeSet::from([String::new()]);
        }
        let through = |(label, target): &(String, usize)| {
            let join = |rest| format!("{label} {rest}").trim_end().to_owned();
            self.maximal_runs(*target).into_iter().map(join).collect::<Vec<_>>()
        };
        self.0[from].iter().flat_map(through).collect()
    }
}

#[test]
fn bisimulation_sees_when_a_choice_is_made() {
    let lts = |states: &[&[(&str, usize)]]| {
        Lts(states
            .iter()
            .map(|steps| steps.iter().map(|&(label, target)| (label.to_owned(), target)).collect())
            .collect())
    };
    let late = lts(&[&[("a", 1)], &[("b", 2), ("c", 3)], &[], &[]]);
    let early = lts(&[&[("a", 1), ("a", 2)], &[("b", 3)], &[("c", 3)], &[]]);
    assert_eq!(late.maximal_runs(0), early.maximal_runs(0));
    assert!(!late.is_bisimilar_to(&early));
    assert_eq!(late.quotient().size(), (3, 3));
    assert!(late.is_bisimilar_to(&late.quotient()));
}
