//! Linear temporal logic under fairness: is there a fair run that satisfies a formula?

use hashbrown::HashMap;

use super::cycles::Condition;
use super::product::{Arc, Region, is_empty};
use super::structure::Structure;
use crate::Limit;
use crate::description::{Fairness, Purpose};
use crate::symbolic::space::{Direction, Set};
use crate::symbolic::witness::Witness;
use crate::temporal::automaton::Automaton;
use crate::temporal::fairness::{Label, is_owed, parties};
use crate::temporal::normal::Normal;
use crate::temporal::schema::recurring_slots;
use crate::temporal::tableau::Literals;

pub(super) struct FairRuns {
    conditions: Vec<Condition>,
    /// The positions of each party's steps.
    parties: Vec<Vec<usize>>,
    /// The states in which a run may stay for ever.
    resting: Set,
    /// The states from which a fair run goes on.
    pub viable: Set,
}

/// A product with an automaton, and where its runs can be.
struct Runs {
    arcs: Vec<Arc>,
    starts: Region,
    reached: Region,
    hull: Region,
}

impl FairRuns {
    pub fn new(structure: &mut Structure) -> Result<FairRuns, Limit> {
        let (description, items) = (structure.description, structure.search.learner.items.values());
        let labels = Vec::from_iter(structure.steps.iter().map(|step| {
            let note = |position| {
                description.notes.iter().position(|note| note.purpose == Purpose::Item(position as usize))
            };
            let notes = items[step.items as usize]
                .iter()
                .filter_map(|(position, item)| Some((note(*position)? as u32, item.clone())))
                .collect();
            Label { rule: step.origin.rule(), instance: step.origin.instance(), notes }
        }));
        let (mut numbers, mut members) = (HashMap::new(), Vec::<Vec<usize>>::new());
        for (position, label) in labels.iter().enumerate() {
            for party in parties(description, label) {
                let number = *numbers.entry(party).or_insert(members.len());
                members.resize(numbers.len(), Vec::new());
                members[number].push(position);
            }
        }
        let rule = |step: usize| &description.rules[labels[step].rule as usize];
        let mut conditions = Vec::new();
        for slot in recurring_slots(description) {
            conditions.push(Condition::Visit(structure.truth(slot)?));
        }
        let has_constraints = !conditions.is_empty();
        for (party, members) in members.iter().enumerate() {
            let steps = structure.relation(members.iter().copied())?;
            let mut enabled = |is_counted: &dyn Fn(usize) -> bool| {
                let counted = structure.relation(members.iter().copied().filter(|&step| is_counted(step)))?;
                structure.space().relations.domain(counted)
            };
            let is_strong = |step| rule(step).fairness == Fairness::Strong;
            if members.iter().any(|&step| is_owed(rule(step)) && !is_strong(step)) {
                conditions.push(Condition::Weak {
                    party,
                    steps,
                    enabled: enabled(&|step| is_owed(rule(step)))?,
                });
            }
            if members.iter().any(|&step| is_strong(step)) {
                conditions.push(Condition::Strong { party, steps, enabled: enabled(&is_strong)? });
            }
        }
        let owing = structure.enabling((0..labels.len()).filter(|&step| is_owed(rule(step))))?;
        let (resting, viable) = (structure.complement(&owing)?, structure.reachable.clone());
        let mut fair = FairRuns { conditions, parties: members, resting, viable };
        // Fairness to steps rules out no state: a run can always go on to a component with no way
        // out, and take every step there.
        if has_constraints {
            let runs = fair.runs(structure, &Normal::constant(true), 0)?;
            let mut product = structure.product(runs.hull.len(), &runs.arcs);
            let viable = product.closure(Direction::Backward, &runs.hull, &runs.reached)?;
            fair.viable =
                viable.iter().try_fold(Set::default(), |all, states| product.space.union(&all, states))?;
        }
        Ok(fair)
    }

    /// Whether some fair run satisfies an instance of a formula.
    pub fn any(&self, structure: &mut Structure, formula: &Normal, instance: u32) -> Result<bool, Limit> {
        if let Some(atom) = formula.awaited_atom() {
            let truth = structure.truth(atom.slot(structure.description, instance))?;
            return Ok(!structure.space().intersection(&truth, &self.viable)?.is_empty());
        }
        Ok(!is_empty(&self.runs(structure, formula, instance)?.hull))
    }

    /// A fair run that satisfies an instance of a formula.
    pub fn find(
        &self,
        structure: &mut Structure,
        formula: &Normal,
        instance: u32,
    ) -> Result<Option<Witness>, Limit> {
        let Runs { arcs, starts, reached, hull } = self.runs(structure, formula, instance)?;
        if is_empty(&hull) {
            return Ok(None);
        }
        let lasso = structure.product(hull.len(), &arcs).lasso(&starts, &hull, &reached, &self.conditions)?;
        structure.lasso(&lasso, &arcs, &self.parties).map(Some)
    }

    fn runs(&self, structure: &mut Structure, formula: &Normal, instance: u32) -> Result<Runs, Limit> {
        let (controls, arcs) = self.arcs(structure, formula, instance)?;
        let (starts, everywhere) = (structure.starts.clone(), vec![structure.reachable.clone(); controls]);
        let mut product = structure.product(controls, &arcs);
        let starts = product.region_at(0, &starts);
        let reached = product.closure(Direction::Forward, &starts, &everywhere)?;
        let hull = product.hull(&reached, &self.conditions)?;
        Ok(Runs { arcs, starts, reached, hull })
    }

    /// The states of a formula's automaton that the model can lead it to, and the arcs between them.
    fn arcs(
        &self,
        structure: &mut Structure,
        formula: &Normal,
        instance: u32,
    ) -> Result<(usize, Vec<Arc>), Limit> {
        let mut automaton = Automaton::new(formula, structure.space().meter.budget)?;
        // The states in which the same atoms hold are alike to the automaton.
        let mut letters = vec![(0, structure.reachable.clone())];
        for (bit, atom) in automaton.atoms().iter().enumerate() {
            let (truth, space) =
                (structure.truth(atom.slot(structure.description, instance))?, structure.space());
            for (letter, states) in std::mem::take(&mut letters) {
                letters.push((letter | 1 << bit, space.intersection(&states, &truth)?));
                letters.push((letter, space.difference(&states, &truth)?));
            }
            letters.retain(|(_, states)| !states.is_empty());
        }
        let (mut arcs, mut from) = (Vec::new(), 0);
        while from < automaton.len() {
            let mut guards = std::collections::BTreeMap::<_, Set>::new();
            for (letter, states) in &letters {
                for choice in automaton.moves(from as u32, Literals::exactly(*letter))?.iter() {
                    let guard = guards.entry((choice.target as usize, choice.postponed)).or_default();
                    *guard = structure.space().union(guard, states)?;
                }
            }
            for ((to, postponed), guard) in guards {
                let resting = structure.space().intersection(&guard, &self.resting)?;
                arcs.extend((!resting.is_empty()).then_some(Arc {
                    from,
                    to,
                    guard: resting,
                    steps: None,
                    postponed,
                }));
                arcs.push(Arc { from, to, guard, steps: Some(structure.all_steps.clone()), postponed });
            }
            from += 1;
        }
        // A lasso stands still where it can.
        arcs.sort_by_key(|arc| arc.steps.is_some());
        Ok((automaton.len(), arcs))
    }
}
