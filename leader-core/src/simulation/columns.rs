//! The parts of a state that views are made of.
//!
//! A column is a simple variable or field, in every element of the arrays around it, such as
//! `node[*].log[*].term`. The elements of the outermost array are its members.

use crate::description::{Description, Shape};

/// The most values in a column. The rest of a larger array is not looked at.
const MOST_VALUES: usize = 128;
/// A longer value counts by its low bits.
const MOST_BITS: usize = 16;
/// The weight of a variable that is one column.
const WEIGHT: usize = 1 << 12;

pub struct Column {
    /// Columns of one family describe the same members.
    pub family: Option<Family>,
    /// The bits in each value.
    pub bits: usize,
    pub values: Vec<Position>,
    /// Its odds of being drawn for a view.
    pub weight: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Family {
    /// The array's index type, or the multiset's own.
    pub ty: usize,
    pub members: usize,
    /// Whether the order of the members means nothing.
    pub unordered: bool,
}

/// Where one of a column's values lies.
#[derive(Clone, Copy)]
pub struct Position {
    pub member: usize,
    /// Its number within the member. Values whose order means nothing share one.
    pub rank: usize,
    /// Its first bit in the state.
    pub offset: usize,
}

pub fn columns(description: &Description) -> Vec<Column> {
    let whole = |offset| [Position { member: 0, rank: 0, offset }];
    let mut columns = Vec::new();
    for variable in &description.variables {
        let first = columns.len();
        add(description, variable.ty, None, &whole(variable.offset), &mut columns);
        // A variable with many fields must not crowd out the rest. A multiset counts as just one
        // column: it is mostly a network, whose contents say little about progress.
        let count = columns.len() - first;
        let is_multiset =
            |family: Family| matches!(description.types[family.ty].shape, Shape::Multiset { .. });
        for column in &mut columns[first..] {
            column.weight /= if column.family.is_some_and(is_multiset) { count } else { count.isqrt() };
        }
    }
    // A model that is written by hand does not say where its values lie.
    if description.variables.is_empty() {
        let offsets = (0..64 * description.words).step_by(MOST_BITS);
        columns.extend(offsets.map(|at| Column {
            weight: WEIGHT,
            family: None,
            bits: MOST_BITS,
            values: whole(at).into(),
        }));
    }
    columns
}

fn add(description: &Description, ty: usize, family: Option<Family>, at: &[Position], out: &mut Vec<Column>) {
    let moved = |at: &[Position], by: usize| -> Vec<Position> {
        at.iter().map(|&position| Position { offset: position.offset + by, ..position }).collect()
    };
    let (owner, element, cells, unordered, empty_bit) = match description.types[ty].shape {
        _ if description.types[ty].bits == 0 => return,
        Shape::Record(ref fields) => {
            return fields
                .iter()
                .for_each(|field| add(description, field.ty, family, &moved(at, field.offset), out));
        }
        Shape::Array { index, element, cells } => {
            (index, element, cells, matches!(description.types[index].shape, Shape::Scalarset(_)), None)
        }
        Shape::Multiset { element, cells, empty_bit } => (ty, element, cells, true, Some(empty_bit)),
        _ => {
            return out.push(Column {
                weight: WEIGHT,
                family,
                bits: description.types[ty].bits.min(MOST_BITS),
                values: at.into(),
            });
        }
    };
    let count = cells.count.min(MOST_VALUES / at.len());
    let cell = |outer: Position, index: usize| {
        let offset = outer.offset + cells.offset(index);
        match family {
            None => Position { member: index, rank: 0, offset },
            Some(_) if unordered => Position { offset, ..outer },
            Some(_) => Position { rank: outer.rank * count + index, offset, ..outer },
        }
    };
    let inner: Vec<_> =
        at.iter().flat_map(|&outer| (0..count).map(move |index| cell(outer, index))).collect();
    let family = family.or(Some(Family { ty: owner, members: count, unordered }));
    out.extend(empty_bit.map(|bit| Column { weight: WEIGHT, family, bits: 1, values: moved(&inner, bit) }));
    add(description, element, family, &inner, out);
}

impl Column {
    /// Whether it has any of these bits of a state.
    pub fn meets(&self, bits: &[u64]) -> bool {
        self.values.iter().any(|at| bits[at.offset / 64] >> (at.offset % 64) & ((1 << self.bits) - 1) != 0)
    }
}
