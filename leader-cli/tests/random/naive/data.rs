//! Evaluates variants, options, sets and sequences.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::machine::{Machine, convert};
use super::{Failure, Run, Stop};
use crate::syntax::{Arm, Clause, DataExpr, Declared, Expr, Fold, Pattern, Shape, Source, Value};

impl Machine<'_> {
    pub fn evaluate_data(&mut self, expr: &DataExpr) -> Run<Value> {
        Ok(match expr {
            DataExpr::Construct(ty, ordinal, fields) => {
                let fields = self.all(fields)?;
                match ty.shape {
                    Shape::Record(_) => convert(Value::Parts(Rc::new(fields)), ty)?,
                    Shape::Variants(_) => convert(Value::Variant(*ordinal, fields), ty)?,
                    _ => Value::Variant(*ordinal, fields),
                }
            }
            DataExpr::List(ty, items) => collection(ty, self.all(items)?),
            DataExpr::Gather(fold, clauses, value) => {
                let mut values = Vec::new();
                self.gather(*fold, clauses, value, &mut values)?;
                folded(*fold, values)?
            }
            DataExpr::Is(subject, pattern) => {
                let subject = self.defined(subject)?;
                Value::Boolean(self.fits(&subject, pattern))
            }
            DataExpr::Match(subject, arms) => {
                self.arm(subject, arms).and_then(|value| self.evaluate(value))?
            }
            DataExpr::Infix(left, operator, right) => {
                infix(self.defined(left)?, operator, self.defined(right)?)
            }
            DataExpr::Method(receiver, ty, name, arguments) => match (self.defined(receiver)?, *name) {
                (Value::Variant(1, mut value), "unwrap" | "unwrap_or") => value.remove(0),
                (Value::Variant(..), "unwrap_or") => self.defined(&arguments[0])?,
                (Value::Variant(..), "unwrap") => return Err(Failure::Runtime.into()),
                (Value::Variant(ordinal, _), _) => Value::Boolean((ordinal == 1) == (*name == "is_some")),
                (whole, _) => method(&members(&whole), ty, name, &self.all(arguments)?)?,
            },
        })
    }

    pub fn all(&mut self, exprs: &[Expr]) -> Run<Vec<Value>> {
        exprs.iter().map(|expr| self.defined(expr)).collect()
    }

    /// The values that a clause tries, and whether the language says in which order.
    pub fn candidates(&mut self, clause: &Clause) -> Run<(Vec<Value>, bool)> {
        let whole = match &clause.source {
            Source::Collection(source) => self.defined(source)?,
            Source::Type(ty) => Value::Parts(Rc::new(ty.values().collect())),
        };
        if !clause.subsets {
            return Ok((members(&whole), matches!(whole, Value::Parts(_))));
        }
        let subsets = members(&whole).into_iter().fold(vec![BTreeSet::new()], |without, member| {
            let with = without.iter().map(|set| set | &BTreeSet::from([member.clone()]));
            with.chain(without.clone()).collect()
        });
        Ok((subsets.into_iter().map(Value::Set).collect(), false))
    }

    /// Binds a clause's name, and says whether its filter lets the value through.
    pub fn admits(&mut self, clause: &Clause, value: Value) -> Run<bool> {
        self.bind_value(clause.name, value);
        clause.filter.as_ref().map_or(Ok(true), |filter| self.truth(filter))
    }

    fn gather(&mut self, fold: Fold, clauses: &[Clause], value: &Expr, values: &mut Vec<Value>) -> Run<()> {
        let Some((clause, inner)) = clauses.split_first() else {
            return self.defined(value).map(|value| values.push(value));
        };
        let (candidates, is_ordered) = self.candidates(clause)?;
        for candidate in candidates {
            let is_decided = matches!(fold, Fold::Forall | Fold::Exists)
                && values.contains(&Value::Boolean(fold == Fold::Exists));
            let turn = self.scoped(|machine| match machine.admits(clause, candidate)? {
                true => machine.gather(fold, inner, value, values),
                false => Ok(()),
            });
            // Which members are tried before the answer is known is open, unless they have an order.
            match turn {
                Err(Stop::Failed(_)) if is_decided || !is_ordered => return Err(Failure::Unspecified.into()),
                turn => turn?,
            }
        }
        Ok(())
    }

    /// Whether a value has a pattern's form. This binds the pattern's names.
    fn fits(&mut self, value: &Value, pattern: &Pattern) -> bool {
        match (pattern, value) {
            (Pattern::Any, _) => true,
            (Pattern::Bind(name), _) => {
                self.bind_value(*name, value.clone());
                true
            }
            (Pattern::Literal(literal), _) => literal == value,
            (Pattern::Construct(_, ordinal, _), Value::Variant(other, _)) if ordinal != other => false,
            (Pattern::Construct(_, _, fields), _) => {
                members(value).iter().zip(fields).all(|(value, pattern)| self.fits(value, pattern))
            }
        }
    }

    pub fn arm<'a, T>(&mut self, subject: &Expr, arms: &'a [Arm<T>]) -> Run<&'a T> {
        let subject = self.defined(subject)?;
        for Arm { pattern, filter, then } in arms {
            if self.fits(&subject, pattern) && filter.as_ref().map_or(Ok(true), |test| self.truth(test))? {
                return Ok(then);
            }
        }
        panic!("a match is exhaustive")
    }
}

/// The members of a collection, or the fields of a record or a variant.
pub fn members(whole: &Value) -> Vec<Value> {
    match whole {
        Value::Parts(parts) => parts.to_vec(),
        Value::Variant(_, fields) => fields.clone(),
        Value::Set(members) => members.iter().cloned().collect(),
        Value::Slots(slots) => slots.iter().flatten().cloned().collect(),
        other => panic!("{other:?} has no members"),
    }
}

pub fn collection(ty: &Declared, members: Vec<Value>) -> Value {
    match ty.shape {
        Shape::Set(..) => Value::Set(members.into_iter().collect()),
        Shape::Multiset(..) => Value::Slots(members.into_iter().map(Some).collect()),
        _ => Value::Parts(Rc::new(members)),
    }
}

pub fn integer(value: &Value) -> i128 {
    if let Value::Integer(integer) = value { *integer } else { panic!("{value:?} is no integer") }
}

/// How far an index is from the start of a sequence.
pub fn position(ty: &Declared, index: &Value) -> Option<usize> {
    let Shape::Sequence { first, .. } = ty.shape else { panic!("{ty} is no sequence") };
    usize::try_from(integer(index) - first).ok()
}

pub fn length(value: &Value) -> Run<usize> {
    Ok(usize::try_from(integer(value)).or(Err(Failure::Range))?)
}

fn folded(fold: Fold, values: Vec<Value>) -> Run<Value> {
    Ok(match fold {
        Fold::Forall => Value::Boolean(!values.contains(&Value::Boolean(false))),
        Fold::Exists => Value::Boolean(values.contains(&Value::Boolean(true))),
        Fold::Count => Value::Integer(values.len() as i128),
        Fold::Sum => Value::Integer(values.iter().map(integer).sum()),
        Fold::Min => values.into_iter().min().ok_or(Failure::Runtime)?,
        Fold::Max => values.into_iter().max().ok_or(Failure::Runtime)?,
        Fold::Set => Value::Set(values.into_iter().collect()),
        Fold::Sequence => Value::Parts(Rc::new(values)),
    })
}

fn infix(left: Value, operator: &str, right: Value) -> Value {
    match (&left, operator, &right) {
        (_, "in", _) => Value::Boolean(members(&right).contains(&left)),
        (Value::Set(a), "|", Value::Set(b)) => Value::Set(a | b),
        (Value::Set(a), "&", Value::Set(b)) => Value::Set(a & b),
        (Value::Set(a), "-", Value::Set(b)) => Value::Set(a - b),
        (Value::Set(a), "<=", Value::Set(b)) | (Value::Set(b), ">=", Value::Set(a)) => {
            Value::Boolean(a.is_subset(b))
        }
        (Value::Set(a), "<", Value::Set(b)) | (Value::Set(b), ">", Value::Set(a)) => {
            Value::Boolean(a.is_subset(b) && a != b)
        }
        (Value::Parts(a), "+", Value::Parts(b)) => Value::Parts(Rc::new([&a[..], b].concat())),
        _ => panic!("there is no {left:?} {operator} {right:?}"),
    }
}

fn method(all: &[Value], ty: &Declared, name: &str, arguments: &[Value]) -> Run<Value> {
    let option =
        |value: Option<&Value>| Value::Variant(value.iter().len(), value.into_iter().cloned().collect());
    Ok(match (name, arguments) {
        ("len", []) => Value::Integer(all.len() as i128),
        ("is_empty", []) => Value::Boolean(all.is_empty()),
        ("is_full", []) => Value::Boolean(all.len() == ty.capacity()),
        ("contains", [member]) => Value::Boolean(all.contains(member)),
        ("is_subset", [whole]) => Value::Boolean(all.iter().all(|member| members(whole).contains(member))),
        ("starts_with", [prefix]) => Value::Boolean(all.starts_with(&members(prefix))),
        ("first", []) => option(all.first()),
        ("last", []) => option(all.last()),
        ("get", [index]) => option(position(ty, index).and_then(|at| all.get(at))),
        ("take", [count]) => collection(ty, all.iter().take(length(count)?).cloned().collect()),
        ("skip", [count]) => collection(ty, all.iter().skip(length(count)?).cloned().collect()),
        _ => panic!("there is no method {name}"),
    })
}
