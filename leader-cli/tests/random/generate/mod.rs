//! Makes a well-typed model from a seed.
//!
//! Random code nearly always fails at once or has far too many states. So a model is grown: a
//! rule or a property is proposed, and kept if the naive search likes the result. What survives
//! has reads and stores that only the reachable states make safe, as real models do.

mod checksum;
mod data;
mod expressions;
mod grow;
mod places;
mod routines;
mod rules;
mod statements;
mod sweeps;
mod types;

pub use grow::{MOST_STATES, generate};

use crate::syntax::{Model, Name, Place, Signature, Type, Variable};

/// The part of the language that a model draws on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flavour {
    /// All of Murphi.
    Full,
    /// Mostly scalarsets, in loops that depend on their order and loops that do not.
    Symmetric,
    /// What Rumur has too, and gives the same meaning.
    Portable,
    /// Variants, options, sets and sequences.
    Data,
}

/// A place that code may name.
#[derive(Clone)]
struct Visible {
    place: Place,
    access: Access,
    /// Whether its leaves are often undefined, so that reads should be protected.
    optional: bool,
}

/// What may be done with a place, from least to most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Access {
    /// A quantifier's name or an alias of a value.
    Value,
    /// Storage, which `isundefined` accepts.
    ReadOnly,
    /// Writable, and part of the state or perhaps so.
    Shared,
    /// Writable even by a function that guards call.
    Local,
}

/// What the code being generated may do.
#[derive(Clone, Default)]
struct Context {
    visible: Vec<Visible>,
    /// Whether it must leave the state alone.
    pure: bool,
    /// Whether its result must not depend on the order of a multiset's slots.
    slot_by_slot: bool,
    /// The routine that it belongs to.
    routine: Option<Signature>,
}

struct Generator {
    rng: fastrand::Rng,
    flavour: Flavour,
    model: Model,
    globals: Vec<Visible>,
    /// The routines that leave the state alone.
    pure_routines: Vec<Name>,
    context: Context,
    /// The variables of the body being generated.
    locals: Vec<Variable>,
    names: usize,
}

impl Generator {
    fn new(seed: u64, flavour: Flavour) -> Self {
        let (model, globals, pure_routines, context, locals, names) = Default::default();
        let rng = fastrand::Rng::with_seed(seed);
        Generator { rng, flavour, model, globals, pure_routines, context, locals, names }
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    /// A chance of something that Rumur lacks or reads in another way.
    fn unportable(&mut self, percent: u32) -> bool {
        self.flavour != Flavour::Portable && self.chance(percent)
    }

    /// Whether to avoid what depends on a scalarset's order. One such piece of code stops the
    /// reduction and hides all others, so a symmetric model has them only in its last rules.
    fn is_careful(&self) -> bool {
        self.flavour == Flavour::Symmetric && self.model.rules.len() < 5
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    fn pick_from<T>(&mut self, options: impl IntoIterator<Item = T>) -> Option<T> {
        self.rng.choice(options.into_iter().collect::<Vec<_>>())
    }

    fn name(&mut self) -> Name {
        self.names += 1;
        Name(self.names)
    }

    fn variable(&mut self, ty: &Type) -> Variable {
        Variable { name: self.name(), ty: ty.clone() }
    }

    fn show(&mut self, place: Place, access: Access) {
        self.context.visible.push(Visible { place, access, optional: false });
    }

    /// Generates something, and undoes its changes to the context.
    fn scoped<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context.clone();
        let result = generate(self);
        self.context = outer;
        result
    }

    fn purely<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|this| {
            this.context.pure = true;
            generate(this)
        })
    }

    /// Tries a few times to generate something for which the scope may lack the means.
    fn persist<T>(&mut self, mut generate: impl FnMut(&mut Self) -> Option<T>) -> Option<T> {
        (0..6).find_map(|_| generate(self))
    }
}
