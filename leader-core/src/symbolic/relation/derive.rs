//! Relations that follow from another, branch by branch.

use super::{Branch, Label, Relation, Relations, Test};
use crate::Limit;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Derivation {
    Domain,
    Writing,
    Changed,
}

impl Relations<'_> {
    /// The predicate that a state has a step.
    pub fn domain(&mut self, relation: Relation) -> Result<Relation, Limit> {
        self.derive(Derivation::Domain, relation)
    }

    /// A relation without the paths that write nothing, which can lead to no new state.
    pub fn writing(&mut self, relation: Relation) -> Result<Relation, Limit> {
        self.derive(Derivation::Writing, relation)
    }

    /// The predicate that a state has a step to a different state.
    pub fn changed(&mut self, relation: Relation) -> Result<Relation, Limit> {
        self.derive(Derivation::Changed, relation)
    }

    fn derive(&mut self, derivation: Derivation, relation: Relation) -> Result<Relation, Limit> {
        if relation <= Relation::IDENTITY {
            return Ok(if derivation == Derivation::Domain { relation } else { Relation::NEVER });
        }
        if let Some(&known) = self.derived.get(&(derivation, relation)) {
            return Ok(known);
        }
        let mut branches = Vec::new();
        for position in self.nodes.range(relation.0) {
            let branch @ Branch { leaf, label: Label { test, write }, next } = self.branch(position);
            let mut add = |test, next| branches.push(Branch { leaf, label: Label::testing(test), next });
            match (derivation, write) {
                (_, None) | (Derivation::Domain, _) => add(test, self.derive(derivation, next)?),
                (Derivation::Writing, Some(_)) => branches.push(branch),
                (Derivation::Changed, Some(value)) => {
                    let differs = Label::testing(self.none_of(&[value])?);
                    if let Some(label) = self.sequence(Label::testing(test), differs)? {
                        add(label.test, self.domain(next)?);
                    }
                    if self.passes(test, value) {
                        add(Test::Is(value), self.changed(next)?);
                    }
                }
            }
        }
        let result = self.node(branches)?;
        self.derived.insert((derivation, relation), result)?;
        Ok(result)
    }
}
