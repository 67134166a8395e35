//! Which pairs of processes meet, as far as fixed indices decide it.
//!
//! Where one side's index is just a parameter, the other's index gives that parameter its value. So
//! a rendezvous on a ring of N processes has N instances, and not N squared.

use super::build::{as_local, equal};
use super::fixed::{always, always_fits, combinations, indices_in, numbered_alike, same, values};
use super::side::Side;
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
    /// Matches pairs of fixed indices; `None` if no two different processes can agree on them.
    pub(super) fn new(model: &Model, sides: &[Side], pairs: &[[&Expr; 2]]) -> Option<Matching> {
        let mut matching = Matching::default();
        pairs.iter().for_each(|pair| matching.equate(model, sides, pair));
        let (sender, receiver) = (&sides[0], &sides[1]);
        let span = sender.family.span;
        if sender.family.number == receiver.family.number {
            let indices = sender.indices.iter().zip(&receiver.indices);
            let differ = indices.map(|(a, b)| compare(Comparison::NotEqual, a.clone(), b.clone(), span));
            matching.tests.push(junction(false, differ.collect(), span));
        }
        let all = matching.solution.of(&junction(true, matching.tests.clone(), span));
        (!always(model, &all, |holds| holds == 0)).then_some(matching)
    }

    fn equate(&mut self, model: &Model, sides: &[Side], pair: &[&Expr; 2]) {
        let [sent, received] = pair.map(|index| self.solution.of(index));
        if !(same(&sent, &received)
            || self.solve(model, sides, &received, &sent)
            || self.solve(model, sides, &sent, &received))
        {
            self.tests.push(equal(sent, received));
        }
    }

    /// Tries to make `unknown`, if it is a parameter, stand for `value`.
    fn solve(&mut self, model: &Model, sides: &[Side], unknown: &Expr, value: &Expr) -> bool {
        let (used, span) = (indices_in([value]), value.span);
        let Some(parameter) = as_local(unknown).filter(|parameter| !used.contains(parameter)) else {
            return false;
        };
        let step = Substitution([(parameter, value.clone())].into());
        let mut solution = self.solution.clone();
        step.exprs(solution.0.values_mut());
        solution.0.extend(step.0);
        let can_be_listed = |side: &Side| {
            let indices: Vec<_> = side.indices.iter().map(|index| solution.of(index)).collect();
            combinations(model, &indices_in(&indices)) <= limits::PROCESSES
        };
        if !numbered_alike(&model.types, unknown.ty, value.ty) || !sides.iter().all(can_be_listed) {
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

    /// Which process a side is, in each instance of a rule with these parameters.
    pub(super) fn actor(&self, model: &Model, side: &Side, parameters: &[LocalId]) -> Actor {
        let family = side.family.number;
        let indices: Vec<_> = side.indices.iter().map(|index| self.solution.of(index)).collect();
        let positions = |used: &[LocalId]| {
            used.iter().filter_map(|it| parameters.iter().position(|other| other == it)).collect()
        };
        let plain = |(index, own): (&Expr, &Expr)| {
            as_local(index).filter(|_| model.types.identical(index.ty, own.ty))
        };
        if let Some(used) = indices.iter().zip(&side.indices).map(plain).collect::<Option<Vec<_>>>() {
            return Actor { family, parameters: positions(&used), members: Vec::new() };
        }
        let used = indices_in(&indices);
        let mut members = vec![0; combinations(model, &used) as usize];
        for (index, own) in indices.iter().zip(&side.indices) {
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
