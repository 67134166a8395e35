//! Random models and their text. Every value is 0, 1 or 2, so only an assertion can fail.

use std::fmt::{Display, Formatter, Result};

/// The model's one variable.
pub const SHARED: &str = "g";

/// The model's ports, of which the last is an array.
pub const PORTS: [&str; 3] = ["a", "b", "row"];

/// Every definition has the ports `p` and `q`, the values `x` and `y`, and a variable `z`.
pub struct Model {
    pub definitions: Vec<Vec<Term>>,
    pub system: Vec<Term>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Expr {
    Number(u8),
    Name(&'static str),
    Sum(Box<Expr>, Box<Expr>),
}

/// Whether two values are equal, or else whether the first is less.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Test(pub bool, pub Expr, pub Expr);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Port(pub &'static str, pub Option<Expr>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Term {
    Out(Port, Expr),
    /// It binds a name or filters by a value.
    In(Port, std::result::Result<&'static str, Expr>, Option<Test>),
    Action(Expr),
    Assign(&'static str, Expr),
    Await(Test),
    /// It fails if both tests hold. The number picks one of the forms in which that can be written.
    FailIf(u8, [Test; 2]),
    If(Test, Vec<Term>, Vec<Term>),
    While(Test, Vec<Term>),
    /// Its counter goes from 0 to 1.
    For(&'static str, Vec<Term>),
    Select(Option<&'static str>, Vec<Vec<Term>>),
    /// Its index goes from a least value to 2.
    Parallel(Option<(&'static str, u8)>, Vec<Vec<Term>>),
    Restrict(&'static str, Vec<Term>),
    Call(usize, [Port; 2], [Expr; 2]),
    Return,
    Stop,
}

impl Display for Model {
    fn fmt(&self, f: &mut Formatter) -> Result {
        writeln!(f, "type V: 0 .. 2; W: port(V); var g: V; a, b: W; row: array [V] of W;")?;
        writeln!(f, "startstate g := 0 end;")?;
        writeln!(f, "procedure Refuse(bad: boolean); begin assert !bad end;")?;
        writeln!(f, "function Refuses(bad: boolean): boolean; begin Refuse(bad); return true end;")?;
        for (number, body) in self.definitions.iter().enumerate() {
            writeln!(f, "process P{number}(p, q: W; x, y: V); var z: V; begin\n  {}\nend;", block(body))?;
        }
        writeln!(f, "system {} end;", block(&self.system))
    }
}

fn block(terms: &[Term]) -> String {
    terms.iter().map(|term| format!("{term}; ")).collect()
}

fn blocks(branches: &[Vec<Term>], separator: &str) -> String {
    branches.iter().map(|branch| block(branch)).collect::<Vec<_>>().join(separator)
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Term::Out(port, value) => write!(f, "out({port}, {value})"),
            Term::In(port, pattern, test) => {
                let pattern = pattern.as_ref().map_or_else(Expr::to_string, |name| format!("var {name}"));
                write!(f, "in({port}, {pattern})")?;
                test.iter().try_for_each(|test| write!(f, " where {test}"))
            }
            Term::Action(value) => write!(f, "action show({value})"),
            Term::Assign(name, value) => write!(f, "{name} := {value}"),
            Term::Await(test) => write!(f, "await {test}"),
            Term::FailIf(form, [first, second]) => match (form, format!("({first} & {second})")) {
                (0, bad) => write!(f, "assert !{bad}"),
                (1, bad) => write!(f, "if {bad} then error \"bad\" end"),
                (2, bad) => write!(f, "switch {bad} case true: error \"bad\" end"),
                (3, bad) => write!(f, "Refuse({bad})"),
                (4, bad) => write!(f, "await Refuses({bad})"),
                (_, bad) => write!(f, "put g; assert !{bad}"),
            },
            Term::If(test, first, second) => {
                write!(f, "if {test} then {}else {}end", block(first), block(second))
            }
            Term::While(test, body) => write!(f, "while {test} do {}end", block(body)),
            Term::For(name, body) => write!(f, "for {name} := 0 to 1 do {}end", block(body)),
            Term::Select(index, branches) => {
                let index = index.map(|name| format!("{name}: V do ")).unwrap_or_default();
                write!(f, "select {index}{}end", blocks(branches, "or "))
            }
            Term::Parallel(index, branches) => {
                let index =
                    index.map(|(name, least)| format!("{name}: {least} .. 2 do ")).unwrap_or_default();
                write!(f, "parallel {index}{}end", blocks(branches, "and "))
            }
            Term::Restrict(port, body) => write!(f, "restrict {port} do {}end", block(body)),
            Term::Call(number, [p, q], [x, y]) => write!(f, "P{number}({p}, {q}, {x}, {y})"),
            Term::Return => write!(f, "return"),
            Term::Stop => write!(f, "stop"),
        }
    }
}

impl Display for Port {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{}", self.0)?;
        self.1.iter().try_for_each(|index| write!(f, "[{index}]"))
    }
}

impl Display for Test {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{} {} {}", self.1, if self.0 { "=" } else { "<" }, self.2)
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Expr::Number(value) => write!(f, "{value}"),
            Expr::Name(name) => write!(f, "{name}"),
            Expr::Sum(left, right) => write!(f, "({left} + {right}) % 3"),
        }
    }
}
