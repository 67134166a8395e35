//! Which pairs of processes meet, as far as static indices decide it.
//!
//! Where one participant's index is just a parameter, the other's index gives that parameter its value. So
//! a rendezvous on a ring of N processes has N instances, and not N squared.

use super::build::{as_local, equal};
use super::participant::Participant;
use super::static_expr::{always, always_fits, combinations, indices_in, numbered_alike, same, values};
use super::substitute::Substitution;
use crate::ir::fold::{compare, junction, number};
use crate::ir::{Actor, Comparison, Expr, LocalId, Model};
use crate::limits;

#[derive(Default)]
pub(super) struct Matching {
    /// The parameters that others decide.
    pub solution: Substitution,
    /// What the parameters must satisfy besides.
    pub tests: Vec<Expr>,
}

impl Matching {
    /// Matches pairs of static indices; `None` if no two different processes can agree on them.
    pub(super) fn new(model: &Model, participants: &[Participant], pairs: &[[&Expr; 2]]) -> Option<Matching> {
        let mut matching = Matching::default();
        pairs.iter().for_each(|pair| matching.equate(model, participants, pair));
        let (sender, receiver) = (&participants[0], &participants[1]);
        let span = sender.family.span;
        if sender.family.number == receiver.family.number {
            let indices = sender.indices.iter().zip(&receiver.indices);
            let differ = indices.map(|(a, b)| compare(Comparison::NotEqual, a.clone(), b.clone(), span));
            matching.tests.push(junction(false, differ.collect(), span));
        }
        let all = matching.solution.of(&junction(true, matching.tests.clone(), span));
        (!always(model, &all, |holds| holds == 0)).then_some(matching)
    }

    fn equate(&mut self, model: &Model, participants: &[Participant], pair: &[&Expr; 2]) {
        let [sent, received] = pair.map(|index| self.solution.of(index));
        if !(same(&sent, &received)
            || self.solve(model, participants, &received, &sent)
            || self.solve(model, participants, &sent, &received))
        {
            self.tests.push(equal(sent, received));
        }
    }

    /// Tries to make `unknown`, if it is a parameter, stand for `value`.
    fn solve(&mut self, model: &Model, participants: &[Participant], unknown: &Expr, value: &Expr) -> bool {
        let (used, span) = (indices_in([value]), value.span);
        let Some(parameter) = as_local(unknown).filter(|parameter| !used.contains(parameter)) else {
            return false;
        };
        let step = Substitution::of_locals([(parameter, value.clone())]);
        let mut solution = self.solution.clone();
        step.exprs(solution.locals.values_mut());
        solution.locals.extend(step.locals);
        let can_be_listed = |participant: &Participant| {
            let indices: Vec<_> = participant.indices.iter().map(|index| solution.of(index)).collect();
            combinations(model, &indices_in(&indices)) <= limits::PROCESSES
        };
        if !numbered_alike(&model.types, unknown.ty, value.ty) || !participants.iter().all(can_be_listed) {
            return false;
        }
        if !always_fits(model, value, unknown.ty, &used) {
            let (low, high) = model.types.bounds(unknown.ty).unwrap_or_default();
            let bounds = [(Comparison::GreaterOrEqual, low), (Comparison::LessOrEqual, high)];
            // What an earlier test computes from this parameter may rely on its range.
            let tests =
                bounds.map(|(within, bound)| compare(within, value.clone(), number(bound, span), span));
            self.tests.splice(..0, tests);
        }
        self.solution = solution;
        true
    }

    /// Which process a participant is, in each instance of a rule with these parameters.
    pub(super) fn actor(&self, model: &Model, participant: &Participant, parameters: &[LocalId]) -> Actor {
        let family = participant.family.number;
        let indices: Vec<_> = participant.indices.iter().map(|index| self.solution.of(index)).collect();
        let positions = |used: &[LocalId]| {
            used.iter().filter_map(|it| parameters.iter().position(|other| other == it)).collect()
        };
        let plain = |(index, own): (&Expr, &Expr)| {
            as_local(index).filter(|_| model.types.identical(index.ty, own.ty))
        };
        if let Some(used) = indices.iter().zip(&participant.indices).map(plain).collect::<Option<Vec<_>>>() {
            return Actor { family, parameters: positions(&used), members: Vec::new() };
        }
        let used = indices_in(&indices);
        let mut members = vec![0; combinations(model, &used) as usize];
        for (index, own) in indices.iter().zip(&participant.indices) {
            let (low, high) = model.types.bounds(own.ty).unwrap_or_default();
            // An instance with an index out of range never fires.
            let ordinals =
                values(model, index, &used).map(|value| value.unwrap_or(low).clamp(low, high) - low);
            members
                .iter_mut()
                .zip(ordinals)
                .for_each(|(member, ordinal)| *member = *member * (high - low + 1) as u32 + ordinal as u32);
        }
        Actor { family, parameters: positions(&used), members }
    }
}
