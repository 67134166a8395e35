//! Counts states up to a renaming of scalarsets' members, by trying every renaming.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::data::{collection, members};
use super::{State, reachable};
use crate::syntax::{Declared, Model, Shape, Type, Value};

/// For the id of each renamed scalarset, the new ordinal of each member.
type Renaming = BTreeMap<usize, Vec<usize>>;

/// How many orbits under these scalarsets have a reachable state.
pub fn orbits<'m>(model: &'m Model, scalarsets: impl Iterator<Item = &'m Type>) -> usize {
    let mut renamings = vec![Renaming::new()];
    for ty in scalarsets {
        let orders = permutations(ty.values().count());
        let extend = |renaming: &Renaming, order: &Vec<usize>| {
            renaming.clone().into_iter().chain([(ty.id, order.clone())]).collect()
        };
        renamings =
            renamings.iter().flat_map(|it| orders.iter().map(move |order| extend(it, order))).collect();
    }
    let renamed = |state: &State, renaming| -> State {
        state
            .iter()
            .zip(&model.variables)
            .map(|(value, variable)| rename(value, &variable.ty, renaming))
            .collect()
    };
    let least = |state| renamings.iter().map(|renaming| renamed(&state, renaming)).min();
    reachable(model).into_iter().map(least).collect::<BTreeSet<_>>().len()
}

pub fn permutations(size: usize) -> Vec<Vec<usize>> {
    let Some(last) = size.checked_sub(1) else { return vec![Vec::new()] };
    let insertions =
        |order: Vec<usize>| (0..size).map(move |at| [&order[..at], &[last], &order[at..]].concat());
    permutations(last).into_iter().flat_map(insertions).collect()
}

fn rename(value: &Value, ty: &Declared, renaming: &Renaming) -> Value {
    match (value, &ty.shape) {
        (&Value::Member { of, ordinal }, _) => {
            Value::Member { of, ordinal: renaming.get(&of).map_or(ordinal, |order| order[ordinal]) }
        }
        (Value::Parts(parts), Shape::Record(fields)) => Value::Parts(Rc::new(
            parts.iter().zip(fields).map(|(part, ty)| rename(part, ty, renaming)).collect(),
        )),
        (Value::Parts(parts), Shape::Array(index, element)) => {
            let mut moved: BTreeMap<_, _> = (index.values().zip(parts.iter()))
                .map(|(at, part)| (rename(&at, index, renaming), rename(part, element, renaming)))
                .collect();
            Value::Parts(Rc::new(index.values().filter_map(|at| moved.remove(&at)).collect()))
        }
        (Value::Slots(slots), Shape::Multiset(_, element)) => {
            let mut slots: Vec<_> =
                slots.iter().flatten().map(|it| Some(rename(it, element, renaming))).collect();
            slots.sort();
            Value::Slots(slots)
        }
        (_, Shape::Set(_, member) | Shape::Sequence { member, .. }) => {
            collection(ty, members(value).iter().map(|it| rename(it, member, renaming)).collect())
        }
        (Value::Variant(ordinal, fields), _) => {
            let types = &ty.variants()[*ordinal];
            Value::Variant(
                *ordinal,
                fields.iter().zip(types).map(|(it, ty)| rename(it, ty, renaming)).collect(),
            )
        }
        _ => value.clone(),
    }
}
