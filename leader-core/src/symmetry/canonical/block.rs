//! Several states side by side, and the two things done to them: refining and permuting.

use std::ops::Range;

use super::MOST_MEMBERS;
use super::lanes::{self, Column, Vectorised, WIDTH, ZERO, mix};
use super::table::{Mention, Row, Table};

/// A key holds a member's colour from this bit up, then a hash, then whether it is mentioned.
const COLOUR_SHIFT: u32 = u32::BITS - MOST_MEMBERS.ilog2();
/// A member's mentions are counted in the bits below their hashes.
const COUNT_BITS: u32 = 8;

/// The rows of [`WIDTH`] states, and a few numbers for each member in each.
pub struct Block {
    /// Without the rows that have always been blank.
    table: Table,
    /// 1 if the count of a member's mentions could wrap, so that every member must pass for mentioned.
    crowded: u32,
    words: Vec<Column<u64>>,
    rows: Vec<Column>,
    /// The mentions that are a member in some lane.
    live: Vec<Mention>,
    /// Each member's class, named by the first place of that class.
    pub colours: Vec<Column>,
    /// Where each member goes.
    pub places: Vec<Column>,
    keys: Vec<Column>,
    spare: Vec<Column>,
    /// Non-zero in the lanes that are not done: where a tie remains, or where a probe failed.
    pub open: Column,
}

/// Splits each class by what the state says of its members, and sorts the members by class.
pub struct Refine<'b> {
    pub block: &'b mut Block,
    pub states: &'b mut [u64],
    /// Which of the states to work on.
    pub lanes: &'b [usize],
    /// Whether there is one class for each set, whatever the block's colours are.
    pub fresh: bool,
}

/// Finds the lanes that the block's places would change.
pub struct Probe<'b> {
    pub block: &'b mut Block,
    pub states: &'b [u64],
    /// Which of the states to work on.
    pub lanes: &'b [usize],
}

impl Vectorised for Refine<'_> {
    #[inline(always)]
    fn run(self) {
        let Refine { block, states, lanes, fresh } = self;
        block.unpack(states, lanes);
        if fresh {
            block.colours.fill(ZERO);
        }
        block.sign(fresh);
        for set in &block.table.sets {
            lanes::rank(&block.keys[set.clone()], &mut block.places[set.clone()]);
        }
        let moved = block.moved(lanes.len());
        if moved != 0 {
            block.permute();
            block.pack(states, lanes, moved);
        }
        block.open = ZERO;
        for set in 0..block.table.sets.len() {
            block.recolour(&block.table.sets[set].clone());
        }
    }
}

impl Vectorised for Probe<'_> {
    #[inline(always)]
    fn run(self) {
        let Probe { block, states, lanes } = self;
        block.unpack(states, lanes);
        block.permute();
        block.compare();
    }
}

impl Block {
    pub fn new(table: &Table) -> Block {
        let [colours, places, keys, spare] = [(); 4].map(|()| vec![ZERO; table.members]);
        let (rows, crowded) = (Vec::new(), (table.mentions.len() >> COUNT_BITS != 0) as u32);
        let words = vec![Column([0; WIDTH]); table.words];
        let table = Table::default();
        Block { table, crowded, words, rows, live: Vec::new(), colours, places, keys, spare, open: ZERO }
    }

    pub fn use_rows_of(&mut self, table: Table) {
        self.rows.resize(table.rows.len(), ZERO);
        self.table = table;
    }

    /// Those of the first `count` lanes in which some member changes places.
    #[inline(always)]
    fn moved(&self, count: usize) -> u64 {
        let mut moved = ZERO;
        for set in &self.table.sets {
            for (place, column) in (0..).zip(&self.places[set.clone()]) {
                each!(|l| moved.0[l] |= column.0[l] ^ place);
            }
        }
        lanes::nonzero(&moved, count)
    }

    #[inline(always)]
    fn unpack(&mut self, states: &[u64], lanes: &[usize]) {
        lanes::load(&mut self.words, &self.table.row_words, states, lanes);
        self.live.clear();
        for (row, column) in self.table.rows.iter().zip(&mut self.rows) {
            let (bits, undefined) = (row.extract(&self.words), row.undefined);
            *column = bits;
            if undefined == 0 || !any!(|l| bits.0[l] & undefined != undefined) {
                continue;
            }
            for mention in &self.table.mentions[row.mentions.clone()] {
                let (member, size) = (mention.read(&bits), mention.set.len() as u32);
                if any!(|l| member.0[l] < size) {
                    self.live.push(mention.clone());
                }
            }
        }
    }

    #[inline(always)]
    fn pack(&mut self, states: &mut [u64], lanes: &[usize], moved: u64) {
        let mut columns = self.rows.iter();
        for rows in self.table.rows.chunk_by(|a, b| a.word == b.word) {
            let mut word = self.words[rows[0].word];
            for (&Row { shift, bits, .. }, column) in rows.iter().zip(&mut columns) {
                let others = !(u64::MAX >> (u64::BITS - bits) << shift);
                each!(|l| word.0[l] = word.0[l] & others | (column.0[l] as u64) << shift);
            }
            self.words[rows[0].word] = word;
        }
        lanes::store(&self.words, &self.table.row_words, states, lanes, moved);
    }

    /// Opens the lanes in which some row has changed since it was unpacked.
    #[inline(always)]
    fn compare(&mut self) {
        let mut changed = ZERO;
        for (row, column) in self.table.rows.iter().zip(&self.rows) {
            let old = row.extract(&self.words);
            each!(|l| changed.0[l] |= old.0[l] ^ column.0[l]);
        }
        self.open = changed;
    }

    /// Gives each member a key from the facts that it owns or is mentioned in. Facts are hashed with
    /// colours for members, so a permutation of the state only permutes the keys. A blank row adds
    /// nothing, so the keys are the same whichever blank rows the table has.
    #[inline(always)]
    fn sign(&mut self, fresh: bool) {
        let Block { table, crowded, rows, live, colours, keys, spare: mentioned, .. } = self;
        keys.fill(ZERO);
        mentioned.fill(ZERO);
        let mut next = 0;
        for fact in &table.facts {
            let (first, mut hash) = (next, ZERO);
            // A mention that stays where it is tells its member from all others by its place alone.
            if !fact.moves {
                next += live[next..].iter().take_while(|mention| mention.row < fact.rows.end).count();
                hash = Column([fact.role | 1; WIDTH]);
            }
            for number in fact.rows.clone().filter(|_| fact.moves) {
                let (mut row, Row { bits, role, .. }) = (rows[number], &table.rows[number]);
                while let Some(mention) = live.get(next).filter(|mention| mention.row == number) {
                    row = if fresh { mention.blank(&row) } else { mention.rename(&row, colours) };
                    next += 1;
                }
                let blank = u32::MAX >> (u32::BITS - bits);
                each!(|l| hash.0[l] = hash.0[l].wrapping_add(mix((row.0[l] ^ blank).wrapping_mul(*role))));
            }
            let role = fact.role | 1;
            hash = column!(|l| (hash.0[l] ^ hash.0[l] >> 15).wrapping_mul(role));
            for &owner in if fresh { &[][..] } else { &fact.owners } {
                hash = column!(|l| mix(hash.0[l].wrapping_mul(2 * colours[owner].0[l] + 1)));
            }
            for mention in &live[first..next] {
                let (member, role) = (mention.read(&rows[mention.row]), mention.role);
                let amount = column!(|l| hash.0[l].wrapping_mul(role) >> COUNT_BITS << COUNT_BITS | 1);
                lanes::add_at(&mut mentioned[mention.set.clone()], &member, &amount);
            }
            for &owner in &fact.owners {
                let key = &mut keys[owner];
                *key = column!(|l| key.0[l].wrapping_add(hash.0[l]));
                hash = column!(|l| hash.0[l].rotate_left(11));
            }
        }
        let crowded = *crowded;
        for ((key, colour), mentioned) in keys.iter_mut().zip(colours).zip(mentioned) {
            *key = column!(|l| colour.0[l] << COLOUR_SHIFT
                | mix(key.0[l] ^ mentioned.0[l]) >> (u32::BITS - COLOUR_SHIFT) & !1
                | (mentioned.0[l] != 0) as u32
                | crowded);
        }
    }

    /// Sends each member to its place, as a value and as an index.
    #[inline(always)]
    fn permute(&mut self) {
        for mention in &self.live {
            self.rows[mention.row] = mention.rename(&self.rows[mention.row], &self.places);
        }
        for shuffle in &self.table.shuffles {
            let rows = &mut self.rows[shuffle.rows.clone()];
            match &shuffle.set {
                Some(set) => {
                    lanes::rearrange(rows, shuffle.stride, &self.places[set.clone()], &mut self.spare)
                }
                None => lanes::sort(rows, shuffle.stride),
            }
        }
    }

    /// Colours a set's members, which are now in their places. A class is broken up at once if no
    /// value mentions its members and their cells are equal, since any order of them would do.
    #[inline(always)]
    fn recolour(&mut self, set: &Range<usize>) {
        let (keys, colours) = (&mut self.keys[set.clone()], &mut self.colours[set.clone()]);
        lanes::rearrange(keys, 1, &self.places[set.clone()], &mut self.spare);
        // For each place, whether its class is known by then to have members that differ.
        let differs = &mut self.spare[..set.len()];
        (colours[0], differs[0]) = (ZERO, ZERO);
        for place in 1..set.len() {
            let (key, last_key, last_colour) = (keys[place], keys[place - 1], colours[place - 1]);
            let tied = column!(|l| u32::MAX * (key.0[l] == last_key.0[l]) as u32);
            colours[place] = column!(|l| last_colour.0[l] & tied.0[l] | place as u32 & !tied.0[l]);
            let mut difference = column!(|l| differs[place - 1].0[l] | key.0[l] & 1);
            if any!(|l| tied.0[l] != 0) {
                for shuffle in self.table.shuffles.iter().filter(|shuffle| shuffle.set.as_ref() == Some(set))
                {
                    let (left, right) = self.rows.split_at(shuffle.rows.start + place * shuffle.stride);
                    difference = lanes::differ(difference, &left[left.len() - shuffle.stride..], right);
                }
            }
            differs[place] = column!(|l| difference.0[l] & tied.0[l]);
        }
        let mut stays = ZERO;
        for place in (1..set.len()).rev() {
            let (colour, differs) = (colours[place], differs[place]);
            stays = column!(|l| if colour.0[l] == place as u32 { 0 } else { stays.0[l] | differs.0[l] });
            colours[place] = column!(|l| if stays.0[l] == 0 { place as u32 } else { colour.0[l] });
            each!(|l| self.open.0[l] |= stays.0[l]);
        }
    }
}

impl Row {
    #[inline(always)]
    fn extract(&self, words: &[Column<u64>]) -> Column {
        let (word, shift, mask) = (&words[self.word], self.shift, u32::MAX >> (u32::BITS - self.bits));
        column!(|l| (word.0[l] >> shift) as u32 & mask)
    }
}

impl Mention {
    /// Its position in its set, which is past the end if it is something else.
    #[inline(always)]
    fn read(&self, row: &Column) -> Column {
        let &Mention { shift, mask, base, .. } = self;
        column!(|l| (row.0[l] >> shift & mask).wrapping_sub(base))
    }

    /// The row with the set's first member in the place of any.
    #[inline(always)]
    fn blank(&self, row: &Column) -> Column {
        let (member, size, shift) = (self.read(row), self.set.len() as u32, self.shift);
        column!(|l| row.0[l].wrapping_sub(if member.0[l] < size { member.0[l] << shift } else { 0 }))
    }

    /// The row with a new name for the member, from a list for all members.
    #[inline(always)]
    fn rename(&self, row: &Column, names: &[Column]) -> Column {
        let (member, shift) = (self.read(row), self.shift);
        let name = lanes::look_up(&names[self.set.clone()], &member);
        column!(|l| row.0[l].wrapping_add(name.0[l].wrapping_sub(member.0[l]) << shift))
    }
}
