//! Which parameters can share memory with each other, or with the state.

use std::collections::{HashMap, HashSet};

use super::node::{Node, visit};
use super::path::{Base, Path, Step, Term};
use crate::ir::Position;

/// What the arguments of one routine can be, over all its calls. A rule has the default.
#[derive(Clone, Default, PartialEq)]
pub struct Aliases {
    /// The parts of the state that each parameter can name, with their indices left out.
    targets: HashMap<usize, HashSet<Path>>,
    /// The positions of parameters that can overlap, in both orders.
    pairs: HashSet<(usize, usize)>,
}

impl Aliases {
    /// Those of each routine, or `None` if no call from the `roots` leads to it.
    pub fn of_routines(roots: &[Vec<Node>], routines: &[Vec<Node>]) -> Vec<Option<Aliases>> {
        let mut all = vec![None; routines.len()];
        roots.iter().for_each(|root| Aliases::default().pass_on(root, &mut all));
        // A routine calls only itself and earlier ones.
        for (position, routine) in routines.iter().enumerate().rev() {
            let mut known = None;
            while known != all[position] {
                known = all[position].clone();
                known.iter().for_each(|own| own.pass_on(routine, &mut all));
            }
        }
        all
    }

    fn pass_on(&self, code: &[Node], all: &mut [Option<Aliases>]) {
        visit(code, &mut |node| {
            let Node::Call(call) = node else { return };
            let callee = all[call.routine.index()].get_or_insert_default();
            for (position, argument) in call.arguments.iter().enumerate() {
                let path = argument.map(|_| Term::Unknown);
                let targets = match path.base {
                    Base::Variable(_) => vec![path],
                    base => self.targets_of(base).map(|target| target.then(&path.steps)).collect(),
                };
                targets
                    .into_iter()
                    .for_each(|target| _ = callee.targets.entry(position).or_default().insert(target));
                for other in (0..position).filter(|&other| self.overlap(argument, &call.arguments[other])) {
                    callee.pairs.extend([(position, other), (other, position)]);
                }
            }
        });
    }

    fn targets_of(&self, base: Base) -> impl Iterator<Item = &Path> {
        let Base::Parameter(position, _) = base else { return None.into_iter().flatten() };
        self.targets.get(&position).into_iter().flatten()
    }

    /// Whether this memory can have no other name.
    pub fn is_unique(&self, base: Base) -> bool {
        match base {
            Base::Parameter(own, _) => {
                !self.targets.contains_key(&own) && self.pairs.iter().all(|pair| pair.0 != own)
            }
            base => matches!(base, Base::Local(_)),
        }
    }

    /// Whether two paths can share memory.
    pub fn overlap(&self, a: &Path, b: &Path) -> bool {
        self.overlap_unless(a, b, &|_, _| false)
    }

    /// The same, given when an index of `a` is known to differ from one of `b`.
    pub fn overlap_unless(&self, a: &Path, b: &Path, differ: &impl Fn(&Term, &Term) -> bool) -> bool {
        let meet = |before_a: &[Step], before_b: &[Step]| {
            let mut pairs = before_a.iter().chain(&a.steps).zip(before_b.iter().chain(&b.steps));
            !pairs.any(|(a, b)| a.parts_from(b, differ))
        };
        match (a.base, b.base) {
            (Base::State, other) | (other, Base::State) => {
                matches!(other, Base::State | Base::Variable(_)) || self.targets_of(other).next().is_some()
            }
            (x, y) if x == y => meet(&[], &[]),
            (Base::Parameter(x, _), Base::Parameter(y, _)) => self.pairs.contains(&(x, y)),
            (x, y) => {
                self.targets_of(x).any(|target| target.base == y && meet(&target.steps, &[]))
                    || self.targets_of(y).any(|target| target.base == x && meet(&[], &target.steps))
            }
        }
    }
}
