//! Code, reduced to its control flow and its accesses to memory.

use super::path::{Path, Term};
use crate::ir::{LocalId, RoutineId, TypeId};
use crate::span::Span;

#[derive(Clone, Debug)]
pub enum Node {
    /// An access, with the innermost statement around it.
    Access(Path, Effect, Span),
    Call(Invocation),
    /// Runs the tests in turn until one passes, and then that arm's body. The last always passes.
    Branch(Vec<Arm>),
    Loop(Loop),
    /// Makes a local variable, which is undefined.
    Declare(LocalId),
    /// Binds a name to a slot of a multiset, for the rest of the rule.
    Choose(LocalId, Path),
    Return,
    /// An `assert`.
    MayFail,
    /// An `error`.
    Fail,
    /// Two values differ in the rest of this body, or of the branch whose test this is in.
    Distinct(Term, Term),
    /// Compares two names of slots.
    CompareSlots([Option<LocalId>; 2], Span),
    /// Names one member of a scalarset.
    Member(TypeId, Span),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    Read,
    Write(Term),
    Update(Update),
}

/// A change that depends on the old value, but commutes with all others of its kind: if they
/// fail in one order, they fail in all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Update {
    Increase,
    Decrease,
    Maximum,
    Minimum,
    /// Perhaps gives a flag this value. It commutes only if [`super::flag_conditions`] do not fail.
    Flag(bool),
    Add,
    /// Takes room in a multiset, or abandons the step.
    Send,
    Remove,
}

#[derive(Clone, Debug)]
pub struct Invocation {
    pub routine: RoutineId,
    pub arguments: Vec<Path>,
    pub result: Option<Path>,
}

#[derive(Clone, Debug, Default)]
pub struct Arm {
    pub test: Vec<Node>,
    pub body: Vec<Node>,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub kind: LoopKind,
    /// The name that it binds. A `while` has none.
    pub name: Option<LocalId>,
    pub body: Vec<Node>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum LoopKind {
    /// A `for`, a `forall` or an `exists`.
    Quantified {
        /// The first value, the bound and the step, unless it goes through a type.
        steps: Option<Box<[Term; 3]>>,
        is_statement: bool,
    },
    While,
    /// The test of each item of a multiset, after which those that pass may be removed.
    Items {
        multiset: Path,
        removes: bool,
    },
}

/// Visits every node, each before those inside it.
pub fn visit<'a>(nodes: &'a [Node], visitor: &mut impl FnMut(&'a Node)) {
    for node in nodes {
        visitor(node);
        match node {
            Node::Branch(arms) => {
                arms.iter().flat_map(|arm| [&arm.test, &arm.body]).for_each(|block| visit(block, visitor));
            }
            Node::Loop(inner) => visit(&inner.body, visitor),
            _ => {}
        }
    }
}
