//! Shortest paths.

use super::{Buffer, Digraph};
use crate::Limit;
use crate::budget::{Budget, StopCheck};

const UNSEEN: u32 = 0;

/// Breadth-first searches that share their memory, so that each costs only what it visits.
pub(crate) struct PathFinder<'m> {
    budget: &'m Budget,
    /// `UNSEEN`, or 1 more than the vertex's parent. A source is its own parent.
    parents: Buffer<u32>,
    queue: Buffer<u32>,
}

impl<'m> PathFinder<'m> {
    /// For graphs of up to `order` vertices.
    pub(crate) fn new(order: usize, budget: &'m Budget) -> Result<Self, Limit> {
        Ok(PathFinder { budget, parents: Buffer::filled(UNSEEN, order, budget)?, queue: Buffer::default() })
    }

    /// The vertices of a shortest path from a source to a goal, both included.
    pub(crate) fn find(
        &mut self,
        graph: &impl Digraph,
        sources: impl IntoIterator<Item = u32>,
        mut is_goal: impl FnMut(u32) -> bool,
    ) -> Result<Option<Vec<u32>>, Limit> {
        while let Some(vertex) = self.queue.pop() {
            self.parents[vertex as usize] = UNSEEN;
        }
        for source in sources {
            self.offer(source, source)?;
        }
        let mut stop_check = StopCheck::new(self.budget);
        let mut next = 0;
        while next < self.queue.len() {
            // Free arcs lengthen this level, and must all be followed before the next is begun.
            let level = next;
            while let Some(&vertex) = self.queue.get(next) {
                stop_check.tick()?;
                if is_goal(vertex) {
                    return Ok(Some(self.path_to(vertex)));
                }
                self.offer_all(vertex, |offer| graph.for_each_free_successor(vertex, offer))?;
                next += 1;
            }
            for position in level..next {
                stop_check.tick()?;
                let vertex = self.queue[position];
                self.offer_all(vertex, |offer| graph.for_each_successor(vertex, offer))?;
            }
        }
        Ok(None)
    }

    /// The vertices after `from` on a shortest path of at least one arc from `from` to `to`.
    pub(crate) fn onward(
        &mut self,
        graph: &impl Digraph,
        from: u32,
        to: u32,
    ) -> Result<Option<Vec<u32>>, Limit> {
        let mut successors = Vec::new();
        graph.for_each_successor(from, |successor| successors.push(successor));
        self.find(graph, successors, |vertex| vertex == to)
    }

    #[inline]
    fn offer_all(&mut self, vertex: u32, list: impl FnOnce(&mut dyn FnMut(u32))) -> Result<(), Limit> {
        let mut outcome = Ok(());
        list(&mut |successor| {
            if let Err(limit) = self.offer(successor, vertex) {
                outcome = Err(limit);
            }
        });
        outcome
    }

    #[inline]
    fn offer(&mut self, vertex: u32, parent: u32) -> Result<(), Limit> {
        if self.parents[vertex as usize] == UNSEEN {
            self.queue.push(vertex, self.budget)?;
            self.parents[vertex as usize] = parent + 1;
        }
        Ok(())
    }

    fn path_to(&self, goal: u32) -> Vec<u32> {
        let parent =
            |&vertex: &u32| Some(self.parents[vertex as usize] - 1).filter(|&parent| parent != vertex);
        let mut path: Vec<u32> = std::iter::successors(Some(goal), parent).collect();
        path.reverse();
        path
    }
}
