//! Makes the graph of an explored state space, by firing every rule once more.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;

use super::Graph;
use crate::Limit;
use crate::budget::Budget;
use crate::containers::{Bits, Buffer, Digraph, Interner, MAX_ORDER};
use crate::description::Purpose;
use crate::explicit::{Expansion, Explored};
use crate::graph::{Adjacency, Edge, Node};
use crate::kernel::{LANES, Lanes, Origin, Tasks};
use crate::pool::Queue;
use crate::runner::RawNote;
use crate::temporal::fairness::Label;

/// The nodes that a thread takes at once.
const PIECE: usize = 32 * LANES;

impl Graph {
    /// A node is a state's number in `explored`. Labels keep the notes that pass `is_wanted`.
    pub(crate) fn new(
        explored: &Explored,
        transitions: u64,
        is_wanted: impl Fn(Purpose) -> bool,
    ) -> Result<Graph, Limit> {
        let (budget, nodes) = (explored.context.budget, explored.len());
        if nodes > MAX_ORDER {
            return Err(Limit::Capacity);
        }
        let truths = (0..explored.description.truth_slots).map(|_| Bits::empty(nodes, budget));
        let builder = Builder {
            explored,
            queue: Queue::new(0..nodes, PIECE),
            wanted: explored.description.notes.iter().map(|note| is_wanted(note.purpose)).collect(),
            labels: Mutex::default(),
            assembly: Mutex::new(Assembly {
                steps: Adjacency::with_capacity(nodes, transitions as usize, budget)?,
                truths: truths.collect::<Result<_, _>>()?,
                early: BTreeMap::new(),
            }),
        };
        explored.parallel(|_| builder.work()).into_iter().collect::<Result<(), Limit>>()?;
        let Assembly { steps, truths, .. } =
            builder.assembly.into_inner().unwrap_or_else(PoisonError::into_inner);
        let labels = builder.labels.into_inner().unwrap_or_else(PoisonError::into_inner).into_values();
        Ok(Graph { starts: explored.starts().end, steps, labels, truths })
    }
}

/// What the threads share.
struct Builder<'a> {
    explored: &'a Explored<'a>,
    queue: Queue,
    /// For each of the description's notes, whether labels keep it.
    wanted: Vec<bool>,
    labels: Mutex<Interner<Label>>,
    assembly: Mutex<Assembly>,
}

/// The graph so far.
struct Assembly {
    steps: Adjacency,
    truths: Vec<Bits>,
    /// The pieces that were ready before their turn, by first node.
    early: BTreeMap<usize, Adjacency>,
}

/// One thread's working space.
#[derive(Default)]
struct EdgeSorter {
    /// The steps of a batch, by lane.
    lanes: Vec<Vec<(Origin, Node)>>,
    notes: Vec<RawNote>,
    /// The labels met so far that have no notes, by origin without its lane.
    plain: HashMap<Origin, u32>,
    noted: HashMap<Label, u32>,
}

/// A panic in another thread is passed on when that is joined.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Builder<'_> {
    fn work(&self) -> Result<(), Limit> {
        let budget = self.explored.context.budget;
        let mut tasks = Tasks::INSPECT | Tasks::FIRE | Tasks::SELF_LOOPS;
        if self.wanted.contains(&true) {
            tasks = tasks | Tasks::NOTES;
        }
        let (mut expander, mut sorter) = (self.explored.expander(), EdgeSorter::default());
        while let Some(Range { start, end }) = self.queue.take() {
            let mut piece = Adjacency::with_capacity(end - start, 4 * PIECE, budget)?;
            let mut truths: Buffer<(usize, Node, Lanes)> = Buffer::default();
            for batch in Vec::from_iter(start as Node..end as Node).chunks(expander.lanes()) {
                budget.interrupted()?;
                let expansion = expander.expand(batch, tasks);
                for (slot, &lanes) in expansion.truths.iter().enumerate() {
                    truths.push((slot, batch[0], lanes), budget)?;
                }
                sorter.add(self, &expansion, batch.len(), &mut piece)?;
            }
            lock(&self.assembly).add(start, piece, &truths, budget)?;
        }
        Ok(())
    }
}

impl Assembly {
    fn add(
        &mut self,
        first: usize,
        piece: Adjacency,
        truths: &[(usize, Node, Lanes)],
        budget: &Budget,
    ) -> Result<(), Limit> {
        for &(slot, first, lanes) in truths {
            self.truths[slot].insert_from(first, lanes);
        }
        self.early.insert(first, piece);
        while let Some(piece) = self.early.remove(&self.steps.order()) {
            self.steps.append(&piece, budget)?;
        }
        Ok(())
    }
}

impl EdgeSorter {
    /// Adds `count` nodes to `piece`, the edges of each in the order of their rules and instances.
    fn add(
        &mut self,
        builder: &Builder,
        expansion: &Expansion,
        count: usize,
        piece: &mut Adjacency,
    ) -> Result<(), Limit> {
        self.notes.clear();
        self.notes.extend(expansion.notes.iter().filter(|raw| builder.wanted[raw.note as usize]).cloned());
        self.notes.sort_by_key(|raw| raw.origin);
        let mut lanes = std::mem::take(&mut self.lanes);
        lanes.resize_with(count, Vec::new);
        for &(origin, target) in expansion.edges {
            lanes[origin.lane()].push((origin, target));
        }
        for steps in &mut lanes {
            steps.sort_by_key(|&(origin, _)| origin);
            let edges =
                steps.drain(..).map(|(origin, target)| Edge { target, label: self.label(builder, origin) });
            piece.push(edges, builder.explored.context.budget)?;
        }
        self.lanes = lanes;
        Ok(())
    }

    #[inline]
    fn label(&mut self, builder: &Builder, origin: Origin) -> u32 {
        let (rule, instance) = (origin.rule(), origin.instance());
        let number = |label: &Label| lock(&builder.labels).number(label);
        let later = &self.notes[self.notes.partition_point(|raw| raw.origin < origin)..];
        let mut notes = later.iter().take_while(|raw| raw.origin == origin).peekable();
        if notes.peek().is_none() {
            let label = || number(&Label { rule, instance, notes: Vec::new() });
            return *self.plain.entry(Origin::new(0, rule, instance)).or_insert_with(label);
        }
        let notes = notes.map(|raw| (raw.note, raw.value.clone())).collect();
        *self.noted.entry(Label { rule, instance, notes }).or_insert_with_key(number)
    }
}
