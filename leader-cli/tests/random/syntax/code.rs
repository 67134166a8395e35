//! Places, expressions and statements.

use super::{DataExpr, DataStatement, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name(pub usize);

#[derive(Clone)]
pub struct Variable {
    pub name: Name,
    pub ty: Type,
}

#[derive(Clone)]
pub struct Place {
    pub root: Name,
    pub path: Vec<Selector>,
    pub ty: Type,
}

impl Place {
    pub fn of(variable: &Variable) -> Place {
        Place { root: variable.name, path: Vec::new(), ty: variable.ty.clone() }
    }

    pub fn select(&self, selector: Selector, ty: &Type) -> Place {
        let path = self.path.iter().cloned().chain([selector]).collect();
        Place { root: self.root, path, ty: ty.clone() }
    }

    pub fn read(&self) -> Expr {
        Expr::Read(self.clone())
    }
}

#[derive(Clone)]
pub enum Selector {
    Field(usize),
    /// An index, with the array's index type.
    Index(Expr, Type),
    /// An index, with the sequence's type.
    Position(Expr, Type),
    Slot(Name),
}

#[derive(Clone)]
pub enum Expr {
    Literal(Value),
    Read(Place),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Complement(Box<Expr>),
    Logic(Connective, Box<[Expr; 2]>),
    Arithmetic(Operator, Box<[Expr; 2]>),
    Order(Relation, Box<[Expr; 2]>),
    /// `=` if `equal`, else `!=`, at a type that at least one side has.
    Equality {
        equal: bool,
        ty: Type,
        sides: Box<[Expr; 2]>,
    },
    Conditional(Box<[Expr; 3]>),
    /// `forall` if `all`, else `exists`.
    Quantified {
        all: bool,
        over: Box<Quantifier>,
        test: Box<Expr>,
    },
    Call(Call),
    IsUndefined(Place),
    IsMember(Box<Expr>, Type),
    Count(Box<SlotTest>),
    Data(Box<DataExpr>),
}

impl Expr {
    pub fn integer(value: i128) -> Expr {
        Expr::Literal(Value::Integer(value))
    }

    pub fn negated(self) -> Expr {
        Expr::Not(Box::new(self))
    }

    pub fn join(self, connective: Connective, right: Expr) -> Expr {
        Expr::Logic(connective, Box::new([self, right]))
    }

    pub fn apply(self, operator: Operator, right: Expr) -> Expr {
        Expr::Arithmetic(operator, Box::new([self, right]))
    }

    pub fn order(self, relation: Relation, right: Expr) -> Expr {
        Expr::Order(relation, Box::new([self, right]))
    }

    pub fn select(self, then: Expr, otherwise: Expr) -> Expr {
        Expr::Conditional(Box::new([self, then, otherwise]))
    }
}

#[derive(Clone, Copy)]
pub enum Connective {
    And,
    Or,
    Implies,
}

#[derive(Clone, Copy)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy)]
pub enum Relation {
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone)]
pub struct Quantifier {
    pub variable: Variable,
    /// From, to and by; without them, every value of the variable's type.
    pub steps: Option<[Expr; 3]>,
}

#[derive(Clone)]
pub struct SlotTest {
    pub slot: Name,
    pub multiset: Place,
    pub test: Expr,
}

#[derive(Clone)]
pub struct Call {
    pub routine: Name,
    pub arguments: Vec<Expr>,
}

pub type Block = Vec<Statement>;

#[derive(Clone)]
pub enum Statement {
    Assign(Place, Expr),
    Clear(Place),
    Undefine(Place),
    If(Vec<(Expr, Block)>, Block),
    Switch(Expr, Vec<(Vec<Expr>, Block)>, Block),
    For(Quantifier, Block),
    While(Expr, Block),
    Alias(Name, Expr, Block),
    Call(Call),
    Return(Option<Expr>),
    Assert(Expr, Name),
    Error(Name),
    Assume(Expr),
    Put(Expr),
    Add(Expr, Place),
    Remove(Name, Place),
    RemoveWhere(SlotTest),
    Data(DataStatement),
}
