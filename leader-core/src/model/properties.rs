//! Properties, written as closures.

use std::panic::Location;

use super::Definition;
use super::closures::Condition;
use super::definition::counting;
use crate::description::{
    Check, Claim, Equation, FailureKind, Formula, Liveness, Parameter, Predicate, Role, Site,
};

impl<'a, S: 'static> Definition<'a, S> {
    /// Requires a condition in every reachable state.
    #[track_caller]
    pub fn invariant(&mut self, name: &str, holds: impl Fn(&S) -> bool + Sync + 'a) {
        self.add_predicate(name, Vec::new(), |_| Role::Invariant, move |state, _| holds(state));
    }

    /// Requires a condition in some reachable state.
    #[track_caller]
    pub fn cover(&mut self, name: &str, holds: impl Fn(&S) -> bool + Sync + 'a) {
        self.add_predicate(name, Vec::new(), Role::Cover, move |state, _| holds(state));
    }

    /// Says that a state where a condition holds is an intended end, and so no deadlock.
    #[track_caller]
    pub fn final_state(&mut self, name: &str, holds: impl Fn(&S) -> bool + Sync + 'a) {
        self.add_predicate(name, Vec::new(), Role::Final, move |state, _| holds(state));
    }

    /// Adds a condition for temporal properties to ask about, and returns its number.
    #[track_caller]
    pub fn atom(&mut self, name: &str, holds: impl Fn(&S) -> bool + Sync + 'a) -> usize {
        self.add_predicate(name, Vec::new(), Role::Atom, move |state, _| holds(state))
    }

    /// Like [`atom`](Self::atom), with an instance for each value of `parameter` in `0..count`. A
    /// property made of such atoms must hold for each value.
    #[track_caller]
    pub fn atoms(
        &mut self,
        name: &str,
        parameter: &str,
        count: usize,
        holds: impl Fn(&S, usize) -> bool + Sync + 'a,
    ) -> usize {
        self.add_predicate(name, vec![counting(parameter, count)], Role::Atom, holds)
    }

    /// Requires a reachability or LTL property of atoms.
    #[track_caller]
    pub fn liveness(&mut self, name: &str, claim: Claim) {
        let line = Location::caller().line();
        self.hand_written().liveness.push(Liveness { name: Some(name.to_owned()), line, claim });
    }

    /// Counts only the runs in which each instance of an atom holds infinitely often.
    pub fn fairness(&mut self, atom: usize) {
        self.hand_written().fairness.push(atom);
    }

    /// Adds a mu-calculus equation, and returns its number. Equations, like rules, are numbered
    /// from 0 in the order in which they are added.
    pub fn equation(&mut self, name: &str, greatest: bool, formula: Formula) -> usize {
        self.hand_written().equations.push(Equation { name: name.to_owned(), greatest, formula });
        self.description.equations.len() - 1
    }

    /// Requires an equation to have a value at every start state.
    #[track_caller]
    pub fn check(&mut self, name: &str, equation: usize, expected: bool) {
        let line = Location::caller().line();
        self.hand_written().checks.push(Check { name: Some(name.to_owned()), line, equation, expected });
    }

    #[track_caller]
    fn add_predicate(
        &mut self,
        name: &str,
        parameters: Vec<Parameter>,
        role: fn(usize) -> Role,
        holds: impl Fn(&S, usize) -> bool + Sync + 'a,
    ) -> usize {
        self.hand_written();
        let description = &mut self.description;
        let (name, line) = (name.to_owned(), Location::caller().line());
        let instances = parameters.first().map_or(1, |parameter| parameter.count);
        let (role, site) = (role(description.truth_slots), description.sites.len() as u32);
        if role == Role::Invariant {
            let (kind, message) = (FailureKind::Invariant, "the invariant is false".to_owned());
            description.sites.push(Site { kind, name: Some(name.clone()), message, value_type: None, line });
        } else {
            description.truth_slots += instances as usize;
        }
        self.closures.conditions.push(Condition { holds: Box::new(holds), role, instances, site });
        description.predicates.push(Predicate {
            name: Some(name.clone()),
            line,
            source: name,
            parameters,
            role,
        });
        description.predicates.len() - 1
    }
}
