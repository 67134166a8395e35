//! Evaluates expressions.

use super::machine::{Machine, convert};
use super::{Failure, Run, Stop};
use crate::syntax::{Call, Connective, Expr, Name, Operator, Quantifier, Relation, Value};

impl Machine<'_> {
    /// An expression's value, which may be undefined.
    pub fn evaluate(&mut self, expr: &Expr) -> Run<Value> {
        Ok(match expr {
            Expr::Literal(value) => value.clone(),
            Expr::Read(place) => {
                let address = self.locate(place)?;
                self.load(&address)?.clone()
            }
            Expr::Not(operand) => Value::Boolean(!self.truth(operand)?),
            Expr::Negate(operand) => {
                Value::Integer(self.integer(operand)?.checked_neg().ok_or(Failure::Runtime)?)
            }
            Expr::Complement(operand) => Value::Integer(!self.integer(operand)?),
            Expr::Logic(connective, sides) => Value::Boolean(match connective {
                Connective::And => self.truth(&sides[0])? && self.truth(&sides[1])?,
                Connective::Or => self.truth(&sides[0])? || self.truth(&sides[1])?,
                Connective::Implies => !self.truth(&sides[0])? || self.truth(&sides[1])?,
            }),
            Expr::Arithmetic(operator, sides) => {
                let result = calculate(self.integer(&sides[0])?, *operator, self.integer(&sides[1])?);
                Value::Integer(result.ok_or(Failure::Runtime)?)
            }
            Expr::Order(relation, sides) => {
                Value::Boolean(relate(self.integer(&sides[0])?, *relation, self.integer(&sides[1])?))
            }
            Expr::Equality { equal, ty, sides } => {
                let operand = if ty.tolerates_undefined() { Self::evaluate } else { Self::defined };
                Value::Boolean((operand(self, &sides[0])? == operand(self, &sides[1])?) == *equal)
            }
            Expr::Conditional(parts) => {
                let arm = if self.truth(&parts[0])? { 1 } else { 2 };
                self.passed_on(&parts[arm])?
            }
            Expr::Quantified { all, over, test } => Value::Boolean(self.quantify(*all, over, test)?),
            Expr::Call(call) => self.call(call)?,
            Expr::IsUndefined(place) => Value::Boolean(self.evaluate(&place.read())? == Value::Undefined),
            Expr::IsMember(value, ty) => {
                let value = self.evaluate(value)?;
                Value::Boolean(ty.values().any(|member| member == value))
            }
            Expr::Data(expr) => self.evaluate_data(expr)?,
            Expr::Count(count) => {
                let multiset = self.locate(&count.multiset)?;
                let mut passed = 0;
                for slot in self.occupied(&multiset)? {
                    passed +=
                        i128::from(self.truth_for(count.slot, Value::Integer(slot as i128), &count.test)?);
                }
                Value::Integer(passed)
            }
        })
    }

    pub fn defined(&mut self, expr: &Expr) -> Run<Value> {
        match self.evaluate(expr)? {
            Value::Undefined => Err(Failure::Undefined.into()),
            value => Ok(value),
        }
    }

    /// A value that may be undefined only if its type allows that. Only a place can give another.
    pub fn passed_on(&mut self, expr: &Expr) -> Run<Value> {
        match expr {
            Expr::Read(place) if !place.ty.tolerates_undefined() => self.defined(expr),
            _ => self.evaluate(expr),
        }
    }

    pub fn truth(&mut self, expr: &Expr) -> Run<bool> {
        Ok(self.defined(expr)? == Value::Boolean(true))
    }

    pub fn truth_for(&mut self, name: Name, value: Value, test: &Expr) -> Run<bool> {
        self.scoped(|machine| {
            machine.bind_value(name, value);
            machine.truth(test)
        })
    }

    fn integer(&mut self, expr: &Expr) -> Run<i128> {
        match self.defined(expr)? {
            Value::Integer(integer) => Ok(integer),
            other => panic!("{other:?} is no integer"),
        }
    }

    /// The values that a quantifier takes.
    pub fn domain(&mut self, quantifier: &Quantifier) -> Run<Vec<Value>> {
        let Some([from, to, by]) = &quantifier.steps else {
            return Ok(quantifier.variable.ty.values().collect());
        };
        let (from, to, by) = (self.integer(from)?, self.integer(to)?, self.integer(by)?);
        if by == 0 {
            return Err(Failure::Runtime.into());
        }
        let within = |counter: &i128| if by > 0 { *counter <= to } else { *counter >= to };
        let counters = std::iter::successors(Some(from), |counter| counter.checked_add(by));
        Ok(counters.take_while(within).map(Value::Integer).collect())
    }

    fn quantify(&mut self, all: bool, over: &Quantifier, test: &Expr) -> Run<bool> {
        for value in self.domain(over)? {
            if self.truth_for(over.variable.name, value, test)? != all {
                return Ok(!all);
            }
        }
        Ok(all)
    }

    /// A function's result; a procedure's is undefined.
    pub fn call(&mut self, call: &Call) -> Run<Value> {
        let routine = self.model.routines.iter().find(|routine| routine.signature.name == call.routine);
        let routine = routine.expect("every routine is declared");
        let mut bindings = Vec::new();
        for (parameter, argument) in routine.signature.parameters.iter().zip(&call.arguments) {
            let address = match argument {
                Expr::Read(place) if place.ty == parameter.variable.ty => self.locate(place)?,
                _ => convert(self.evaluate(argument)?, &parameter.variable.ty).map(|it| self.allocate(it))?,
            };
            bindings.push((parameter.variable.name, address));
        }
        let ending = self.scoped(|machine| {
            bindings.into_iter().for_each(|(name, address)| machine.bind(name, address));
            machine.run_body(&routine.body)
        });
        match (ending, &routine.signature.result) {
            (Ok(()) | Err(Stop::Returned(_)), None) => Ok(Value::Undefined),
            (Ok(()), Some(_)) => Err(Failure::Runtime.into()),
            (Err(Stop::Returned(Value::Undefined)), Some(ty)) if !ty.tolerates_undefined() => {
                Err(Failure::Undefined.into())
            }
            (Err(Stop::Returned(value)), Some(ty)) => convert(value, ty),
            (Err(stop), _) => Err(stop),
        }
    }
}

fn calculate(left: i128, operator: Operator, right: i128) -> Option<i128> {
    match operator {
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Divide => left.checked_div(right),
        Operator::Remainder => left.checked_rem(right),
        Operator::ShiftLeft => shift(left, right >= 0, right.unsigned_abs()),
        Operator::ShiftRight => shift(left, right < 0, right.unsigned_abs()),
        Operator::And => Some(left & right),
        Operator::Or => Some(left | right),
        Operator::Xor => Some(left ^ right),
    }
}

fn shift(value: i128, leftwards: bool, count: u128) -> Option<i128> {
    match (leftwards, count) {
        (false, 64..) if value < 0 => Some(-1),
        (_, 64..) => Some(0),
        (true, _) => value.checked_mul(2_i128.pow(count as u32)),
        (false, _) => Some(value.div_euclid(2_i128.pow(count as u32))),
    }
}

fn relate(left: i128, relation: Relation, right: i128) -> bool {
    match relation {
        Relation::Less => left < right,
        Relation::AtMost => left <= right,
        Relation::Greater => left > right,
        Relation::AtLeast => left >= right,
    }
}
