//! Expressions, places and statements.

use leader_interface::description::FailureKind;

use leader_interface::description::Purpose;

use super::{LocalId, PredicateId, RoutineId, TypeId, VariableId};
use crate::span::Span;

/// A typed expression.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it computes.
    pub kind: ExprKind,
    /// Its type.
    pub ty: TypeId,
    /// Its source.
    pub span: Span,
}

/// The kinds of expression.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A value of a simple type: an integer itself, else its ordinal in the expression's type.
    Constant(i128),
    /// The value `undefined`, with the type of whatever receives it or is compared with it.
    Undefined,
    /// The value at a place, which may be undefined.
    Read(Place),
    /// Boolean negation.
    Not(Box<Expr>),
    /// Two or more booleans, evaluated until one is false.
    And(Vec<Expr>),
    /// Two or more booleans, evaluated until one is true. `a -> b` is `!a | b`.
    Or(Vec<Expr>),
    /// Exact integer arithmetic. `-x` is `0 - x`, and `~x` is `-1 - x`.
    Arithmetic(Operator, Box<Expr>, Box<Expr>),
    /// A comparison of compatible values. Only integers are ordered.
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// `condition ? first : second`. Both arms convert to the expression's type.
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    /// Whether a boolean holds for every value of a quantifier.
    Forall(Box<Quantifier>, Box<Expr>),
    /// Whether a boolean holds for some value of a quantifier.
    Exists(Box<Quantifier>, Box<Expr>),
    /// A function's result.
    Call(Call),
    /// Whether a place of simple type is undefined.
    IsUndefined(Place),
    /// Whether a value belongs to an enum, a scalarset or a union.
    IsMember(Box<Expr>, TypeId),
    /// How many of a multiset's elements pass a test.
    MultisetCount(Box<SlotTest>),
    /// A value that some statements work out first.
    Block(Box<Block>),
    /// A value that is a failure unless a condition holds.
    Checked(Box<Checked>),
    /// A copy of a simple value or of a variant, which is a failure if it is undefined.
    Defined(Box<Expr>),
    /// A copy of a value's bits, as the expression's type. The two types are identical, or are an
    /// integer and a set of flags, or are a multiset and an array of its slots, which are sorted.
    Cast(Box<Expr>),
    /// A copy of a value in the state before the step. Only a property of steps has it, and not within itself.
    Previous(Box<Expr>),
}

/// Code that is part of an expression.
#[derive(Clone, Debug)]
pub struct Block {
    /// It holds no `return`, and its statements assign only to its own variables.
    pub body: Body,
    /// What is evaluated after that.
    pub value: Expr,
}

/// A value with a precondition.
#[derive(Clone, Debug)]
pub struct Checked {
    /// What is evaluated first.
    pub condition: Expr,
    /// What is evaluated if that holds.
    pub value: Expr,
    /// The kind of failure if it does not.
    pub kind: FailureKind,
    /// What has then gone wrong, as a sentence with no full stop.
    pub message: String,
}

/// An operator on integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
}

impl Operator {
    /// The exact result, or `None` on a zero divisor and past 128 bits.
    pub fn apply(self, left: i128, right: i128) -> Option<i128> {
        let shift_left = |count: i128| match count {
            64.. => Some(0),
            0.. => left.checked_mul(1 << count),
            -63.. => Some(left >> -count),
            _ => Some(left >> 127),
        };
        match self {
            Operator::Add => left.checked_add(right),
            Operator::Subtract => left.checked_sub(right),
            Operator::Multiply => left.checked_mul(right),
            Operator::Divide => left.checked_div(right),
            Operator::Remainder => (right != 0).then(|| left.wrapping_rem(right)),
            Operator::ShiftLeft => shift_left(right),
            Operator::ShiftRight => shift_left(right.saturating_neg()),
            Operator::BitAnd => Some(left & right),
            Operator::BitOr => Some(left | right),
            Operator::BitXor => Some(left ^ right),
        }
    }
}

/// A relation between two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    /// The same relation with its operands exchanged.
    #[must_use]
    pub fn mirrored(self) -> Comparison {
        match self {
            Comparison::Less => Comparison::Greater,
            Comparison::LessOrEqual => Comparison::GreaterOrEqual,
            Comparison::Greater => Comparison::Less,
            Comparison::GreaterOrEqual => Comparison::LessOrEqual,
            symmetric => symmetric,
        }
    }

    /// Whether it holds between two integers.
    pub fn holds(self, left: i128, right: i128) -> bool {
        match self {
            Comparison::Equal => left == right,
            Comparison::NotEqual => left != right,
            Comparison::Less => left < right,
            Comparison::LessOrEqual => left <= right,
            Comparison::Greater => left > right,
            Comparison::GreaterOrEqual => left >= right,
        }
    }
}

/// A variable, or a part of one.
#[derive(Clone, Debug)]
pub struct Place {
    /// Where it starts.
    pub root: Root,
    /// The way from there.
    pub path: Vec<Selector>,
    /// The type at the end of the way.
    pub ty: TypeId,
    /// Its source.
    pub span: Span,
}

/// What a [`Place`] is part of.
#[derive(Clone, Debug)]
pub enum Root {
    /// A state variable.
    Variable(VariableId),
    /// Any local name.
    Local(LocalId),
    /// A computed record or array, as in `f(x).field`. It is only read.
    Value(Box<Expr>),
}

/// One step into a record, an array or a multiset.
#[derive(Clone, Debug)]
pub enum Selector {
    /// The field at this position.
    Field(usize),
    /// An array's element.
    Index(Expr),
    /// The element in a multiset's slot, which an integer numbers.
    Slot(Expr),
}

/// A name and the values that it takes in turn.
#[derive(Clone, Debug)]
pub struct Quantifier {
    /// The name.
    pub local: LocalId,
    /// The bounds of `i := a to b by c`, or `None` for every value of the name's type.
    pub steps: Option<Steps>,
}

/// The integers of a counting loop.
#[derive(Clone, Debug)]
pub struct Steps {
    /// The first value.
    pub from: Expr,
    /// The inclusive bound.
    pub to: Expr,
    /// The increment.
    pub by: Expr,
}

/// A test of each occupied slot of a multiset.
#[derive(Clone, Debug)]
pub struct SlotTest {
    /// The name of the slot.
    pub slot: LocalId,
    /// The multiset.
    pub multiset: Place,
    /// The test.
    pub test: Expr,
}

/// A call of a routine.
#[derive(Clone, Debug)]
pub struct Call {
    /// The routine.
    pub routine: RoutineId,
    /// One argument for each parameter.
    pub arguments: Vec<Expr>,
}

/// A name for a place, if `value` is an [`ExprKind::Read`], or else for a value.
#[derive(Clone, Debug)]
pub struct Alias {
    /// The name, whose type is that of `value`.
    pub local: LocalId,
    /// What it names, evaluated once on entry.
    pub value: Expr,
}

/// The code of a routine or a rule.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// Its variables, which start undefined.
    pub variables: Vec<LocalId>,
    /// Its statements.
    pub statements: Vec<Statement>,
}

/// A statement.
#[derive(Clone, Debug)]
pub struct Statement {
    /// What it does.
    pub kind: StatementKind,
    /// Its source.
    pub span: Span,
}

/// The kinds of statement.
#[derive(Clone, Debug)]
pub enum StatementKind {
    /// Evaluates the value, then the place, and stores.
    Assign(Place, Expr),
    /// Gives each leaf its lowest value, and empties multisets.
    Clear(Place),
    /// Makes each leaf undefined, and empties multisets.
    Undefine(Place),
    /// Runs the first arm whose condition holds, or else the last block.
    If(Vec<(Expr, Vec<Statement>)>, Vec<Statement>),
    /// Runs the first arm with a label equal to the subject, or else the last block.
    Switch(Expr, Vec<(Vec<Expr>, Vec<Statement>)>, Vec<Statement>),
    /// Runs a block for each value of a quantifier.
    For(Quantifier, Vec<Statement>),
    /// Runs a block while a condition holds.
    While(Expr, Vec<Statement>),
    /// Binds names, in order, for a block.
    Alias(Vec<Alias>, Vec<Statement>),
    /// Calls a routine and drops any result.
    Call(Call),
    /// Leaves the routine or rule.
    Return(Option<Expr>),
    /// Fails, with a text, unless a condition holds.
    Assert(Expr, Option<String>),
    /// Fails with a text.
    Error(String),
    /// Abandons the rule instance unless a condition holds.
    Assume(Expr),
    /// Disables the instance unless a condition holds, which its guard repeats. It stands among the names around
    /// a rule or a property, before one whose value could fail.
    Filter(Expr),
    /// Meets a goal if a condition holds.
    Cover(Expr, PredicateId),
    /// Adds to the text that a trace shows with this step. It never fails.
    Put(Output),
    /// Adds to the label or the narration of a step of a process. It never fails.
    Note(Purpose, Output),
    /// Adds a value to a multiset, unless that is a set and has it.
    MultisetAdd(Expr, Place),
    /// The same, but with no room for the value it meets a bound and abandons the rule instance.
    MultisetSend(Expr, Place, PredicateId),
    /// Empties the slot that an integer numbers.
    MultisetRemove(Expr, Place),
    /// Empties each slot that passes a test, one by one.
    MultisetRemoveWhere(SlotTest),
}

/// A piece of text.
#[derive(Clone, Debug)]
pub enum Output {
    /// These characters.
    Text(String),
    /// A value as the model would write it.
    Value(Expr),
}
