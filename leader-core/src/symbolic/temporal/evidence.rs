//! One path or lasso that shows why a formula has its value, where one is enough.
//!
//! A proof that a term has a value in a state rests on one operand or step, or on all of them. It
//! is a single path if, wherever it rests on all, at most one is not evident from the state itself.
//! Such proofs are the paths of a product whose control points are the terms.

use super::mu::Solution;
use super::product::{Arc, Region, is_empty};
use super::structure::Structure;
use crate::Limit;
use crate::symbolic::space::{Direction, Set};
use crate::symbolic::witness::Witness;
use crate::temporal::equations::Kind;

impl Solution {
    /// A shortest path, or else a lasso, that shows an equation to have a value at a start state.
    pub fn explain(
        &self,
        structure: &mut Structure,
        equation: usize,
        value: bool,
    ) -> Result<Option<Witness>, Limit> {
        let terms = &self.system.terms;
        let claims = Region::from_iter((0..terms.len()).map(|term| self.states(term, value).clone()));
        let evident = self.evident(structure, value)?;
        let arcs = self.arcs(structure, value, &evident)?;
        // A proof that rests on a single step goes on, so as to show that step.
        let ends_here = |term: usize| !terms[term].one_decides(value) || terms[term].operands.is_empty();
        let ends = only(&evident, ends_here);
        let starts = structure.search.system.space.intersection(&structure.starts, &claims[equation])?;
        let mut product = structure.product(terms.len(), &arcs);
        let starts = product.region_at(equation, &starts);
        if let Some(walk) = product.shortest(&starts, &ends, &claims)? {
            return structure.path(&walk, &arcs).map(Some);
        }
        // Going round for ever proves a greatest fixpoint true, or a least one false.
        let reached = product.closure(Direction::Forward, &starts, &claims)?;
        let hull = product.hull(&only(&reached, |term| terms[term].greatest == value), &[])?;
        if is_empty(&hull) {
            return Ok(None);
        }
        let lasso = product.lasso(&starts, &hull, &reached, &[])?;
        let witness = structure.lasso(&lasso, &arcs, &[])?;
        Ok(Some(Witness {
            loop_start: witness.loop_start.filter(|&start| start < witness.steps.len()),
            ..witness
        }))
    }

    /// For each term, where a state's own atoms and steps show that it has a value.
    fn evident(&self, structure: &mut Structure, value: bool) -> Result<Region, Limit> {
        let terms = &self.system.terms;
        let mut evident = vec![Set::default(); terms.len()];
        for &term in self.system.blocks.iter().flatten() {
            let operands =
                Vec::from_iter(terms[term].operands.iter().map(|&operand| evident[operand].clone()));
            let shown = match (&terms[term].kind, &self.steps[term]) {
                (Kind::Junction, _) => self.evaluate(structure, term, value, &operands)?,
                (_, Some(steps)) if !terms[terms[term].operands[0]].is_constant() => {
                    let enabling = structure.enabling(steps.members.iter().flatten().copied())?;
                    structure.complement(&enabling)?
                }
                _ => structure.reachable.clone(),
            };
            evident[term] = structure.space().intersection(&shown, self.states(term, value))?;
        }
        Ok(evident)
    }

    fn arcs(&self, structure: &mut Structure, value: bool, evident: &Region) -> Result<Vec<Arc>, Limit> {
        let mut arcs = Vec::new();
        for (from, term) in self.system.terms.iter().enumerate() {
            for &to in &term.operands {
                let (mut guard, steps) = (self.states(from, value).clone(), self.steps[from].clone());
                match &steps {
                    _ if term.one_decides(value) => {}
                    Some(steps) => {
                        let forks = forks(structure, steps.members.as_deref().unwrap_or_default())?;
                        guard = structure.space().difference(&guard, &forks)?;
                    }
                    None => {
                        guard = structure.space().difference(&guard, &evident[to])?;
                        for &other in term.operands.iter().filter(|&&other| other != to) {
                            guard = structure.space().intersection(&guard, &evident[other])?;
                        }
                    }
                }
                arcs.push(Arc { from, to, guard, steps, postponed: 0 });
            }
        }
        Ok(arcs)
    }
}

fn only(region: &Region, is_kept: impl Fn(usize) -> bool) -> Region {
    region
        .iter()
        .enumerate()
        .map(|(term, states)| if is_kept(term) { states.clone() } else { Set::default() })
        .collect()
}

/// The states in which more than one of some steps can be taken.
fn forks(structure: &mut Structure, members: &[usize]) -> Result<Set, Limit> {
    let (mut once, mut twice) = (Set::default(), Set::default());
    for &member in members {
        let (enabling, space) = (structure.enabling([member])?, structure.space());
        let again = space.intersection(&once, &enabling)?;
        (once, twice) = (space.union(&once, &enabling)?, space.union(&twice, &again)?);
    }
    Ok(twice)
}
