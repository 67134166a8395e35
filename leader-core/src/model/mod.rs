//! What the checker checks: models from the compiler, and models written in Rust.

mod closures;
mod definition;
mod encoding;
mod link;
mod linked;
mod packed;
mod panics;
mod properties;
mod revised;
mod serialized;

pub use closures::Steps;
pub use definition::{Definition, RuleOptions};
pub(crate) use encoding::Unstorable;
pub use link::ExternCall;
pub(crate) use link::Invariant;
pub use packed::Packed;
pub(crate) use panics::panic_text;
pub use revised::revised;
pub use serialized::SerdeState;
pub(crate) use serialized::{room_for, unpack as deserialize};

use std::fmt::Debug;
use std::sync::Arc;

use crate::Value;
use crate::description::Description;
use crate::kernel::{Fault, Kernel};

/// A state machine with properties. `rules!` implements it; to write one by hand, see
/// [`Definition`].
pub trait Model {
    /// The type of its states, which for a model written by hand is [`Packed`] or a [`SerdeState`].
    type State: 'static;

    /// Its start states, rules and properties.
    fn define(&self) -> Definition<'_, Self::State>;
}

impl<M: Model + ?Sized> Model for &M {
    type State = M::State;

    fn define(&self) -> Definition<'_, M::State> {
        M::define(self)
    }
}

/// A model made of a kernel and its description, such as one that was loaded at run time.
#[derive(Clone)]
pub struct Compiled<'k> {
    kernel: &'k dyn Kernel,
    description: Arc<Description>,
}

impl<'k> Compiled<'k> {
    /// Joins the two, which must come from the same model.
    pub fn new(kernel: &'k dyn Kernel, description: Arc<Description>) -> Self {
        Compiled { kernel, description }
    }
}

impl Model for Compiled<'_> {
    type State = ();

    fn define(&self) -> Definition<'_, ()> {
        Definition::compiled(self.kernel, self.description.clone())
    }
}

/// A model from a function that fills in its [`Definition`].
///
/// ```
/// let model = leader_core::from_fn(|m| {
///     m.start(0u64);
///     m.rule("tick", |n| Some((n + 1) % 12));
/// });
/// assert_eq!(leader_core::Checker::new(model).run().states(), 12);
/// ```
pub fn from_fn<S, F>(define: F) -> impl Model<State = S>
where
    S: Packed + Debug + 'static,
    F: Fn(&mut Definition<'_, S>),
{
    FromFn { empty: |()| Definition::new(), define }
}

/// Like [`from_fn`], for states with vectors and maps: see [`Definition::with_serde`].
///
/// ```
/// let model = leader_core::from_fn_with_serde(|m| {
///     m.start(String::new());
///     m.ruleset("type", "key", 2, |text, key| (text.len() < 3).then(|| format!("{text}{key}")));
///     m.rule("erase", |_| Some(String::new()));
/// });
/// assert_eq!(leader_core::Checker::new(model).run().states(), 15);
/// ```
pub fn from_fn_with_serde<S, F>(define: F) -> impl Model<State = S>
where
    S: SerdeState,
    F: Fn(&mut Definition<'_, S>),
{
    FromFn { empty: |()| Definition::with_serde(), define }
}

struct FromFn<S: 'static, F> {
    empty: for<'a> fn(&'a ()) -> Definition<'a, S>,
    define: F,
}

impl<S: 'static, F: Fn(&mut Definition<'_, S>)> Model for FromFn<S, F> {
    type State = S;

    fn define(&self) -> Definition<'_, S> {
        let mut definition = (self.empty)(&());
        (self.define)(&mut definition);
        definition
    }
}

/// A kernel that can say what its description cannot.
pub(crate) trait HandWritten: Kernel {
    fn show(&self, state: &[u64]) -> Value;

    /// The text of the latest fault whose site has none.
    fn fault_text(&self) -> String;

    /// Why some state could not be stored. What a search says of such a kernel means nothing.
    fn unstorable(&self) -> Option<Unstorable>;
}

/// A compiled kernel that calls Rust code.
trait Calling: Kernel {
    /// What the Rust code had to say, if the fault is its own.
    fn detail(&self, fault: &Fault) -> Option<String>;
}

/// A model with its types erased, as the algorithms take it.
pub(crate) struct System<'a> {
    pub description: Arc<Description>,
    code: Code<'a>,
}

enum Code<'a> {
    Compiled(&'a dyn Kernel),
    Calling(Box<dyn Calling + 'a>),
    HandWritten(Box<dyn HandWritten + 'a>),
}

impl System<'_> {
    pub fn kernel(&self) -> &dyn Kernel {
        match &self.code {
            Code::Compiled(kernel) => *kernel,
            Code::Calling(calling) => &**calling,
            Code::HandWritten(written) => &**written,
        }
    }

    pub fn written(&self) -> Option<&dyn HandWritten> {
        match &self.code {
            Code::Compiled(_) | Code::Calling(_) => None,
            Code::HandWritten(written) => Some(&**written),
        }
    }

    /// What a closure or an `EXTERN` function had to say, if the fault is its own.
    pub fn detail(&self, fault: &Fault) -> Option<String> {
        if let Code::Calling(calling) = &self.code { calling.detail(fault) } else { None }
    }
}
