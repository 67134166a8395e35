//! One step from each state, and the cycles to which those steps lead.

use std::sync::{Mutex, PoisonError};

use crate::Limit;
use crate::budget::StopCheck;
use crate::containers::{Bits, Buffer};
use crate::explicit::Explored;
use crate::graph::Node;
use crate::kernel::LANES;

/// The nodes that a thread takes at once.
const PIECE: usize = 32 * LANES;

pub(super) struct Forest {
    /// One node of each cycle. A state with no link to another is a cycle by itself.
    pub roots: Buffer<Node>,
    /// For each node, the position in `roots` of one that it can reach.
    pub root_of: Buffer<u32>,
}

impl Forest {
    pub fn new(explored: &Explored) -> Result<Forest, Limit> {
        let (budget, nodes) = (explored.context.budget, explored.len());
        // An entry is the node's successor until the node is placed, and then its root's position.
        let (mut links, mut roots) = (successors(explored)?, Buffer::default());
        let (mut seen, mut placed) = (Bits::empty(nodes, budget)?, Bits::empty(nodes, budget)?);
        let mut stop_check = StopCheck::new(budget);
        for first in (0..nodes as Node).rev() {
            let mut node = first;
            while seen.insert(node) {
                stop_check.tick()?;
                node = links[node as usize];
            }
            let root = if placed.has(node) {
                links[node as usize]
            } else {
                roots.push(node, budget)?;
                roots.len() as u32 - 1
            };
            node = first;
            while placed.insert(node) {
                stop_check.tick()?;
                node = std::mem::replace(&mut links[node as usize], root);
            }
        }
        Ok(Forest { roots, root_of: links })
    }
}

/// For each node, another that it leads to, or else itself.
fn successors(explored: &Explored) -> Result<Buffer<Node>, Limit> {
    let mut successors = Buffer::filled(0, explored.len(), explored.context.budget)?;
    let pieces = Mutex::new(successors.chunks_mut(PIECE).enumerate());
    let take = || pieces.lock().unwrap_or_else(PoisonError::into_inner).next();
    let outcomes = explored.parallel(|_| {
        std::iter::from_fn(take).try_for_each(|(number, piece)| {
            explored.index.follow_links(number * PIECE, piece);
            explored.context.budget.interrupted()
        })
    });
    outcomes.into_iter().collect::<Result<(), Limit>>()?;
    Ok(successors)
}
