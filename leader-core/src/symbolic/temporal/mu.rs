//! The alternation-free modal mu-calculus, as fixpoints over sets.
//!
//! Each block of equations is solved for the value that spreads in it: true for least fixpoints, and
//! false for greatest. Where one step is enough to spread it, saturation takes many steps at once.

use super::product::Steps;
use super::structure::Structure;
use crate::Limit;
use crate::symbolic::space::{Direction, Set};
use crate::temporal::equations::{EquationSystem, Kind, selects};
use crate::temporal::schema::slot;

/// The value of every term in every state.
pub(super) struct Solution {
    pub system: EquationSystem,
    /// For each term, the states where it is false and those where it is true.
    values: Vec<[Set; 2]>,
    /// The steps of each term that is a modality.
    pub steps: Vec<Option<Steps>>,
}

impl Solution {
    pub fn new(structure: &mut Structure) -> Result<Solution, Limit> {
        let system = EquationSystem::new(&structure.description.equations, structure.space().meter.budget)?;
        let mut steps = Vec::new();
        for term in &system.terms {
            steps.push(match &term.kind {
                Kind::Modality(rules) => {
                    let is_selected =
                        |&step: &usize| selects(rules, structure.steps[step].origin.rule() as usize);
                    let members = Vec::from_iter((0..structure.steps.len()).filter(is_selected));
                    let relation = structure.relation(members.iter().copied())?;
                    Some(Steps { relation, members: Some(members) })
                }
                _ => None,
            });
        }
        let mut solution = Solution { values: vec![Default::default(); system.terms.len()], system, steps };
        for block in solution.system.blocks.clone() {
            solution.solve(structure, &block)?;
        }
        Ok(solution)
    }

    /// The states in which a term has a value.
    pub fn states(&self, term: usize, value: bool) -> &Set {
        &self.values[term][usize::from(value)]
    }

    fn solve(&mut self, structure: &mut Structure, block: &[usize]) -> Result<(), Limit> {
        let value = !self.system.terms[block[0]].greatest;
        let is_recursive = block.len() > 1 || self.system.terms[block[0]].operands.contains(&block[0]);
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for &term in block {
                let operands = self.system.terms[term]
                    .operands
                    .iter()
                    .map(|&operand| self.states(operand, value).clone());
                let mut states = self.evaluate(structure, term, value, &Vec::from_iter(operands))?;
                if term < structure.description.equations.len() {
                    states = structure.space().union(&states, self.states(term, value))?;
                    states = self.spread(structure, block, term, value, states)?;
                    has_grown |= is_recursive && states != *self.states(term, value);
                }
                self.values[term][usize::from(value)] = states;
            }
        }
        for &term in block {
            self.values[term][usize::from(!value)] = structure.complement(self.states(term, value))?;
        }
        Ok(())
    }

    /// Where a term has a value, given where its operands have it.
    pub fn evaluate(
        &self,
        structure: &mut Structure,
        term: usize,
        value: bool,
        operands: &[Set],
    ) -> Result<Set, Limit> {
        let (reachable, one_decides) =
            (structure.reachable.clone(), self.system.terms[term].one_decides(value));
        match (&self.system.terms[term].kind, &self.steps[term]) {
            (&Kind::Atom(atom), _) => {
                let truth = structure.truth(slot(structure.description, atom, 0))?;
                if value { Ok(truth) } else { structure.complement(&truth) }
            }
            (_, Some(steps)) if one_decides => {
                structure.space().step(Direction::Backward, &operands[0], steps.relation, &reachable)
            }
            (_, Some(steps)) => {
                let others = structure.complement(&operands[0])?;
                let escaping =
                    structure.space().step(Direction::Backward, &others, steps.relation, &reachable)?;
                structure.complement(&escaping)
            }
            _ if one_decides => {
                operands.iter().try_fold(Set::default(), |all, states| structure.space().union(&all, states))
            }
            _ => operands
                .iter()
                .try_fold(reachable, |all, states| structure.space().intersection(&all, states)),
        }
    }

    /// Adds to the states in which an equation has a value all that get it, step by step, from a
    /// modality on the equation itself.
    fn spread(
        &self,
        structure: &mut Structure,
        block: &[usize],
        equation: usize,
        value: bool,
        mut states: Set,
    ) -> Result<Set, Limit> {
        for &modality in block {
            let term = &self.system.terms[modality];
            if let Some(steps) = self.steps[modality]
                .as_ref()
                .filter(|_| term.operands == [equation] && term.one_decides(value))
            {
                let hinging =
                    self.supposing(structure, self.system.terms[equation].operands[0], value, modality)?;
                let within = structure.space().union(&hinging, &states)?;
                states = structure.space().closure(Direction::Backward, &states, steps.relation, &within)?;
            }
        }
        Ok(states)
    }

    /// Where a term would have a value if one modality within it had that value everywhere.
    fn supposing(
        &self,
        structure: &mut Structure,
        term: usize,
        value: bool,
        modality: usize,
    ) -> Result<Set, Limit> {
        if term == modality {
            return Ok(structure.reachable.clone());
        } else if term < structure.description.equations.len()
            || !matches!(self.system.terms[term].kind, Kind::Junction)
        {
            return Ok(self.states(term, value).clone());
        }
        let operands = self.system.terms[term].operands.iter();
        let operands = operands
            .map(|&operand| self.supposing(structure, operand, value, modality))
            .collect::<Result<Vec<_>, _>>()?;
        self.evaluate(structure, term, value, &operands)
    }
}
