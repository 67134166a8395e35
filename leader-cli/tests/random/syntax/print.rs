//! Writes a model as Murphi, with brackets around every operation.

use std::fmt::{Display, Formatter, Result};

use super::*;

pub fn list<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

pub fn indented(block: &Block) -> String {
    let lines =
        |statement: &Statement| list(format!("{statement};").lines().map(|line| format!("  {line}\n")), "");
    block.iter().map(lines).collect()
}

/// Writes a declaration inside its binders.
fn bound(f: &mut Formatter, binders: &[Binder], declaration: std::fmt::Arguments) -> Result {
    for binder in binders {
        match binder {
            Binder::Ruleset(quantifier) => writeln!(f, "ruleset {quantifier} do")?,
            Binder::Members(clause) => writeln!(f, "ruleset {clause} do")?,
            Binder::Choose(slot, multiset) => writeln!(f, "choose {slot}: {multiset} do")?,
            Binder::Alias(name, value) => writeln!(f, "alias {name}: {value} do")?,
        }
    }
    writeln!(f, "{declaration};{}\n", " end;".repeat(binders.len()))
}

impl Display for Model {
    fn fmt(&self, f: &mut Formatter) -> Result {
        writeln!(f, "-- Check with --deadlock {}", self.deadlock)?;
        self.types.iter().try_for_each(|ty| declare(f, ty))?;
        self.variables.iter().try_for_each(|variable| writeln!(f, "var {variable};"))?;
        self.routines.iter().try_for_each(|routine| writeln!(f, "\n{routine};\n"))?;
        for Rule { name, binders, body, .. } in &self.starts {
            bound(f, binders, format_args!("startstate \"{name}\"\n{body}"))?;
        }
        for Rule { name, binders, priority, guard, body } in &self.rules {
            let priority = if *priority == 0 { String::new() } else { format!("{priority} ") };
            let guard = list(guard.iter().map(|guard| format!(" {guard} ==>")), "");
            bound(f, binders, format_args!("rule {priority}\"{name}\"{guard}\n{body}"))?;
        }
        self.properties.iter().try_for_each(|Property { role, name, binders, test }| {
            let keyword = match role {
                Role::Invariant => "invariant",
                Role::Assume => "assume",
                Role::Cover => "cover",
                Role::Final => "final",
            };
            bound(f, binders, format_args!("{keyword} \"{name}\" {test}"))
        })
    }
}

fn declare(f: &mut Formatter, ty: &Declared) -> Result {
    let definition = match &ty.shape {
        Shape::Boolean | Shape::Integer => return Ok(()),
        Shape::Range(low, high) => format!("{low} .. {high}"),
        Shape::Enum(_) => format!("enum {{ {} }}", list(ty.values(), ", ")),
        Shape::Scalarset(size) => format!("scalarset({size})"),
        Shape::Union(members) => format!("union {{ {} }}", list(members, ", ")),
        Shape::Record(fields) => {
            let fields = fields.iter().enumerate().map(|(position, field)| format!("f{position}: {field};"));
            format!("record {} end", list(fields, " "))
        }
        Shape::Array(index, element) => format!("array [{index}] of {element}"),
        Shape::Multiset(capacity, element) => format!("multiset [{capacity}] of {element}"),
        Shape::Variants(variants) => {
            let variants = variants.iter().enumerate().map(|(ordinal, fields)| ty.variant(ordinal, fields));
            format!("enum {{ {} }}", list(variants, ", "))
        }
        Shape::Option(value) => format!("option of {value}"),
        Shape::Set(None, member) => format!("set of {member}"),
        Shape::Set(Some(capacity), member) => format!("set [{capacity}] of {member}"),
        Shape::Sequence { first: 0, capacity, member } => format!("sequence [{capacity}] of {member}"),
        Shape::Sequence { first, capacity, member } => {
            format!("sequence [{first} .. {}] of {member}", first + *capacity as i128 - 1)
        }
    };
    writeln!(f, "type {ty}: {definition};")
}

impl Display for Deadlock {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_str(match self {
            Deadlock::Off => "off",
            Deadlock::Stuck => "stuck",
            Deadlock::Stuttering => "stuttering",
        })
    }
}

impl Display for Routine {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let Signature { name, parameters, result } = &self.signature;
        let parameter = |it: &Parameter| format!("{}{}", if it.is_var { "var " } else { "" }, it.variable);
        let parameters = list(parameters.iter().map(parameter), "; ");
        match result {
            Some(result) => write!(f, "function {name}({parameters}): {result};\n{}", self.body),
            None => write!(f, "procedure {name}({parameters});\n{}", self.body),
        }
    }
}

impl Display for Body {
    fn fmt(&self, f: &mut Formatter) -> Result {
        self.locals.iter().try_for_each(|local| writeln!(f, "var {local};"))?;
        write!(f, "begin\n{}end", indented(&self.statements))
    }
}

impl Display for Statement {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Statement::Assign(place, value) => write!(f, "{place} := {value}"),
            Statement::Clear(place) => write!(f, "clear {place}"),
            Statement::Undefine(place) => write!(f, "undefine {place}"),
            Statement::If(arms, otherwise) => {
                let arms = arms.iter().map(|(test, block)| format!("if {test} then\n{}", indented(block)));
                write!(f, "{}else\n{}end", list(arms, "els"), indented(otherwise))
            }
            Statement::Switch(subject, arms, otherwise) => {
                writeln!(f, "switch {subject}")?;
                for (labels, block) in arms {
                    write!(f, "case {}:\n{}", list(labels, ", "), indented(block))?;
                }
                write!(f, "else\n{}end", indented(otherwise))
            }
            Statement::For(quantifier, block) => write!(f, "for {quantifier} do\n{}end", indented(block)),
            Statement::While(test, block) => write!(f, "while {test} do\n{}end", indented(block)),
            Statement::Alias(name, value, block) => {
                write!(f, "alias {name}: {value} do\n{}end", indented(block))
            }
            Statement::Call(call) => write!(f, "{call}"),
            Statement::Return(value) => write!(f, "return {}", list(value, "")),
            Statement::Assert(test, name) => write!(f, "assert {test} \"{name}\""),
            Statement::Error(name) => write!(f, "error \"{name}\""),
            Statement::Assume(test) => write!(f, "assume {test}"),
            Statement::Put(value) => write!(f, "put {value}"),
            Statement::Add(item, multiset) => write!(f, "MultisetAdd({item}, {multiset})"),
            Statement::Remove(slot, multiset) => write!(f, "MultisetRemove({slot}, {multiset})"),
            Statement::RemoveWhere(test) => write!(f, "MultisetRemovePred({test})"),
            Statement::Data(statement) => write!(f, "{statement}"),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let mut infix = |symbol, [left, right]: &[Expr; 2]| write!(f, "({left} {symbol} {right})");
        match self {
            Expr::Logic(connective, sides) => infix(["&", "|", "->"][*connective as usize], sides),
            Expr::Arithmetic(operator, sides) => {
                infix(["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"][*operator as usize], sides)
            }
            Expr::Order(relation, sides) => infix(["<", "<=", ">", ">="][*relation as usize], sides),
            Expr::Equality { equal, sides, .. } => infix(if *equal { "=" } else { "!=" }, sides),
            Expr::Literal(value) => write!(f, "{value}"),
            Expr::Read(place) => write!(f, "{place}"),
            Expr::Not(operand) => write!(f, "(!{operand})"),
            Expr::Negate(operand) => write!(f, "(-{operand})"),
            Expr::Complement(operand) => write!(f, "(~{operand})"),
            Expr::Conditional(parts) => write!(f, "({} ? {} : {})", parts[0], parts[1], parts[2]),
            Expr::Quantified { all, over, test } => {
                write!(f, "({} {over} do {test} end)", if *all { "forall" } else { "exists" })
            }
            Expr::Call(call) => write!(f, "{call}"),
            Expr::IsUndefined(place) => write!(f, "isundefined({place})"),
            Expr::IsMember(value, ty) => write!(f, "ismember({value}, {ty})"),
            Expr::Count(test) => write!(f, "MultisetCount({test})"),
            Expr::Data(expr) => write!(f, "{expr}"),
        }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{}", self.root)?;
        self.path.iter().try_for_each(|selector| match selector {
            Selector::Field(position) => write!(f, ".f{position}"),
            Selector::Index(index, _) | Selector::Position(index, _) => write!(f, "[{index}]"),
            Selector::Slot(slot) => write!(f, "[{slot}]"),
        })
    }
}

impl Display for Quantifier {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match &self.steps {
            Some([from, to, by]) => write!(f, "{} := {from} to {to} by {by}", self.variable.name),
            None => write!(f, "{}", self.variable),
        }
    }
}

impl Display for SlotTest {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{}: {}, {}", self.slot, self.multiset, self.test)
    }
}

impl Display for Call {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{}({})", self.routine, list(&self.arguments, ", "))
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Value::Undefined => write!(f, "undefined"),
            Value::Boolean(truth) => write!(f, "{truth}"),
            Value::Integer(negative @ ..0) => write!(f, "({negative})"),
            Value::Integer(integer) => write!(f, "{integer}"),
            Value::Member { of, ordinal } => write!(f, "e{of}_{ordinal}"),
            _ => panic!("Murphi has no literal for {self:?}"),
        }
    }
}

impl Display for Declared {
    fn fmt(&self, f: &mut Formatter) -> Result {
        if self.shape == Shape::Boolean { write!(f, "boolean") } else { write!(f, "T{}", self.id) }
    }
}

impl Display for Variable {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{}: {}", self.name, self.ty)
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "n{}", self.0)
    }
}
