//! A state's layout, flattened into what a permutation does to it.
//!
//! The bits that can change are cut into *rows* of at most 32. The cells of one array or multiset
//! are all cut alike, so a cell is a run of rows, and moving a cell is moving its rows.

use std::ops::Range;

use super::lanes::mix;
use crate::description::{Cells, Description, Field, Shape};

/// The most bits in a row, and so in a value that can be a member.
pub const ROW_BITS: usize = 32;

/// Everything that the canonical form needs to know about a model.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// The words in a state.
    pub words: usize,
    /// The members of all the scalarsets, which are numbered one set after another.
    pub members: usize,
    pub sets: Vec<Range<usize>>,
    pub rows: Vec<Row>,
    /// The words that have rows.
    pub row_words: Vec<usize>,
    /// In the order of their rows.
    pub mentions: Vec<Mention>,
    pub facts: Vec<Fact>,
    /// Inner ones come first.
    pub shuffles: Vec<Shuffle>,
}

/// Some adjacent bits of one word.
#[derive(Clone, Debug)]
pub struct Row {
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
    pub mentions: Range<usize>,
    /// Its bits that are all set if all its mentions are undefined.
    pub undefined: u32,
    /// Odd, and shared by the rows that a permutation can exchange.
    pub role: u32,
}

/// A value that may be a member of one scalarset.
#[derive(Clone, Debug)]
pub struct Mention {
    pub row: usize,
    pub shift: u32,
    pub mask: u32,
    /// The code of the set's first member.
    pub base: u32,
    pub set: Range<usize>,
    /// Shared by the mentions that a permutation can exchange.
    pub role: u32,
}

/// Rows that move together.
#[derive(Clone, Debug)]
pub struct Fact {
    pub rows: Range<usize>,
    /// The members that index them, outermost first.
    pub owners: Vec<usize>,
    /// Shared by the facts that a permutation can exchange.
    pub role: u32,
    /// Whether it lies in a cell that can change places.
    pub moves: bool,
}

/// Cells that change places.
#[derive(Clone, Debug)]
pub struct Shuffle {
    pub rows: Range<usize>,
    /// The rows in a cell.
    pub stride: usize,
    /// The scalarset that indexes them, or `None` for the slots of a multiset.
    pub set: Option<Range<usize>>,
}

impl Table {
    /// The table for the scalarsets with these types.
    pub fn new(description: &Description, scalarsets: &[usize]) -> Table {
        let mut table = Table { words: description.words, ..Table::default() };
        let mut types: Vec<Involvement> = Vec::new();
        for (id, ty) in description.types.iter().enumerate() {
            let mut set = None;
            let involved = |ty: usize| types[ty].any;
            let any = match &ty.shape {
                &Shape::Scalarset(size) if scalarsets.contains(&id) => {
                    set = Some(table.members..table.members + size as usize);
                    table.members += size as usize;
                    true
                }
                Shape::Union(members) => members.iter().copied().any(involved),
                Shape::Record(fields) => fields.iter().any(|field| involved(field.ty)),
                Shape::Array { index, element, .. } => involved(*index) || involved(*element),
                Shape::Multiset { element, .. } => involved(*element),
                _ => false,
            };
            table.sets.extend(set.clone());
            types.push(Involvement { any, set });
        }
        let mut cutter = Cutter { description, types, table, owners: Vec::new(), moving: false, open: false };
        cutter.fields(&description.variables, Position::default());
        cutter.table.with_row_words()
    }

    pub(super) fn with_row_words(mut self) -> Table {
        self.row_words = self.rows.iter().map(|row| row.word).collect();
        self.row_words.dedup();
        self
    }
}

/// What a type has to do with the scalarsets.
struct Involvement {
    any: bool,
    /// Its members, if it is one of them.
    set: Option<Range<usize>>,
}

#[derive(Clone, Copy, Default)]
struct Position {
    bit: usize,
    /// The same bit in the first of the cells that can change places with its own.
    home: usize,
}

impl Position {
    fn plus(self, bits: usize) -> Position {
        Position { bit: self.bit + bits, home: self.home + bits }
    }
}

/// Goes through a state from its lowest bit to its highest.
struct Cutter<'a> {
    description: &'a Description,
    types: Vec<Involvement>,
    table: Table,
    owners: Vec<usize>,
    /// Whether this is inside a cell that can change places.
    moving: bool,
    /// Whether the last fact can take more bits.
    open: bool,
}

impl Cutter<'_> {
    fn value(&mut self, ty: usize, at: Position) {
        let described = &self.description.types[ty];
        match &described.shape {
            _ if !self.types[ty].any => self.plain(at, described.bits),
            Shape::Record(fields) => self.fields(fields, at),
            &Shape::Array { index, element, cells } => self.array(index, element, cells, at),
            &Shape::Multiset { element, cells, empty_bit } => {
                self.shuffled(None, cells, 0..cells.count, at, |this, at| {
                    this.value(element, at);
                    this.plain(at.plus(empty_bit), 1);
                });
            }
            _ => self.leaf(ty, at),
        }
    }

    fn fields(&mut self, fields: &[Field], at: Position) {
        let mut fields: Vec<&Field> = fields.iter().collect();
        fields.sort_by_key(|field| field.offset);
        fields.into_iter().for_each(|field| self.value(field.ty, at.plus(field.offset)));
    }

    fn array(&mut self, index: usize, element: usize, cells: Cells, at: Position) {
        let parts = if self.types[index].any { self.parts(index) } else { vec![(None, 0..cells.count)] };
        for (set, positions) in parts {
            match set {
                None => positions.for_each(|position| self.value(element, at.plus(cells.offset(position)))),
                set => self.shuffled(set, cells, positions, at, |this, at| this.value(element, at)),
            }
        }
    }

    /// The runs of codes that make up a scalarset or a union, each with its members if they move.
    fn parts(&self, ty: usize) -> Vec<(Option<Range<usize>>, Range<usize>)> {
        let mut next = 0;
        let part = |&member: &usize| {
            let first = next;
            next += match &self.description.types[member].shape {
                Shape::Enum(names) => names.len(),
                Shape::Scalarset(size) => *size as usize,
                _ => 0,
            };
            (self.types[member].set.clone(), first..next)
        };
        match &self.description.types[ty].shape {
            Shape::Union(members) => members.iter().map(part).collect(),
            _ => [ty].iter().map(part).collect(),
        }
    }

    fn shuffled(
        &mut self,
        set: Option<Range<usize>>,
        cells: Cells,
        positions: Range<usize>,
        at: Position,
        cut: impl Fn(&mut Self, Position),
    ) {
        let (first, depth) = (self.table.rows.len(), self.owners.len());
        let moving = std::mem::replace(&mut self.moving, true);
        let home = at.home + cells.offset(positions.start);
        for (member, position) in positions.clone().enumerate() {
            self.open = false;
            self.owners.extend(set.as_ref().map(|set| set.start + member));
            cut(self, Position { bit: at.bit + cells.offset(position), home });
            self.owners.truncate(depth);
        }
        (self.moving, self.open) = (moving, false);
        let rows = first..self.table.rows.len();
        self.table.shuffles.push(Shuffle { stride: rows.len() / positions.len(), rows, set });
    }

    fn leaf(&mut self, ty: usize, at: Position) {
        let bits = self.description.types[ty].bits;
        let shift = self.take(at, bits);
        let (row, mask, role) =
            (self.table.rows.len() - 1, u32::MAX >> (ROW_BITS - bits), mix(at.home as u32 + 1) | 1);
        for (set, codes) in self.parts(ty) {
            self.table.mentions.extend(set.map(|set| Mention {
                row,
                shift,
                mask,
                base: codes.start as u32,
                set,
                role,
            }));
        }
        self.table.rows[row].mentions.end = self.table.mentions.len();
        self.table.rows[row].undefined |= mask << shift;
    }

    /// Bits that mention no member matter only if they can move.
    fn plain(&mut self, at: Position, bits: usize) {
        if self.moving {
            (0..bits)
                .step_by(ROW_BITS)
                .for_each(|from| _ = self.take(at.plus(from), ROW_BITS.min(bits - from)));
        }
    }

    /// Puts bits in the last row or in a new one, and gives their position there.
    fn take(&mut self, at: Position, bits: usize) -> u32 {
        let Table { rows, facts, mentions, .. } = &mut self.table;
        let (word, shift, bits) = (at.bit / 64, at.bit as u32 % 64, bits as u32);
        if !self.open {
            // Whether two indices are the same member is a fact that no permutation changes.
            let first_equal = |owner| self.owners.iter().take_while(|&other| other != owner).count() as u32;
            let role =
                self.owners.iter().fold(mix(!at.home as u32), |role, owner| mix(role ^ first_equal(owner)));
            facts.push(Fact {
                rows: rows.len()..rows.len(),
                owners: self.owners.clone(),
                role,
                moves: self.moving,
            });
        } else if let Some(row) = rows.last_mut()
            && (row.word, row.shift + row.bits) == (word, shift)
            && row.bits + bits <= ROW_BITS as u32
        {
            row.bits += bits;
            return shift - row.shift;
        }
        self.open = true;
        let (mentions, role) = (mentions.len()..mentions.len(), mix(at.home as u32 + 2) | 1);
        rows.push(Row { word, shift, bits, mentions, undefined: 0, role });
        facts.last_mut().into_iter().for_each(|fact| fact.rows.end += 1);
        0
    }
}
