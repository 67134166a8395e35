//! The places where a state may be cut, from its layout.

use std::ops::Range;

use crate::description::{Description, Shape};

/// Some bits of one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub word: usize,
    pub mask: u64,
}

/// How finely to cut a state of which nothing is known.
const BLIND_BITS: usize = 16;
/// Wider states are cut only between words.
const MAX_WORDS: usize = 256;

/// Some orders of pieces in which related ones are likely to be neighbours. Each order has every
/// bit of the state exactly once.
///
/// One is the order in memory. In the other, the cells with one index come together from all
/// arrays, since they tend to belong to one process.
pub fn orders(description: &Description) -> Vec<Vec<Piece>> {
    let bits = description.words * 64;
    let mut cutter = Cutter { description, cuts: vec![(0, None)] };
    if description.words <= MAX_WORDS {
        let mut variables: Vec<_> = description.variables.iter().collect();
        variables.sort_by_key(|variable| variable.offset);
        variables.iter().for_each(|variable| cutter.cut(variable.ty, variable.offset, None));
        if variables.is_empty() {
            cutter.cuts.extend((0..bits).step_by(BLIND_BITS).map(|bit| (bit, None)));
        }
    }
    let mut cuts = cutter.cuts;
    cuts.push((bits, None));
    cuts.sort_by_key(|&(bit, _)| bit.min(bits));
    let stretch = |pair: &[(usize, Option<usize>)]| {
        let index = pair[0].1;
        pieces(pair[0].0..pair[1].0.min(bits)).map(move |piece| (index, piece))
    };
    let in_memory: Vec<_> = cuts.windows(2).flat_map(stretch).collect();
    let mut by_index = in_memory.clone();
    by_index.sort_by_key(|&(index, _)| index);
    let mut orders = vec![in_memory, by_index];
    orders.dedup();
    orders.into_iter().map(|order| order.into_iter().map(|(_, piece)| piece).collect()).collect()
}

/// The pieces that make up a stretch of bits.
pub fn pieces(bits: Range<usize>) -> impl Iterator<Item = Piece> {
    let piece = move |word: usize| {
        let (low, high) = (bits.start.max(word * 64) - word * 64, bits.end.min(word * 64 + 64) - word * 64);
        (low < high).then(|| Piece { word, mask: u64::MAX >> (64 - (high - low)) << low })
    };
    (bits.start / 64..bits.end.div_ceil(64)).filter_map(piece)
}

struct Cutter<'d> {
    description: &'d Description,
    /// Where each stretch begins, and its index in the outermost array around it.
    cuts: Vec<(usize, Option<usize>)>,
}

impl Cutter<'_> {
    fn cut(&mut self, ty: usize, offset: usize, index: Option<usize>) {
        self.cuts.push((offset, index));
        let ty = &self.description.types[ty];
        match &ty.shape {
            _ if ty.bits <= BLIND_BITS && index.is_some() => {}
            Shape::Record(fields) => {
                fields.iter().for_each(|field| self.cut(field.ty, offset + field.offset, index))
            }
            &Shape::Array { element, cells, .. } => {
                let index = |cell| index.or((cells.count > 1).then_some(cell));
                (0..cells.count).for_each(|cell| self.cut(element, offset + cells.offset(cell), index(cell)));
            }
            Shape::Multiset { cells, .. } => {
                self.cuts.extend((0..cells.count).map(|cell| (offset + cells.offset(cell), index)))
            }
            _ => self.cuts.extend((offset..offset + ty.bits).step_by(2 * BLIND_BITS).map(|bit| (bit, index))),
        }
    }
}
