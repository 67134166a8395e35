//! Makes the graph of an explored state space, by firing every rule once more.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;

use super::Graph;
use super::steps::{BLOCK, Block, Steps};
use crate::Limit;
use crate::budget::{Budget, Reservation, StopCheck};
use crate::containers::{Bits, Buffer, Interner, MAX_ORDER};
use crate::description::Purpose;
use crate::explicit::{Expansion, Explored};
use crate::graph::{Edge, Node};
use crate::kernel::{LANES, Lanes, Origin, Tasks};
use crate::pool::Queue;
use crate::runner::RawNote;
use crate::temporal::fairness::Label;

/// The most labels that a thread remembers, of each kind.
const MAX_REMEMBERED: usize = 1 << 12;
/// What a label's note takes besides its words, with what a party to the step keeps of it.
const NOTE_BYTES: u64 = 128;

impl Graph {
    /// A node is a state's number in `explored`. Labels keep the notes that pass `is_wanted`.
    pub(crate) fn new(explored: &Explored, is_wanted: impl Fn(Purpose) -> bool) -> Result<Graph, Limit> {
        let (budget, nodes) = (explored.context.budget, explored.len());
        if nodes > MAX_ORDER {
            return Err(Limit::Capacity);
        }
        let truths = (0..explored.description.truth_slots).map(|_| Bits::empty(nodes, budget));
        let mut blocks = Buffer::with_capacity(nodes.div_ceil(BLOCK), budget)?;
        (0..nodes.div_ceil(BLOCK)).try_for_each(|_| blocks.push(Block::default(), budget))?;
        let builder = Builder {
            explored,
            queue: Queue::new(0..nodes, BLOCK),
            wanted: explored.description.notes.iter().map(|note| is_wanted(note.purpose)).collect(),
            labels: Mutex::new(Labels { numbers: Interner::default(), bytes: 0, notes: budget.nothing() }),
            assembly: Mutex::new(Assembly { blocks, truths: truths.collect::<Result<_, _>>()? }),
        };
        explored.parallel(|_| builder.work()).into_iter().collect::<Result<(), Limit>>()?;
        let Assembly { blocks, truths } =
            builder.assembly.into_inner().unwrap_or_else(PoisonError::into_inner);
        let Labels { numbers, notes, .. } =
            builder.labels.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (starts, labels) = (explored.starts().end, numbers.into_values());
        Ok(Graph { starts, steps: Steps { nodes, blocks }, labels, truths, _notes: notes })
    }
}

/// What the threads share.
struct Builder<'a> {
    explored: &'a Explored<'a>,
    queue: Queue,
    /// For each of the description's notes, whether labels keep it.
    wanted: Vec<bool>,
    labels: Mutex<Labels>,
    assembly: Mutex<Assembly>,
}

struct Labels {
    numbers: Interner<Label>,
    /// The memory that their notes take.
    bytes: u64,
    notes: Reservation,
}

/// The graph so far.
struct Assembly {
    blocks: Buffer<Block>,
    truths: Vec<Bits>,
}

/// One thread's block, before it is packed.
#[derive(Default)]
struct Draft {
    bounds: Vec<usize>,
    edges: Buffer<Edge>,
    /// Each truth slot's lanes in each batch, with the batch's first node.
    truths: Buffer<(usize, Node, Lanes)>,
    /// The steps of a batch, by lane.
    sorted: Buffer<(Origin, Edge)>,
    /// The labels met lately that have no notes, by origin without its lane.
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
        let (mut expander, mut draft) = (self.explored.expander(), Draft::default());
        while let Some(Range { start, end }) = self.queue.take() {
            draft.bounds = vec![0];
            for batch in Vec::from_iter(start as Node..end as Node).chunks(expander.lanes()) {
                let expansion = expander.expand(batch, tasks)?;
                for (slot, &lanes) in expansion.truths.iter().enumerate() {
                    draft.truths.push((slot, batch[0], lanes), budget)?;
                }
                draft.add(self, &expansion, batch.len())?;
            }
            let block = Block::new(&draft.bounds, &draft.edges, budget)?;
            draft.edges.truncate(0);
            let mut assembly = lock(&self.assembly);
            assembly.blocks[start / BLOCK] = block;
            while let Some((slot, first, lanes)) = draft.truths.pop() {
                assembly.truths[slot].insert_from(first, lanes);
            }
        }
        Ok(())
    }
}

impl Labels {
    fn number(&mut self, label: &Label, budget: &Budget) -> Result<u32, Limit> {
        if let Some(number) = self.numbers.get(label) {
            return Ok(number);
        }
        self.bytes += label.notes.iter().map(|(_, words)| NOTE_BYTES + 8 * words.len() as u64).sum::<u64>();
        self.notes.resize(self.bytes)?;
        self.numbers.number(label.clone(), budget)
    }
}

impl Draft {
    /// Adds `count` nodes, the edges of each in the order of their rules and instances.
    fn add(&mut self, builder: &Builder, expansion: &Expansion, count: usize) -> Result<(), Limit> {
        let (budget, steps) = (builder.explored.context.budget, expansion.edges);
        let mut notes =
            Vec::from_iter(expansion.notes.iter().filter(|raw| builder.wanted[raw.note as usize]));
        notes.sort_by_key(|raw| raw.origin);

        // Each lane's place in `sorted`, which has become its end once the steps are there.
        let mut places = [0; LANES + 1];
        steps.iter().for_each(|(origin, _)| places[origin.lane() + 1] += 1);
        (1..LANES).for_each(|lane| places[lane] += places[lane - 1]);
        self.sorted.truncate(0);
        let blank = (Origin::default(), Edge { target: 0, label: 0 });
        self.sorted.spare(steps.len(), budget)?.resize(steps.len(), blank);
        let mut stop_check = StopCheck::new(budget);
        for &(origin, target) in steps {
            stop_check.tick()?;
            let label = self.label(builder, origin, &notes)?;
            self.sorted[places[origin.lane()]] = (origin, Edge { target, label });
            places[origin.lane()] += 1;
        }

        let mut begin = 0;
        for &end in &places[..count] {
            self.sorted[std::mem::replace(&mut begin, end)..end].sort_by_key(|&(origin, _)| origin);
            self.bounds.push(self.edges.len() + end);
        }
        self.edges.spare(steps.len(), budget)?.extend(self.sorted.iter().map(|&(_, edge)| edge));
        Ok(())
    }

    /// The number of a step's label. The notes are in the order of their origins.
    #[inline]
    fn label(&mut self, builder: &Builder, origin: Origin, notes: &[&RawNote]) -> Result<u32, Limit> {
        let (rule, instance) = (origin.rule(), origin.instance());
        let number = |label: &Label| lock(&builder.labels).number(label, builder.explored.context.budget);
        let later = &notes[notes.partition_point(|raw| raw.origin < origin)..];
        let mut notes = later.iter().take_while(|raw| raw.origin == origin).peekable();
        if notes.peek().is_none() {
            let number = |_: &Origin| number(&Label { rule, instance, notes: Vec::new() });
            return remember(&mut self.plain, Origin::new(0, rule, instance), number);
        }
        let notes = notes.map(|raw| (raw.note, raw.value.clone())).collect();
        remember(&mut self.noted, Label { rule, instance, notes }, number)
    }
}

/// Asks for a key's number only if it is not among those met lately.
#[inline]
fn remember<K: Eq + std::hash::Hash>(
    known: &mut HashMap<K, u32>,
    key: K,
    ask: impl FnOnce(&K) -> Result<u32, Limit>,
) -> Result<u32, Limit> {
    if let Some(&number) = known.get(&key) {
        return Ok(number);
    } else if known.len() == MAX_REMEMBERED {
        known.clear();
    }
    let number = ask(&key)?;
    known.insert(key, number);
    Ok(number)
}
