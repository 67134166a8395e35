//! Joins a model that `rules!` compiled to the Rust code that it calls.

use std::panic::Location;
use std::sync::Arc;

use leader_interface::value::{Fields, Reader, Variables, Writer};

use super::definition::Source;
use super::{Code, Definition, Model, Subject, linked};
use crate::Checker;
use crate::description::Description;
use crate::kernel::Kernel;
use crate::typed::Typed;

/// Calls an `EXTERN` function. A result that does not fit its type comes back as text.
pub type ExternCall = fn(&[Reader<'_>], Writer<'_>) -> Result<(), String>;

type Condition<'a, S> = dyn Fn(&S) -> bool + Sync + 'a;

pub(super) struct Link<'a, S> {
    pub kernel: &'a dyn Kernel,
    pub description: Arc<Description>,
    pub externs: &'a [ExternCall],
    pub read: fn(Fields<'_>) -> S,
    pub invariants: Vec<&'a Invariant<Condition<'a, S>>>,
}

pub(super) struct Invariant<F: ?Sized> {
    pub name: String,
    pub location: &'static Location<'static>,
    pub holds: F,
}

impl<'a, S: 'a> Link<'a, S> {
    /// A model that calls no Rust code gets its bare kernel.
    pub fn into_subject(self) -> Subject<'a> {
        if self.externs.is_empty() && self.invariants.is_empty() {
            return Subject { description: self.description, code: Code::Compiled(self.kernel) };
        }
        linked::subject(self)
    }
}

impl<'a, S: Variables> Definition<'a, S> {
    /// The definition of a model that `rules!` compiled.
    #[doc(hidden)]
    pub fn generated(
        kernel: &'a dyn Kernel,
        description: Arc<Description>,
        externs: &'a [ExternCall],
    ) -> Self {
        let link = Link { kernel, description, externs, read: S::read, invariants: Vec::new() };
        Definition::from_source(Source::Generated(link))
    }
}

/// A model with one more invariant, which [`Checker::invariant`] added.
pub struct WithInvariant<M, F> {
    model: M,
    invariant: Invariant<F>,
}

impl<M: Typed, F: Fn(&M::State) -> bool + Sync> Model for WithInvariant<M, F> {
    type State = M::State;

    fn define(&self) -> Definition<'_, M::State> {
        let mut definition = self.model.define();
        let Source::Generated(link) = &mut definition.source else {
            unreachable!("only `rules!` makes a typed model");
        };
        link.invariants.push(&self.invariant);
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
