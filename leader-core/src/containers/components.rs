//! Strongly connected components, by Tarjan's algorithm with explicit stacks.

use std::ops::ControlFlow;

use super::{Buffer, Digraph};
use crate::Limit;
use crate::budget::{Budget, StopCheck};

const UNSEEN: u32 = 0;
const CLOSED: u32 = u32::MAX;

/// Splits a graph into components, and any component again once it has lost vertices.
pub(crate) struct Components<'g, G> {
    graph: &'g G,
    budget: &'g Budget,
    /// `UNSEEN`, `CLOSED`, or the vertex's position in `open`, counting from 1.
    marks: Buffer<u32>,
    /// The vertices seen whose component is not yet known.
    open: Buffer<u32>,
    /// The depth-first path.
    frames: Buffer<Frame>,
    /// The successors that the frames have yet to try, those of the last frame on top.
    untried: Buffer<u32>,
}

struct Frame {
    mark: u32,
    /// The least mark that the vertex is known to reach.
    low: u32,
    untried: u32,
    self_loop: bool,
}

/// One strongly connected component.
pub(crate) struct Component<'c> {
    pub members: &'c [u32],
    /// Whether it has an arc: it is not one vertex with no self-loop.
    pub cyclic: bool,
    marks: &'c [u32],
}

impl Component<'_> {
    /// Whether a successor of a member is a member.
    #[inline]
    pub(crate) fn keeps(&self, successor: u32) -> bool {
        self.marks[successor as usize] != CLOSED
    }
}

impl<'g, G: Digraph> Components<'g, G> {
    pub(crate) fn new(graph: &'g G, budget: &'g Budget) -> Result<Self, Limit> {
        let marks = Buffer::filled(UNSEEN, graph.order(), budget)?;
        let (open, frames, untried) = Default::default();
        Ok(Components { graph, budget, marks, open, frames, untried })
    }

    /// Visits each component that `roots` reach and that was not visited before, after all those
    /// that it leads to. After a break, `self` is of no further use.
    pub(crate) fn visit(
        &mut self,
        roots: impl IntoIterator<Item = u32>,
        mut visit: impl FnMut(Component<'_>) -> Result<ControlFlow<()>, Limit>,
    ) -> Result<ControlFlow<()>, Limit> {
        let mut stop_check = StopCheck::new(self.budget);
        for root in roots {
            self.enter(root)?;
            while let Some(frame) = self.frames.last_mut() {
                stop_check.tick()?;
                if frame.untried > 0 {
                    frame.untried -= 1;
                    let successor = self.untried.pop().expect("the frame counted it");
                    self.enter(successor)?;
                } else if self.leave(&mut visit)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Lets the next [`visit`](Self::visit) split these members of a visited component among
    /// themselves.
    pub(crate) fn reopen(&mut self, vertices: &[u32]) {
        for &vertex in vertices {
            self.marks[vertex as usize] = UNSEEN;
        }
    }

    /// Reads the marks of all successors at once, so that their cache misses overlap. One that is
    /// seen between now and its turn is a descendant, and cannot lower `low`.
    #[inline]
    fn enter(&mut self, vertex: u32) -> Result<(), Limit> {
        if self.marks[vertex as usize] != UNSEEN {
            return Ok(());
        }
        self.open.push(vertex, self.budget)?;
        let mark = self.open.len() as u32;
        self.marks[vertex as usize] = mark;
        let mut frame = Frame { mark, low: mark, untried: 0, self_loop: false };
        let mut stopped = None;
        self.graph.for_each_successor(vertex, |successor| match self.marks[successor as usize] {
            UNSEEN => match self.untried.push(successor, self.budget) {
                Ok(()) => frame.untried += 1,
                Err(limit) => stopped = Some(limit),
            },
            seen => {
                frame.low = frame.low.min(seen);
                frame.self_loop |= seen == mark;
            }
        });
        stopped.map_or_else(|| self.frames.push(frame, self.budget), Err)
    }

    #[inline]
    fn leave(
        &mut self,
        visit: &mut impl FnMut(Component<'_>) -> Result<ControlFlow<()>, Limit>,
    ) -> Result<ControlFlow<()>, Limit> {
        let frame = self.frames.pop().expect("a frame is open");
        if frame.low < frame.mark {
            let parent = self.frames.last_mut().expect("a root reaches nothing older that is open");
            parent.low = parent.low.min(frame.low);
            return Ok(ControlFlow::Continue(()));
        }
        let first = frame.mark as usize - 1;
        let members = &self.open[first..];
        let flow =
            visit(Component { members, cyclic: members.len() > 1 || frame.self_loop, marks: &self.marks });
        for &member in members {
            self.marks[member as usize] = CLOSED;
        }
        self.open.truncate(first);
        flow
    }
}
