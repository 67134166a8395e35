//! The product of the reachable states and a small graph of control points, such as an automaton.

use std::ops::Range;

use crate::Limit;
use crate::symbolic::relation::Relation;
use crate::symbolic::space::{Direction, Set, Space};

/// A set of states for each control point.
pub(super) type Region = Vec<Set>;

/// Some of the model's steps.
#[derive(Clone)]
pub(super) struct Steps {
    pub relation: Relation,
    /// Their positions in the structure's list, unless they are all of them.
    pub members: Option<Vec<usize>>,
}

pub(super) struct Arc {
    pub from: usize,
    pub to: usize,
    /// The states that it can leave.
    pub guard: Set,
    /// The steps that it takes. With none it keeps the state, and adds nothing to a trace.
    pub steps: Option<Steps>,
    /// The acceptance conditions that it does not meet.
    pub postponed: u64,
}

/// Some of a product's transitions.
#[derive(Clone, Copy)]
pub(super) enum Transitions {
    /// Those that postpone none of these conditions.
    Meeting(u64),
    /// Those that take one of these steps.
    Taking(Relation),
    Stepping,
    Staying,
}

impl Transitions {
    pub const ALL: Transitions = Transitions::Meeting(0);

    /// The part of an arc that is among them.
    pub fn of(self, arc: &Arc) -> Relation {
        match (self, &arc.steps) {
            (Transitions::Meeting(conditions), _) if arc.postponed & conditions != 0 => Relation::NEVER,
            (Transitions::Taking(_) | Transitions::Stepping, None) | (Transitions::Staying, Some(_)) => {
                Relation::NEVER
            }
            (Transitions::Taking(relation), _) => relation,
            (_, Some(steps)) => steps.relation,
            (_, None) => Relation::IDENTITY,
        }
    }
}

/// A state at a control point.
#[derive(Clone, PartialEq)]
pub(super) struct Point {
    pub control: usize,
    /// A set of one.
    pub state: Set,
}

/// A path: where it starts, and then each arc with the point that it leads to.
pub(super) struct Walk {
    pub start: Point,
    pub hops: Vec<(usize, Point)>,
}

impl Walk {
    pub fn end(&self) -> &Point {
        self.hops.last().map_or(&self.start, |(_, point)| point)
    }
}

pub(super) struct Product<'p, 'a> {
    pub space: &'p mut Space<'a>,
    pub controls: usize,
    pub arcs: &'p [Arc],
}

pub(super) fn is_empty(region: &Region) -> bool {
    region.iter().all(Set::is_empty)
}

impl<'a> Product<'_, 'a> {
    pub fn region_at(&self, control: usize, states: &Set) -> Region {
        let mut region = vec![Set::default(); self.controls];
        region[control] = states.clone();
        region
    }

    pub fn region_of(&self, point: &Point) -> Region {
        self.region_at(point.control, &point.state)
    }

    /// Applies an operation on sets at each control point.
    pub fn zip(
        &mut self,
        operation: fn(&mut Space<'a>, &Set, &Set) -> Result<Set, Limit>,
        left: &Region,
        right: &Region,
    ) -> Result<Region, Limit> {
        left.iter().zip(right).map(|(left, right)| operation(self.space, left, right)).collect()
    }

    /// Some point of a region, unless it is empty.
    pub fn pick(&mut self, region: &Region) -> Result<Option<Point>, Limit> {
        let Some(control) = region.iter().position(|states| !states.is_empty()) else { return Ok(None) };
        Ok(Some(Point { control, state: self.space.one_of(&region[control])? }))
    }

    /// The points of `within` that are one transition from a region.
    pub fn step(
        &mut self,
        direction: Direction,
        region: &Region,
        by: Transitions,
        within: &Region,
    ) -> Result<Region, Limit> {
        let mut result = vec![Set::default(); self.controls];
        for arc in self.arcs {
            let (near, far) =
                if direction == Direction::Forward { (arc.from, arc.to) } else { (arc.to, arc.from) };
            let more = self.cross(direction, &region[near], arc, by, &within[far])?;
            result[far] = self.space.union(&result[far], &more)?;
        }
        Ok(result)
    }

    /// The states of `within` at the other end of an arc from some states.
    pub fn cross(
        &mut self,
        direction: Direction,
        states: &Set,
        arc: &Arc,
        by: Transitions,
        within: &Set,
    ) -> Result<Set, Limit> {
        let relation = by.of(arc);
        if relation == Relation::NEVER || states.is_empty() || within.is_empty() {
            Ok(Set::default())
        } else if direction == Direction::Forward {
            let sources = self.space.intersection(states, &arc.guard)?;
            self.space.step(direction, &sources, relation, within)
        } else {
            let sources = self.space.intersection(within, &arc.guard)?;
            self.space.step(direction, states, relation, &sources)
        }
    }

    /// The points that a part of `within` leads to, or is reached from, by paths that stay in it.
    pub fn closure(&mut self, direction: Direction, seed: &Region, within: &Region) -> Result<Region, Limit> {
        let mut region = seed.clone();
        while region != *within {
            for arc in self.arcs.iter().filter(|arc| arc.from == arc.to) {
                let Some(steps) = &arc.steps else { continue };
                let (states, sources) =
                    (&region[arc.from], self.space.intersection(&within[arc.from], &arc.guard)?);
                let (first, bounds) = match direction {
                    Direction::Forward => (self.space.intersection(states, &sources)?, sources),
                    Direction::Backward => (states.clone(), self.space.union(states, &sources)?),
                };
                let closure = self.space.closure(direction, &first, steps.relation, &bounds)?;
                region[arc.from] = self.space.union(states, &closure)?;
            }
            let outside = self.zip(Space::difference, within, &region)?;
            let more = self.step(direction, &region, Transitions::ALL, &outside)?;
            if is_empty(&more) {
                break;
            }
            region = self.zip(Space::union, &region, &more)?;
        }
        Ok(region)
    }

    /// A path with the fewest steps from one part of `within` to another.
    pub fn shortest(&mut self, from: &Region, goal: &Region, within: &Region) -> Result<Option<Walk>, Limit> {
        // Each layer holds what some transitions lead to from a range of earlier layers.
        let mut layers: Vec<(Region, Transitions, Range<usize>)> =
            vec![(from.clone(), Transitions::ALL, 0..0)];
        let (mut seen, mut equidistant, mut first) = (from.clone(), from.clone(), 0);
        let end = loop {
            let last = layers.len() - 1;
            let arrived = self.zip(Space::intersection, &layers[last].0, goal)?;
            if let Some(point) = self.pick(&arrived)? {
                break point;
            }
            let stayed = self.step(Direction::Forward, &layers[last].0, Transitions::Staying, within)?;
            let mut layer = self.zip(Space::difference, &stayed, &seen)?;
            if is_empty(&layer) {
                let stepped = self.step(Direction::Forward, &equidistant, Transitions::Stepping, within)?;
                layer = self.zip(Space::difference, &stepped, &seen)?;
                if is_empty(&layer) {
                    return Ok(None);
                }
                layers.push((layer.clone(), Transitions::Stepping, first..last + 1));
                (equidistant, first) = (layer.clone(), last + 1);
            } else {
                layers.push((layer.clone(), Transitions::Staying, last..last + 1));
                equidistant = self.zip(Space::union, &equidistant, &layer)?;
            }
            seen = self.zip(Space::union, &seen, &layer)?;
        };
        let (mut walk, mut at) = (Walk { start: end, hops: Vec::new() }, layers.len() - 1);
        'layers: while at > 0 {
            let (_, by, sources) = layers[at].clone();
            for source in sources {
                for (number, arc) in
                    self.arcs.iter().enumerate().filter(|(_, arc)| arc.to == walk.start.control)
                {
                    let parents = self.cross(
                        Direction::Backward,
                        &walk.start.state,
                        arc,
                        by,
                        &layers[source].0[arc.from],
                    )?;
                    if !parents.is_empty() {
                        let parent = Point { control: arc.from, state: self.space.one_of(&parents)? };
                        walk.hops.push((number, std::mem::replace(&mut walk.start, parent)));
                        at = source;
                        continue 'layers;
                    }
                }
            }
            unreachable!("each point of a layer has a parent");
        }
        walk.hops.reverse();
        Ok(Some(walk))
    }
}
