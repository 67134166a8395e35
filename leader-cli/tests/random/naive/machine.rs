//! Memory and names.

use std::rc::Rc;

use super::data::{collection, members, position};
use super::{Failure, Run, State};
use crate::syntax::{Declared, Expr, Model, Name, Place, Selector, Shape, Type, Value};

/// A cell, and the way to a part of it.
#[derive(Clone)]
pub struct Address {
    cell: usize,
    path: Vec<usize>,
}

/// Runs a model's code on one state.
#[derive(Clone)]
pub struct Machine<'m> {
    pub model: &'m Model,
    /// The state that it started from.
    state: State,
    /// The state variables, then every local that has been made.
    cells: Vec<Value>,
    /// The local names, newest last.
    names: Vec<(Name, Address)>,
}

impl<'m> Machine<'m> {
    pub fn new(model: &'m Model, state: &State) -> Self {
        Machine { model, state: state.clone(), cells: state.clone(), names: Vec::new() }
    }

    pub fn into_state(mut self) -> State {
        self.cells.truncate(self.model.variables.len());
        self.cells.iter_mut().for_each(sort_multisets);
        self.cells
    }

    /// The value of a guard or a property, which must leave the state as it was.
    pub fn observe(&mut self, test: Option<&Expr>) -> Run<bool> {
        let truth = test.map_or(Ok(true), |test| self.truth(test))?;
        let variables = ..self.state.len();
        if self.cells[variables] != self.state[..] && self.clone().into_state() != self.state {
            return Err(Failure::Runtime.into());
        }
        self.cells[variables].clone_from_slice(&self.state);
        Ok(truth)
    }

    pub fn allocate(&mut self, value: Value) -> Address {
        self.cells.push(value);
        Address { cell: self.cells.len() - 1, path: Vec::new() }
    }

    pub fn bind(&mut self, name: Name, address: Address) {
        self.names.push((name, address));
    }

    pub fn bind_value(&mut self, name: Name, value: Value) {
        let address = self.allocate(value);
        self.bind(name, address);
    }

    pub fn bind_alias(&mut self, name: Name, value: &Expr) -> Run<()> {
        let address = match value {
            Expr::Read(place) => self.locate(place)?,
            _ => self.evaluate(value).map(|value| self.allocate(value))?,
        };
        self.bind(name, address);
        Ok(())
    }

    /// Runs code, and forgets the names that it bound.
    pub fn scoped<T>(&mut self, code: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.names.len();
        let result = code(self);
        self.names.truncate(outer);
        result
    }

    fn look_up(&self, name: Name) -> Address {
        if let Some((_, address)) = self.names.iter().rfind(|(bound, _)| *bound == name) {
            return address.clone();
        }
        let cell = self.model.variables.iter().position(|variable| variable.name == name);
        Address { cell: cell.expect("every name is declared"), path: Vec::new() }
    }

    /// The number of the slot that a name is bound to.
    pub fn slot(&self, name: Name) -> Run<usize> {
        match self.load(&self.look_up(name))? {
            Value::Integer(slot) => Ok(*slot as usize),
            other => panic!("{other:?} is no slot"),
        }
    }

    pub fn locate(&mut self, place: &Place) -> Run<Address> {
        let mut address = self.look_up(place.root);
        for selector in &place.path {
            address.path.push(match selector {
                Selector::Field(position) => *position,
                Selector::Slot(slot) => self.slot(*slot)?,
                Selector::Position(index, ty) => {
                    let (index, length) = (self.defined(index)?, members(self.load(&address)?).len());
                    position(ty, &index).filter(|&at| at < length).ok_or(Failure::Range)?
                }
                Selector::Index(index, ty) => {
                    let index = self.defined(index)?;
                    ty.values().position(|value| value == index).ok_or(Failure::Range)?
                }
            });
        }
        Ok(address)
    }

    pub fn load(&self, address: &Address) -> Run<&Value> {
        address.path.iter().try_fold(&self.cells[address.cell], |whole, &part| match whole {
            Value::Parts(parts) => Ok(&parts[part]),
            Value::Slots(slots) => Ok(slots[part].as_ref().ok_or(Failure::Runtime)?),
            _ => panic!("{whole:?} has no parts"),
        })
    }

    pub fn modify(&mut self, address: &Address) -> Run<&mut Value> {
        address.path.iter().try_fold(&mut self.cells[address.cell], |whole, &part| match whole {
            Value::Parts(parts) => Ok(&mut Rc::make_mut(parts)[part]),
            Value::Slots(slots) => Ok(slots[part].as_mut().ok_or(Failure::Runtime)?),
            _ => panic!("{whole:?} has no parts"),
        })
    }

    pub fn modify_slots(&mut self, multiset: &Address) -> Run<&mut Vec<Option<Value>>> {
        match self.modify(multiset)? {
            Value::Slots(slots) => Ok(slots),
            other => panic!("{other:?} is no multiset"),
        }
    }

    /// The numbers of a multiset's occupied slots.
    pub fn occupied(&self, multiset: &Address) -> Run<Vec<usize>> {
        match self.load(multiset)? {
            Value::Slots(slots) => Ok((0..slots.len()).filter(|&slot| slots[slot].is_some()).collect()),
            other => panic!("{other:?} is no multiset"),
        }
    }
}

/// A value of `ty` with empty collections, whose leaves come from `leaf`.
pub fn filled(ty: &Declared, leaf: fn(&Declared) -> Value) -> Value {
    match &ty.shape {
        Shape::Record(fields) => {
            Value::Parts(Rc::new(fields.iter().map(|field| filled(field, leaf)).collect()))
        }
        Shape::Array(index, element) => {
            Value::Parts(Rc::new(vec![filled(element, leaf); index.values().count()]))
        }
        Shape::Multiset(..) | Shape::Set(..) | Shape::Sequence { .. } => collection(ty, Vec::new()),
        Shape::Option(_) => Value::Variant(0, Vec::new()),
        _ => leaf(ty),
    }
}

pub fn undefined(ty: &Declared) -> Value {
    filled(ty, |_| Value::Undefined)
}

/// Makes a value fit to be stored as a `ty`.
pub fn convert(value: Value, ty: &Declared) -> Run<Value> {
    let fits = match (&value, &ty.shape) {
        (Value::Undefined, _) => return Ok(undefined(ty)),
        (Value::Integer(integer), Shape::Range(low, high)) => (low..=high).contains(&integer),
        (Value::Parts(parts), Shape::Record(fields)) => return convert_parts(parts, fields.iter()),
        (Value::Parts(parts), Shape::Array(_, element)) => {
            return convert_parts(parts, std::iter::repeat(element));
        }
        (_, Shape::Multiset(_, member) | Shape::Set(_, member) | Shape::Sequence { member, .. }) => {
            let all = members(&value);
            let converted = all.iter().map(|item| convert(item.clone(), member)).collect::<Run<_>>();
            return match (converted, all.len() <= ty.capacity()) {
                (converted, true) => Ok(collection(ty, converted?)),
                (Ok(_), false) => Err(Failure::Runtime.into()),
                (Err(_), false) => Err(Failure::Unspecified.into()),
            };
        }
        (Value::Variant(ordinal, fields), _) => {
            let fields = convert_parts(fields, ty.variants()[*ordinal].iter())?;
            return Ok(Value::Variant(*ordinal, members(&fields)));
        }
        (Value::Member { .. }, _) => ty.values().any(|member| member == value),
        _ => true,
    };
    if fits { Ok(value) } else { Err(Failure::Range.into()) }
}

fn convert_parts<'t>(parts: &[Value], types: impl Iterator<Item = &'t Type>) -> Run<Value> {
    let parts = parts.iter().zip(types).map(|(part, ty)| convert(part.clone(), ty));
    Ok(Value::Parts(Rc::new(parts.collect::<Run<_>>()?)))
}

fn sort_multisets(value: &mut Value) {
    match value {
        Value::Parts(parts) if parts.iter().any(holds_multiset) => {
            Rc::make_mut(parts).iter_mut().for_each(sort_multisets);
        }
        Value::Slots(slots) => {
            slots.retain(Option::is_some);
            slots.iter_mut().flatten().for_each(sort_multisets);
            slots.sort();
        }
        _ => {}
    }
}

fn holds_multiset(value: &Value) -> bool {
    matches!(value, Value::Slots(_))
        || matches!(value, Value::Parts(parts) if parts.iter().any(holds_multiset))
}
