//! Invariants that are written in Rust, for a model that `rules!` compiled.

use std::panic::Location;

use super::Typed;
use crate::model::Invariant;
use crate::{Checker, Definition, Model};

/// A model with one more invariant, which [`Checker::invariant`] added.
pub struct WithInvariant<M, F> {
    model: M,
    invariant: Invariant<F>,
}

impl<M: Typed, F: Fn(&M::State) -> bool + Sync> Model for WithInvariant<M, F> {
    type State = M::State;

    fn define(&self) -> Definition<'_, M::State> {
        let mut definition = self.model.define();
        definition.add_invariant(&self.invariant);
        definition
    }
}

impl<M: Typed, F: Fn(&M::State) -> bool + Sync> Typed for WithInvariant<M, F> {
    type Rule = M::Rule;
    type Start = M::Start;
}

impl<M: Typed> Checker<M> {
    /// Requires a condition, written in Rust, in every reachable state.
    ///
    /// The closure may borrow, and must be pure: it is called from several threads, and again to
    /// make a trace. A panic in it is a `runtime` failure with this name. It can tell a scalarset's
    /// members apart, so [`Symmetry::Auto`](crate::Symmetry::Auto) then reduces nothing.
    ///
    /// ```
    /// leader_core::rules! {
    ///     mod clock;
    ///     var hour: 1 .. 12;
    ///     startstate hour := 12; end;
    ///     rule "tick" hour := hour % 12 + 1; end;
    /// }
    ///
    /// let unlucky = vec![4, 9];
    /// let report = leader_core::Checker::new(clock::Model)
    ///     .invariant("lucky", |state| !unlucky.contains(&state.hour))
    ///     .run();
    /// assert_eq!(report.assert_fails("lucky").trace.len(), 4);
    /// ```
    #[track_caller]
    pub fn invariant<F>(self, name: &str, holds: F) -> Checker<WithInvariant<M, F>>
    where
        F: Fn(&M::State) -> bool + Sync,
    {
        let invariant = Invariant { name: name.to_owned(), location: Location::caller(), holds };
        Checker { model: WithInvariant { model: self.model, invariant }, settings: self.settings }
    }
}
