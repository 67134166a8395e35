//! All the accesses of a piece of code, with those of the routines that it calls.

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use super::alias::Aliases;
use super::node::{Effect, Invocation, Node};
use super::path::{Base, Path, Step, Term};
use crate::ir::*;
use crate::span::Span;

/// The reads, and the changes, of one base that are told apart in full. As many again are told
/// apart up to their first index, and the rest not at all. That bounds the size of a summary.
const MOST_ACCESSES: usize = 128;
/// The most loads and operators in a term.
const LARGEST_TERM: usize = 12;
/// The most places whose values are remembered, and the most pairs known to differ.
const MOST_FACTS: usize = 32;

/// An access in a [`Footprint`]. Its terms are exact: a load in one is of a path that the code
/// never writes, so equal terms with no `Unknown` in them are equal values.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Access {
    pub path: Path,
    pub effect: Effect,
    /// Pairs of an index in the path and a value that it differs from whenever this happens.
    pub distinct: Vec<(Term, Term)>,
    /// Whether it is in a loop within the code.
    pub repeated: bool,
}

/// Where an access comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin {
    Statement(Span),
    /// The access at a position in a routine's summary.
    Callee(RoutineId, usize),
}

/// The accesses of some code to the memory that exists outside it, in no order.
#[derive(Default)]
pub struct Footprint {
    pub accesses: IndexMap<Access, IndexSet<Origin>>,
    /// The positions of the reads and of the changes of each base.
    by_base: BTreeMap<Base, [Vec<usize>; 2]>,
}

impl Footprint {
    fn insert(&mut self, mut access: Access, origins: impl IntoIterator<Item = Origin>) {
        let changes = access.effect != Effect::Read;
        let is_full = self.by_base.len() > MOST_VARIABLES || self.by_base.contains_key(&Base::State);
        if is_full && matches!(access.path.base, Base::Variable(_)) {
            access = access.widened(Base::State.into());
        }
        let group = &mut self.by_base.entry(access.path.base).or_default()[usize::from(changes)];
        if group.len() >= MOST_ACCESSES && !self.accesses.contains_key(&access) {
            let first_index = access.path.steps.iter().position(|step| matches!(step, Step::Index(_)));
            access
                .path
                .steps
                .truncate(first_index.filter(|_| group.len() < 2 * MOST_ACCESSES).map_or(0, |at| at + 1));
            access = access.widened(access.path.clone());
        }
        let next = self.accesses.len();
        let entry = self.accesses.entry(access);
        group.extend((entry.index() == next).then_some(next));
        entry.or_default().extend(origins);
    }

    pub fn at(&self, position: usize) -> &Access {
        self.accesses.get_index(position).expect("a position in the footprint").0
    }

    /// The accesses that write, with their positions.
    pub fn changes(&self) -> impl Iterator<Item = (usize, &Access)> {
        self.accesses.keys().enumerate().filter(|(_, access)| access.effect != Effect::Read)
    }

    /// The positions of the reads, or of the changes, that could overlap a base.
    pub fn near(&self, base: Base, changes: bool) -> impl Iterator<Item = usize> {
        let is_vague = |base| matches!(base, Base::Parameter(..) | Base::State);
        let others = self.by_base.iter().take_while(move |(other, _)| is_vague(base) || is_vague(**other));
        let own = self.by_base.get(&base).filter(|_| !is_vague(base));
        others
            .map(|(_, groups)| groups)
            .chain(own)
            .flat_map(move |groups| &groups[usize::from(changes)])
            .copied()
    }

    pub fn may_change(&self, path: &Path, aliases: &Aliases) -> bool {
        self.near(path.base, true).any(|position| aliases.overlap(path, &self.at(position).path))
    }
}

/// The footprints of routines, in terms of their parameters.
pub struct Summaries(Vec<Footprint>);

impl Summaries {
    /// Sums up the routines for which `aliases` gives an answer. That must include their callees.
    pub fn new<'a>(routines: &[Vec<Node>], aliases: impl Fn(usize) -> Option<&'a Aliases>) -> Summaries {
        let mut all = Summaries(Vec::new());
        for (position, code) in routines.iter().enumerate() {
            all.0.push(Footprint::default());
            let Some(aliases) = aliases(position) else { continue };
            // A recursive call stands for all that has been found so far, until no more is.
            loop {
                let (found, callees) = all.collect(code, aliases);
                let own = &mut all.0[position];
                let before = own.accesses.len();
                found.accesses.into_iter().for_each(|(access, origins)| own.insert(access, origins));
                if own.accesses.len() == before || !callees.contains(&position) {
                    break;
                }
            }
        }
        all
    }

    pub fn of_routine(&self, routine: RoutineId) -> &Footprint {
        &self.0[routine.index()]
    }

    /// The footprint of code in a routine or a rule with these aliases.
    pub fn footprint(&self, code: &[Node], aliases: &Aliases) -> Footprint {
        self.collect(code, aliases).0
    }

    /// Also gives the positions of the routines that the code calls.
    fn collect(&self, code: &[Node], aliases: &Aliases) -> (Footprint, HashSet<usize>) {
        let (found, known, copies, distinct, inner, callees) = Default::default();
        let mut walk =
            Walk { summaries: self, aliases, found, known, copies, distinct, inner, callees, loops: 0 };
        walk.block(code);
        let Walk { found, inner, callees, .. } = walk;
        let mut verdicts = HashMap::new();
        let mut is_stable = |path: &Path| {
            let judge = || !inner.contains(&path.base) && !found.may_change(path, aliases);
            *verdicts.entry(path.clone()).or_insert_with(judge)
        };
        let mut exact =
            |term: &Term| if term.rests_on(&mut is_stable) { term.clone() } else { Term::Unknown };
        let mut footprint = Footprint::default();
        for (access, origins) in found.accesses.iter().filter(|(it, _)| !inner.contains(&it.path.base)) {
            footprint.insert(access.map(access.path.map(&mut exact), &mut exact), origins.iter().copied());
        }
        (footprint, callees)
    }
}

impl Access {
    /// An access to a larger path, of which nothing is known but whether it reads or changes.
    fn widened(&self, path: Path) -> Access {
        let effect = if self.effect == Effect::Read { Effect::Read } else { Effect::Write(Term::Unknown) };
        Access { path, effect, distinct: Vec::new(), repeated: true }
    }

    /// The same access to another path, with its other terms changed.
    fn map(&self, path: Path, mut change: impl FnMut(&Term) -> Term) -> Access {
        let effect = if let Effect::Write(value) = &self.effect {
            Effect::Write(change(value))
        } else {
            self.effect.clone()
        };
        let distinct = self.distinct.iter().map(|(index, other)| (change(index), change(other)));
        let distinct =
            distinct.filter(|(index, other)| *index != Term::Unknown && *other != Term::Unknown).collect();
        Access { path, effect, distinct, repeated: self.repeated }
    }
}

/// Goes through code in order, and replaces each load whose value is known from an earlier store.
struct Walk<'a> {
    summaries: &'a Summaries,
    aliases: &'a Aliases,
    found: Footprint,
    known: Vec<(Path, Term)>,
    copies: HashMap<Base, Term>,
    distinct: Vec<(Term, Term)>,
    /// The memory that the code itself makes.
    inner: HashSet<Base>,
    callees: HashSet<usize>,
    loops: usize,
}

impl Walk<'_> {
    fn block(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Access(path, effect, statement) => self.access(path, effect, *statement),
                Node::Call(call) => self.call(call),
                Node::Branch(arms) => self.perhaps(|walk| {
                    for arm in arms {
                        walk.block(&arm.test);
                        walk.perhaps(|walk| walk.block(&arm.body));
                    }
                }),
                Node::Loop(inner) => {
                    self.inner.extend(
                        inner.name.into_iter().flat_map(|name| [Base::Counter(name), Base::Slot(name)]),
                    );
                    self.known.clear();
                    self.loops += 1;
                    self.perhaps(|walk| walk.block(&inner.body));
                    self.loops -= 1;
                }
                Node::Declare(local) => {
                    self.inner.insert(Base::Local(*local));
                    self.forget(&Base::Local(*local).into());
                }
                Node::Distinct(a, b) => self.distinct.push((self.term(a, None), self.term(b, None))),
                _ => {}
            }
        }
    }

    /// Follows code that may not run.
    fn perhaps(&mut self, follow: impl FnOnce(&mut Self)) {
        let (known, distinct) = (self.known.clone(), self.distinct.len());
        follow(self);
        self.known.retain(|fact| known.contains(fact));
        self.distinct.truncate(distinct);
    }

    fn access(&mut self, path: &Path, effect: &Effect, statement: Span) {
        let plain =
            Access { path: path.clone(), effect: effect.clone(), distinct: Vec::new(), repeated: false };
        let access = plain.map(self.path(path, None), |term| self.term(term, None));
        if *effect != Effect::Read {
            self.forget(&access.path);
        }
        match (&access.effect, path.base) {
            (Effect::Write(value), Base::Copy(..)) => _ = self.copies.insert(path.base, value.clone()),
            (Effect::Write(Term::Unknown | Term::Cleared), _) => {}
            (Effect::Write(value), _) if self.known.len() < MOST_FACTS => {
                // Other indices could come to name another element.
                let is_fixed = |term: &Term| term.rests_on(&mut |path| matches!(path.base, Base::Counter(_)));
                self.known
                    .extend(access.path.terms().all(is_fixed).then(|| (access.path.clone(), value.clone())));
            }
            _ => {}
        }
        self.record(access, Origin::Statement(statement));
    }

    fn call(&mut self, call: &Invocation) {
        let summary = self.summaries.of_routine(call.routine);
        self.callees.insert(call.routine.index());
        for (_, change) in summary.changes() {
            if !self.known.is_empty() {
                self.forget(&self.path(&change.path.map(|_| Term::Unknown), Some(call)));
            }
        }
        // A summary that is full stays so in its callers, or each would list its variables again.
        if summary.by_base.contains_key(&Base::State) {
            self.found.by_base.entry(Base::State).or_default();
        }
        for (position, access) in summary.accesses.keys().enumerate() {
            let access = access.map(self.path(&access.path, Some(call)), |term| self.term(term, Some(call)));
            self.record(access, Origin::Callee(call.routine, position));
        }
        if let Some(result) = &call.result {
            self.inner.insert(result.base);
            self.forget(result);
        }
    }

    fn record(&mut self, mut access: Access, origin: Origin) {
        if access.path.base.is_transient() && access.effect != Effect::Read {
            self.inner.insert(access.path.base);
        }
        let pairs = self.distinct.iter().rev().take(MOST_FACTS).flat_map(|(a, b)| [(a, b), (b, a)]);
        let relevant = pairs.filter(|(index, _)| access.path.terms().any(|term| term == *index));
        for pair in Vec::from_iter(relevant.map(|(a, b)| (a.clone(), b.clone()))) {
            if access.distinct.len() < MOST_FACTS && !access.distinct.contains(&pair) {
                access.distinct.push(pair);
            }
        }
        access.repeated |= self.loops > 0;
        self.found.insert(access, [origin]);
    }

    fn forget(&mut self, changed: &Path) {
        self.known.retain(|(path, _)| !self.aliases.overlap(path, changed));
    }

    /// A path of this code, or of the routine that it is calling.
    fn path(&self, path: &Path, call: Option<&Invocation>) -> Path {
        let own = path.map(|term| self.term(term, call));
        match (path.base, call) {
            (Base::Parameter(position, _), Some(call)) => {
                self.path(&call.arguments[position], None).then(&own.steps)
            }
            _ => own,
        }
    }

    fn term(&self, term: &Term, call: Option<&Invocation>) -> Term {
        let term = match term {
            Term::Load(path) => {
                let path = self.path(path, call);
                let known = self.known.iter().find(|(known, _)| *known == path).map(|(_, value)| value);
                known
                    .or(self.copies.get(&path.base).filter(|_| path.steps.is_empty()))
                    .cloned()
                    .unwrap_or_else(|| Term::load(path))
            }
            Term::Arithmetic(operator, operands) => {
                Term::arithmetic(*operator, operands.each_ref().map(|operand| self.term(operand, call)))
            }
            fixed => return fixed.clone(),
        };
        if size(&term) > LARGEST_TERM { Term::Unknown } else { term }
    }
}

fn size(term: &Term) -> usize {
    match term {
        Term::Load(path) => 1 + path.terms().map(size).sum::<usize>(),
        Term::Arithmetic(_, operands) => 1 + operands.iter().map(size).sum::<usize>(),
        _ => 0,
    }
}
