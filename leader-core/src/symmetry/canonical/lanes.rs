//! One number for each of several states, in loops that compile to vector instructions.

use crate::containers::ones;

/// The states that are worked on together.
pub const WIDTH: usize = 32;

/// The states that are loaded together.
const GROUP: usize = 4;

/// Up to so many members, it is quicker to try each in all lanes than to go lane by lane.
const FEW: usize = 16;

/// One number in each lane.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Column<T = u32>(pub [T; WIDTH]);

pub const ZERO: Column = Column([0; WIDTH]);

/// Runs a statement for each lane. An iterator would be many times slower without optimisation.
macro_rules! each {
    (|$lane:ident| $body:expr) => {{
        let mut $lane = 0;
        while $lane < $crate::symmetry::canonical::lanes::WIDTH {
            $body;
            $lane += 1;
        }
    }};
}

/// The column with the value of an expression in each lane.
macro_rules! column {
    (|$lane:ident| $value:expr) => {{
        let mut column = $crate::symmetry::canonical::lanes::ZERO;
        each!(|$lane| column.0[$lane] = $value);
        column
    }};
}

/// Whether a condition holds in some lane.
macro_rules! any {
    (|$lane:ident| $condition:expr) => {{
        let mut any = false;
        each!(|$lane| any |= $condition);
        any
    }};
}

/// Scrambles a number.
#[inline(always)]
pub const fn mix(number: u32) -> u32 {
    let number = (number ^ number >> 16).wrapping_mul(0x9E37_79B1);
    let number = (number ^ number >> 15).wrapping_mul(0x85EB_CA6B);
    number ^ number >> 13
}

/// Turns some words of some of `states` on their side, a word to a column. Any lanes to spare repeat the first,
/// so that they cause no work of their own.
#[inline(never)]
pub fn load(columns: &mut [Column<u64>], wanted: &[usize], states: &[u64], lanes: &[usize]) {
    let words = columns.len();
    if lanes.len() < WIDTH {
        wanted.iter().for_each(|&word| columns[word].0 = [states[lanes[0] * words + word]; WIDTH]);
    }
    for (group, lanes) in lanes.chunks(GROUP).enumerate().take(WIDTH / GROUP) {
        let state = |at: usize| &states[lanes[at.min(lanes.len() - 1)] * words..][..words];
        let (a, b, c, d) = (state(0), state(1), state(2), state(3));
        for &word in wanted {
            columns[word].0.as_chunks_mut().0[group] = [a[word], b[word], c[word], d[word]];
        }
    }
}

/// The reverse of [`load`], for the lanes in the set `changed`.
#[inline(never)]
pub fn store(columns: &[Column<u64>], wanted: &[usize], states: &mut [u64], lanes: &[usize], changed: u64) {
    let words = columns.len();
    for lane in ones(changed) {
        let state = &mut states[lanes[lane] * words..][..words];
        for &word in wanted {
            state[word] = columns[word].0[lane % WIDTH];
        }
    }
}

/// The set of those among the first `count` lanes that are not zero.
#[inline(always)]
pub fn nonzero(column: &Column, count: usize) -> u64 {
    let mut set = 0u32;
    each!(|l| set |= u32::from(column.0[l] != 0) << l);
    u64::from(set) & u64::MAX >> (64 - count)
}

/// In each lane, the entry that `index` numbers, or else `index` itself.
#[inline(always)]
pub fn look_up(entries: &[Column], index: &Column) -> Column {
    if entries.len() > FEW {
        return column!(|l| entries.get(index.0[l] as usize).map_or(index.0[l], |entry| entry.0[l]));
    }
    let mut found = *index;
    for (number, &entry) in entries.iter().enumerate() {
        found = column!(|l| if index.0[l] == number as u32 { entry.0[l] } else { found.0[l] });
    }
    found
}

/// In each lane, adds to the entry that `index` numbers, if there is one.
#[inline(always)]
pub fn add_at(entries: &mut [Column], index: &Column, amount: &Column) {
    if entries.len() > FEW {
        return each!(|l| if let Some(entry) = entries.get_mut(index.0[l] as usize) {
            entry.0[l] = entry.0[l].wrapping_add(amount.0[l]);
        });
    }
    for (number, entry) in entries.iter_mut().enumerate() {
        let added = column!(|l| if index.0[l] == number as u32 { amount.0[l] } else { 0 });
        *entry = column!(|l| entry.0[l].wrapping_add(added.0[l]));
    }
}

/// Adds to `difference` the bits in which the rows of two cells differ.
#[inline(always)]
pub fn differ(mut difference: Column, left: &[Column], right: &[Column]) -> Column {
    for (a, b) in left.iter().zip(right) {
        each!(|l| difference.0[l] |= a.0[l] ^ b.0[l]);
        stay_in_lanes();
    }
    difference
}

/// Keeps the compiler from vectorising a loop across its rows, which takes slow gathers.
#[inline(always)]
fn stay_in_lanes() {
    std::hint::black_box(());
}

/// In each lane, the place of each key in a stable sort.
#[inline(always)]
pub fn rank(keys: &[Column], places: &mut [Column]) {
    if keys.len() > 4 * FEW {
        let mut order: Vec<usize> = Vec::new();
        return each!(|l| {
            order.splice(.., 0..keys.len());
            order.sort_by_key(|&member| keys[member].0[l]);
            (0..).zip(&order).for_each(|(place, &member)| places[member].0[l] = place);
        });
    }
    for (member, (&key, place)) in keys.iter().zip(places).enumerate() {
        let mut before = ZERO;
        for other in &keys[..member] {
            each!(|l| before.0[l] += (other.0[l] <= key.0[l]) as u32);
        }
        for other in &keys[member + 1..] {
            each!(|l| before.0[l] += (other.0[l] < key.0[l]) as u32);
        }
        *place = before;
    }
}

/// In each lane, sends each cell of `stride` rows to its place. `spare` has room for one row a cell.
#[inline(always)]
pub fn rearrange(rows: &mut [Column], stride: usize, places: &[Column], spare: &mut [Column]) {
    let spare = &mut spare[..places.len()];
    for offset in 0..stride {
        for (cell, copy) in spare.iter_mut().enumerate() {
            *copy = rows[cell * stride + offset];
        }
        if places.len() > FEW {
            for (copy, place) in spare.iter().zip(places) {
                each!(|l| rows[place.0[l] as usize * stride + offset].0[l] = copy.0[l]);
            }
            continue;
        }
        for cell in 0..places.len() {
            let mut found = ZERO;
            for (&copy, place) in spare.iter().zip(places) {
                found = column!(|l| if place.0[l] == cell as u32 { copy.0[l] } else { found.0[l] });
            }
            rows[cell * stride + offset] = found;
        }
    }
}

/// In each lane, sorts cells of `stride` rows as a kernel does: ascending, the last row highest.
#[inline(always)]
pub fn sort(rows: &mut [Column], stride: usize) {
    let mut next = stride;
    while next < rows.len() {
        let mut at = next;
        while at > 0 && order_pair(&mut rows[at - stride..at + stride]) {
            at -= stride;
        }
        next += stride;
    }
}

/// Puts two cells in order, and says whether that changed any lane.
#[inline(always)]
fn order_pair(rows: &mut [Column]) -> bool {
    let (left, right) = rows.split_at_mut(rows.len() / 2);
    let mut swap = ZERO;
    for (a, b) in left.iter().zip(&*right) {
        swap = column!(|l| if a.0[l] == b.0[l] { swap.0[l] } else { u32::MAX * (a.0[l] > b.0[l]) as u32 });
    }
    if !any!(|l| swap.0[l] != 0) {
        return false;
    }
    for (a, b) in left.iter_mut().zip(right) {
        let difference = column!(|l| (a.0[l] ^ b.0[l]) & swap.0[l]);
        *a = column!(|l| a.0[l] ^ difference.0[l]);
        *b = column!(|l| b.0[l] ^ difference.0[l]);
    }
    true
}

/// Work that gains from wider vectors. `run` must be inlined, with all that it calls.
pub trait Vectorised {
    fn run(self);
}

/// Does `work` with the widest vectors that this processor has.
pub fn dispatch(work: impl Vectorised) {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
        fn avx512(work: impl Vectorised) {
            work.run();
        }

        #[target_feature(enable = "avx2")]
        fn avx2(work: impl Vectorised) {
            work.run();
        }

        if is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
        {
            // SAFETY: the features were just detected.
            return unsafe { avx512(work) };
        } else if is_x86_feature_detected!("avx2") {
            // SAFETY: the feature was just detected.
            return unsafe { avx2(work) };
        }
    }
    work.run();
}
