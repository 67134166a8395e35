//! States as lists of bits, and permutations applied to them type by type.

use fastrand::Rng;
use leader_compiler::{Source, compile};

use crate::description::{Description, Field, Shape};
use crate::symmetry::size;

/// The new name of each member, for some scalarsets by their types.
pub type Renaming = Vec<(usize, Vec<usize>)>;

/// The layout that the compiler gives to some declarations.
pub struct Layout(pub Description);

impl Layout {
    pub fn of(declarations: &str) -> Layout {
        let source = Source::from_bytes("test.m", format!("{declarations} startstate end").as_bytes());
        let generated = compile(&source, &[]).unwrap_or_else(|_| panic!("rejected: {declarations}"));
        Layout(Description::from_json(&generated.description).expect("a description"))
    }

    /// A state in which each leaf has the code that `choose` gives for its number of values. A code
    /// past those is undefined. So are the slots for which it does not give 0.
    pub fn state(&self, choose: &mut impl FnMut(usize) -> usize) -> Vec<u64> {
        let mut bits = vec![false; 64 * self.0.words];
        self.0.variables.iter().for_each(|field| self.fill(field.ty, &mut bits[field.offset..], choose));
        self.rename(&words(&bits), &Vec::new())
    }

    /// A state with few distinct values or with many, as the random fall.
    pub fn random_state(&self, rng: &mut Rng) -> Vec<u64> {
        let (noise, usual) = (rng.choice([2, 10, 30, 100]).unwrap(), rng.choice([0, usize::MAX]).unwrap());
        self.state(&mut |values| if rng.u8(..100) < noise { rng.usize(..=values) } else { usual })
    }

    fn fill(&self, ty: usize, bits: &mut [bool], choose: &mut dyn FnMut(usize) -> usize) {
        let values = match &self.0.types[ty].shape {
            Shape::Record(fields) => {
                return fields
                    .iter()
                    .for_each(|field| self.fill(field.ty, &mut bits[field.offset..], choose));
            }
            &Shape::Array { element, cells, .. } => {
                return (0..cells.count)
                    .for_each(|cell| self.fill(element, &mut bits[cells.offset(cell)..], choose));
            }
            &Shape::Multiset { element, cells, empty_bit } => {
                for start in (0..cells.count).map(|slot| cells.offset(slot)) {
                    bits[start + empty_bit] = choose(1) != 0;
                    match bits[start + empty_bit] {
                        true => self.fill(element, &mut bits[start..], &mut |_| usize::MAX),
                        false => self.fill(element, &mut bits[start..], choose),
                    }
                }
                return;
            }
            Shape::Range { low, high } => (high - low + 1) as usize,
            Shape::Boolean | Shape::Integer => 2,
            _ => self.members(ty).len(),
        };
        let code = Some(choose(values)).filter(|&code| code < values).unwrap_or(usize::MAX);
        write(&mut bits[..self.0.types[ty].bits], code);
    }

    /// Each value of an enum, a scalarset or a union, as a type and an ordinal.
    fn members(&self, ty: usize) -> Vec<(usize, usize)> {
        match &self.0.types[ty].shape {
            Shape::Union(members) => members.iter().flat_map(|&member| self.members(member)).collect(),
            _ => (0..size(&self.0, ty) as usize).map(|ordinal| (ty, ordinal)).collect(),
        }
    }

    fn new_code(&self, ty: usize, code: usize, renaming: &Renaming) -> usize {
        let Some(&(own, ordinal)) = self.members(ty).get(code) else { return code };
        renaming
            .iter()
            .find(|(set, _)| *set == own)
            .map_or(code, |(_, names)| code - ordinal + names[ordinal])
    }

    pub fn rename(&self, state: &[u64], renaming: &Renaming) -> Vec<u64> {
        let mut bits: Vec<bool> =
            (0..64 * state.len()).map(|bit| state[bit / 64] >> (bit % 64) & 1 != 0).collect();
        self.rename_fields(&self.0.variables, &mut bits, renaming);
        words(&bits)
    }

    fn rename_fields(&self, fields: &[Field], bits: &mut [bool], renaming: &Renaming) {
        fields.iter().for_each(|field| self.rename_value(field.ty, &mut bits[field.offset..], renaming));
    }

    fn rename_value(&self, ty: usize, bits: &mut [bool], renaming: &Renaming) {
        let (index, element, cells) = match self.0.types[ty].shape {
            Shape::Record(ref fields) => return self.rename_fields(fields, bits, renaming),
            Shape::Array { index, element, cells } => (Some(index), element, cells),
            Shape::Multiset { element, cells, .. } => (None, element, cells),
            _ => {
                let bits = &mut bits[..self.0.types[ty].bits];
                return write(bits, self.new_code(ty, words(bits)[0] as usize, renaming));
            }
        };
        let mut items: Vec<_> =
            (0..cells.count).map(|at| (at, bits[cells.offset(at)..][..cells.bits].to_vec())).collect();
        items.iter_mut().for_each(|(_, item)| self.rename_value(element, item, renaming));
        match index {
            Some(index) => items.sort_by_key(|&(at, _)| self.new_code(index, at, renaming)),
            None => items.sort_by(|(_, a), (_, b)| a.iter().rev().cmp(b.iter().rev())),
        }
        for (at, (_, item)) in items.iter().enumerate() {
            bits[cells.offset(at)..][..cells.bits].copy_from_slice(item);
        }
    }

    /// Every way to rename the members of these scalarsets.
    pub fn renamings(&self, sets: &[usize]) -> Vec<Renaming> {
        let Some((&set, others)) = sets.split_first() else { return vec![Vec::new()] };
        let orders = (0..size(&self.0, set) as usize).fold(vec![Vec::new()], |orders, member| {
            let insert = |order: Vec<usize>| {
                (0..=member).map(move |at| [&order[..at], &[member], &order[at..]].concat())
            };
            orders.into_iter().flat_map(insert).collect()
        });
        let extend =
            |rest: Renaming| orders.iter().map(move |order| [&rest[..], &[(set, order.clone())]].concat());
        self.renamings(others).into_iter().flat_map(extend).collect()
    }

    pub fn random_renaming(&self, sets: &[usize], rng: &mut Rng) -> Renaming {
        let shuffled = |&set: &usize| {
            let mut names: Vec<usize> = (0..size(&self.0, set) as usize).collect();
            rng.shuffle(&mut names);
            (set, names)
        };
        sets.iter().map(shuffled).collect()
    }
}

fn write(bits: &mut [bool], code: usize) {
    bits.iter_mut().enumerate().for_each(|(position, bit)| *bit = code >> position & 1 != 0);
}

fn words(bits: &[bool]) -> Vec<u64> {
    bits.chunks(64).map(|word| word.iter().rfold(0, |high, &bit| high << 1 | u64::from(bit))).collect()
}
