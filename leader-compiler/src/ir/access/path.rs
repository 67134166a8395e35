//! Parts of memory, and the values that index them.

use std::sync::Arc;

use crate::ir::{LocalId, Model, Operator, TypeId, TypeKind, VariableId};

/// A whole piece of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Base {
    /// The argument for the parameter at a position.
    Parameter(usize, LocalId),
    /// Any part of the state. Only a footprint has it, in place of a long list of variables.
    State,
    Variable(VariableId),
    /// A local variable, or a name that is bound outside the code at hand.
    Local(LocalId),
    /// The name that a loop or a ruleset binds.
    Counter(LocalId),
    /// The name of a multiset's slot.
    Slot(LocalId),
    /// A value that is stored once, and lasts until its statement ends.
    Copy(u32, TypeId),
    /// The value of a call or of a `?:`, which lasts as long.
    Temporary(u32, TypeId),
    /// What the running function returns.
    Result(TypeId),
    /// What a `cover` statement writes to.
    Coverage,
    /// What an `assume` statement writes to.
    Assumption,
}

impl Base {
    /// Whether it is only a way to pass a value on within one statement.
    pub fn is_transient(self) -> bool {
        matches!(self, Base::Copy(..) | Base::Temporary(..) | Base::Result(_))
    }

    pub fn ty(self, model: &Model) -> TypeId {
        match self {
            Base::Variable(id) => model.variables[id].ty,
            Base::Parameter(_, id) | Base::Local(id) | Base::Counter(id) | Base::Slot(id) => {
                model.locals[id].ty
            }
            Base::Copy(_, ty) | Base::Temporary(_, ty) | Base::Result(ty) => ty,
            Base::State | Base::Coverage | Base::Assumption => crate::ir::Types::BOOLEAN,
        }
    }
}

/// What is known of a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// An integer, or an ordinal in a type that is no union.
    Constant(TypeId, i128),
    Undefined,
    /// What `clear` stores.
    Cleared,
    /// The value at a path.
    Load(Arc<Path>),
    Arithmetic(Operator, Arc<[Term; 2]>),
    Unknown,
}

impl Term {
    pub fn load(path: impl Into<Path>) -> Term {
        Term::Load(Arc::new(path.into()))
    }

    pub fn arithmetic(operator: Operator, operands: [Term; 2]) -> Term {
        if operands.contains(&Term::Unknown) {
            Term::Unknown
        } else {
            Term::Arithmetic(operator, operands.into())
        }
    }

    /// The name of the slot that it is.
    pub fn slot(&self) -> Option<LocalId> {
        let Term::Load(path) = self else { return None };
        if let Base::Slot(name) = path.base { Some(name) } else { None }
    }

    /// Whether it is known, and all the paths that it loads pass a test.
    pub fn rests_on(&self, test: &mut impl FnMut(&Path) -> bool) -> bool {
        match self {
            Term::Load(path) => test(path) && path.terms().all(|term| term.rests_on(test)),
            Term::Arithmetic(_, operands) => operands.iter().all(|term| term.rests_on(test)),
            term => *term != Term::Unknown,
        }
    }
}

/// One step into a record, an array or a multiset.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Field(usize),
    Index(Term),
    /// An occupied slot of a multiset.
    Slot(Term),
    /// The items of a multiset that equal a value.
    Items(Term),
    /// The empty slot that a value goes to.
    Vacancy(Term),
    /// How full a multiset or a slot is.
    Occupancy,
}

impl Step {
    pub fn term(&self) -> Option<&Term> {
        match self {
            Step::Index(term) | Step::Slot(term) | Step::Items(term) | Step::Vacancy(term) => Some(term),
            Step::Field(_) | Step::Occupancy => None,
        }
    }

    /// Whether two steps lead apart, given which terms are known to differ.
    pub fn parts_from(&self, other: &Step, differ: &impl Fn(&Term, &Term) -> bool) -> bool {
        use Step::*;
        match (self, other) {
            (Field(a), Field(b)) => a != b,
            (Index(a), Index(b)) | (Items(a) | Vacancy(a), Items(b) | Vacancy(b)) => {
                matches!((a, b), (Term::Constant(..), Term::Constant(..)) if a != b) || differ(a, b)
            }
            (Slot(_), Vacancy(_)) | (Vacancy(_), Slot(_)) => true,
            (a, b) => (*a == Occupancy) != (*b == Occupancy),
        }
    }
}

/// A piece of memory, or a part of one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    pub base: Base,
    pub steps: Vec<Step>,
}

impl From<Base> for Path {
    fn from(base: Base) -> Path {
        Path { base, steps: Vec::new() }
    }
}

impl Path {
    pub fn then(&self, steps: &[Step]) -> Path {
        Path { base: self.base, steps: [&self.steps, steps].concat() }
    }

    /// Whether `other` is written as this path and further steps.
    pub fn is_prefix_of(&self, other: &Path) -> bool {
        self.base == other.base && other.steps.starts_with(&self.steps)
    }

    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.steps.iter().filter_map(Step::term)
    }

    /// The same path with other terms.
    pub fn map(&self, mut change: impl FnMut(&Term) -> Term) -> Path {
        let step = |step: &Step| match step {
            Step::Index(term) => Step::Index(change(term)),
            Step::Slot(term) => Step::Slot(change(term)),
            Step::Items(term) => Step::Items(change(term)),
            Step::Vacancy(term) => Step::Vacancy(change(term)),
            fixed => fixed.clone(),
        };
        Path { base: self.base, steps: self.steps.iter().map(step).collect() }
    }

    pub fn ty(&self, model: &Model) -> TypeId {
        self.steps.iter().fold(self.base.ty(model), |ty, step| match (step, &model.types[ty]) {
            (Step::Field(position), TypeKind::Record(fields)) => fields[*position].ty,
            (_, TypeKind::Array { element, .. } | TypeKind::Multiset { element, .. }) => *element,
            _ => ty,
        })
    }
}
