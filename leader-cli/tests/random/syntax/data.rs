//! Variants, options, sets and sequences, and how they are written.

use std::fmt::{Display, Formatter, Result};

use super::print::{indented, list};
use super::{Block, Declared, Expr, Name, Place, Shape, Type, Value, Variable};

#[derive(Clone)]
pub enum DataExpr {
    /// A record, or the variant of this ordinal. `Some` is an option's second.
    Construct(Type, usize, Vec<Expr>),
    List(Type, Vec<Expr>),
    Gather(Fold, Vec<Clause>, Expr),
    Is(Expr, Pattern),
    Match(Expr, Vec<Arm<Expr>>),
    Infix(Expr, &'static str, Expr),
    /// With the receiver's type.
    Method(Expr, Type, &'static str, Vec<Expr>),
}

impl From<DataExpr> for Expr {
    fn from(data: DataExpr) -> Expr {
        Expr::Data(Box::new(data))
    }
}

#[derive(Clone)]
pub enum DataStatement {
    /// With the statements that use the name.
    Let(Variable, Expr, Block),
    Change(Place, &'static str, Vec<Expr>),
    For(Clause, Block),
    Match(Expr, Vec<Arm<Block>>),
    Bound(Expr),
}

/// What becomes of the values that some clauses give.
#[derive(Clone, Copy, PartialEq)]
pub enum Fold {
    Forall,
    Exists,
    Count,
    Sum,
    Min,
    Max,
    Set,
    Sequence,
}

/// `name in source`, or `name subset source`.
#[derive(Clone)]
pub struct Clause {
    pub name: Name,
    pub subsets: bool,
    pub source: Source,
    pub filter: Option<Expr>,
}

#[derive(Clone)]
pub enum Source {
    Collection(Expr),
    Type(Type),
}

#[derive(Clone)]
pub struct Arm<T> {
    pub pattern: Pattern,
    pub filter: Option<Expr>,
    pub then: T,
}

#[derive(Clone)]
pub enum Pattern {
    Any,
    Bind(Name),
    Literal(Value),
    Construct(Type, usize, Vec<Pattern>),
}

impl Declared {
    /// The fields of each variant. A record has one, and other types have none.
    pub fn variants(&self) -> Vec<Vec<Type>> {
        match &self.shape {
            Shape::Record(fields) => vec![fields.clone()],
            Shape::Variants(variants) => variants.clone(),
            Shape::Option(value) => vec![Vec::new(), vec![value.clone()]],
            _ => Vec::new(),
        }
    }

    /// The type of a collection's members.
    pub fn member(&self) -> Option<&Type> {
        match &self.shape {
            Shape::Set(_, member) | Shape::Sequence { member, .. } | Shape::Multiset(_, member) => {
                Some(member)
            }
            _ => None,
        }
    }

    /// The most members that a collection holds.
    pub fn capacity(&self) -> usize {
        match &self.shape {
            Shape::Set(None, member) => member.values().count(),
            &(Shape::Set(Some(capacity), _)
            | Shape::Sequence { capacity, .. }
            | Shape::Multiset(capacity, _)) => capacity,
            other => panic!("{other:?} is no collection"),
        }
    }

    /// A variant's declaration, literal or pattern. Those of odd ordinals name their fields.
    pub fn variant(&self, ordinal: usize, fields: &[impl Display]) -> String {
        let (name, has_names) = match self.shape {
            Shape::Record(_) => (self.to_string(), true),
            Shape::Option(_) => (["None", "Some"][ordinal].to_owned(), false),
            _ => (format!("V{}_{ordinal}", self.id), ordinal % 2 == 1),
        };
        let prefix =
            if matches!(self.shape, Shape::Record(_)) { "f".to_owned() } else { format!("v{ordinal}_") };
        let named = fields.iter().enumerate().map(|(position, field)| format!("{prefix}{position}: {field}"));
        match fields {
            [] => name,
            _ if has_names => format!("{name} {{ {} }}", list(named, ", ")),
            _ => format!("{name}({})", list(fields, ", ")),
        }
    }
}

impl Display for DataExpr {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            DataExpr::Construct(ty, ordinal, fields) => f.write_str(&ty.variant(*ordinal, fields)),
            DataExpr::List(ty, items) => match ty.shape {
                Shape::Sequence { .. } => write!(f, "[{}]", list(items, ", ")),
                _ => write!(f, "{{{}}}", list(items, ", ")),
            },
            DataExpr::Gather(fold, clauses, value) => {
                let clauses = list(clauses, "; ");
                match fold {
                    Fold::Forall => write!(f, "(forall {clauses} do {value} end)"),
                    Fold::Exists => write!(f, "(exists {clauses} do {value} end)"),
                    Fold::Count => write!(f, "count({clauses})"),
                    Fold::Sum => write!(f, "sum({value} for {clauses})"),
                    Fold::Min => write!(f, "min({value} for {clauses})"),
                    Fold::Max => write!(f, "max({value} for {clauses})"),
                    Fold::Set => write!(f, "{{ {value} for {clauses} }}"),
                    Fold::Sequence => write!(f, "[{value} for {clauses}]"),
                }
            }
            DataExpr::Is(subject, pattern) => write!(f, "({subject} is {pattern})"),
            DataExpr::Match(subject, arms) => {
                let arms = arms.iter().map(|arm| format!("{} {}", arm.head(), arm.then));
                write!(f, "(match {subject} {} end)", list(arms, " "))
            }
            DataExpr::Infix(left, operator, right) => write!(f, "({left} {operator} {right})"),
            DataExpr::Method(receiver, _, name, arguments) => {
                write!(f, "{receiver}.{name}({})", list(arguments, ", "))
            }
        }
    }
}

impl Display for DataStatement {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            DataStatement::Let(variable, value, block) => {
                write!(
                    f,
                    "let {variable} := {value}{}",
                    list(block.iter().map(|next| format!(";\n{next}")), "")
                )
            }
            DataStatement::Change(place, name, arguments) => {
                write!(f, "{place}.{name}({})", list(arguments, ", "))
            }
            DataStatement::For(clause, block) => write!(f, "for {clause} do\n{}end", indented(block)),
            DataStatement::Match(subject, arms) => {
                let arms = arms.iter().map(|arm| format!("{}\n{}", arm.head(), indented(&arm.then)));
                write!(f, "match {subject}\n{}end", list(arms, ""))
            }
            DataStatement::Bound(test) => write!(f, "bound {test}"),
        }
    }
}

fn filter(test: &Option<Expr>) -> String {
    list(test.iter().map(|test| format!(" where {test}")), "")
}

impl<T> Arm<T> {
    fn head(&self) -> String {
        format!("case {}{}:", self.pattern, filter(&self.filter))
    }
}

impl Display for Clause {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let (word, filter) = (if self.subsets { "subset" } else { "in" }, filter(&self.filter));
        match &self.source {
            Source::Collection(source) => write!(f, "{} {word} {source}{filter}", self.name),
            Source::Type(ty) if self.subsets => write!(f, "{} subset {ty}{filter}", self.name),
            Source::Type(ty) => write!(f, "{}: {ty}{filter}", self.name),
        }
    }
}

impl Display for Pattern {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Pattern::Any => f.write_str("_"),
            Pattern::Bind(name) => write!(f, "{name}"),
            Pattern::Literal(Value::Integer(integer)) => write!(f, "{integer}"),
            Pattern::Literal(value) => write!(f, "{value}"),
            Pattern::Construct(ty, ordinal, fields) => f.write_str(&ty.variant(*ordinal, fields)),
        }
    }
}
