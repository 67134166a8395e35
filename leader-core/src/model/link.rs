//! Joins a model that `rules!` compiled to the Rust code that it calls.

use std::panic::Location;
use std::sync::Arc;

use leader_interface::value::{Fields, Reader, Variables, Writer};

use super::definition::Source;
use super::{Code, Definition, System, linked};
use crate::description::Description;
use crate::kernel::Kernel;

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

pub(crate) struct Invariant<F: ?Sized> {
    pub name: String,
    pub location: &'static Location<'static>,
    pub holds: F,
}

impl<'a, S: 'a> Link<'a, S> {
    /// A model that calls no Rust code gets its bare kernel.
    pub fn into_system(self) -> System<'a> {
        if self.externs.is_empty() && self.invariants.is_empty() {
            return System { description: self.description, code: Code::Compiled(self.kernel) };
        }
        linked::system(self)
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

    /// The same generated model without the type of its states, which differs between its sizes.
    #[doc(hidden)]
    pub fn untyped(self) -> Definition<'a, ()> {
        let Source::Generated(Link { kernel, description, externs, .. }) = self.source else {
            unreachable!("only `rules!` makes a typed model");
        };
        let link = Link { kernel, description, externs, read: |_| (), invariants: Vec::new() };
        Definition::from_source(Source::Generated(link))
    }

    pub(crate) fn add_invariant(&mut self, invariant: &'a Invariant<Condition<'a, S>>) {
        let Source::Generated(link) = &mut self.source else {
            unreachable!("only `rules!` makes a typed model");
        };
        link.invariants.push(invariant);
    }
}
