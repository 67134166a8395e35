//! Fair cycles of a product, by the fixpoint of Emerson and Lei (1986), and lassos through them.

use super::product::{Point, Product, Region, Transitions, Walk, is_empty};
use crate::Limit;
use crate::symbolic::relation::Relation;
use crate::symbolic::space::{Direction, Set, Space};

/// So many components are tried nearest first, for a short stem. After that any fair one will do.
const NEAREST_TRIES: usize = 8;

/// What a cycle must do to count.
pub(super) enum Condition {
    /// Take an arc that does not postpone these acceptance conditions.
    Accept(u64),
    Visit(Set),
    /// Take one of a party's steps, or else visit a state where a predicate is false.
    Weak {
        party: usize,
        steps: Relation,
        enabled: Relation,
    },
    /// Take one of them, or else visit no state where it is true.
    Strong {
        party: usize,
        steps: Relation,
        enabled: Relation,
    },
}

/// A path, and a cycle from its end.
pub(super) struct Lasso {
    pub stem: Walk,
    pub cycle: Walk,
    /// For each hop of the cycle, the party whose step it must be for the cycle to be fair.
    pub turns: Vec<Option<usize>>,
}

impl Condition {
    fn party(&self) -> Option<usize> {
        match *self {
            Condition::Weak { party, .. } | Condition::Strong { party, .. } => Some(party),
            Condition::Accept(_) | Condition::Visit(_) => None,
        }
    }

    /// The transitions that meet it.
    fn transitions(&self) -> Transitions {
        match *self {
            Condition::Accept(conditions) => Transitions::Meeting(conditions),
            Condition::Visit(_) => Transitions::Taking(Relation::NEVER),
            Condition::Weak { steps, .. } | Condition::Strong { steps, .. } => Transitions::Taking(steps),
        }
    }
}

impl Product<'_, '_> {
    /// A part of a region that holds all its fair cycles, and from each point of which one can be reached.
    pub fn hull(&mut self, region: &Region, conditions: &[Condition]) -> Result<Region, Limit> {
        let mut hull = region.clone();
        let postponed = self.arcs.iter().fold(0, |all, arc| all | arc.postponed);
        loop {
            let before = hull.clone();
            for accept in acceptance(postponed) {
                let goal = self.goal(&accept, &hull)?;
                hull = self.closure(Direction::Forward, &goal, &hull)?;
                hull = self.closure(Direction::Backward, &goal, &hull)?;
            }
            loop {
                let with_a_way_on = self.step(Direction::Backward, &hull, Transitions::ALL, &hull)?;
                if std::mem::replace(&mut hull, with_a_way_on) == hull {
                    break;
                }
            }
            for condition in conditions {
                if is_empty(&hull) {
                    return Ok(hull);
                }
                let goal = self.goal(condition, &hull)?;
                let can_meet = self.closure(Direction::Backward, &goal, &hull)?;
                hull = match *condition {
                    Condition::Strong { enabled, .. } => {
                        let others = self.zip(Space::difference, &hull, &can_meet)?;
                        let starved = self.filter(&others, enabled)?;
                        self.zip(Space::difference, &hull, &starved)?
                    }
                    _ => can_meet,
                };
            }
            if hull == before {
                return Ok(hull);
            }
        }
    }

    fn filter(&mut self, region: &Region, predicate: Relation) -> Result<Region, Limit> {
        region.iter().map(|states| self.space.image(states, predicate)).collect()
    }

    /// The points of a region that meet a condition by being visited.
    fn meeting(&mut self, condition: &Condition, region: &Region) -> Result<Region, Limit> {
        match *condition {
            Condition::Visit(ref states) => {
                self.zip(Space::intersection, region, &vec![states.clone(); self.controls])
            }
            Condition::Weak { enabled, .. } => {
                let owed = self.filter(region, enabled)?;
                self.zip(Space::difference, region, &owed)
            }
            Condition::Accept(_) | Condition::Strong { .. } => Ok(vec![Set::default(); self.controls]),
        }
    }

    /// The points of a region at which a cycle within it can meet a condition.
    fn goal(&mut self, condition: &Condition, region: &Region) -> Result<Region, Limit> {
        let visits = self.meeting(condition, region)?;
        let sources = self.step(Direction::Backward, region, condition.transitions(), region)?;
        self.zip(Space::union, &visits, &sources)
    }

    /// A fair lasso from one part of `within` into a hull that is not empty.
    pub fn lasso(
        &mut self,
        from: &Region,
        hull: &Region,
        within: &Region,
        conditions: &[Condition],
    ) -> Result<Lasso, Limit> {
        let (mut hull, mut tries) = (hull.clone(), 0);
        let component = loop {
            tries += 1;
            let point = match tries <= NEAREST_TRIES {
                true => self.shortest(from, &hull, within)?.map(|walk| walk.end().clone()),
                false => self.pick(&hull)?,
            };
            let point = self.region_of(&point.expect("a hull is reachable"));
            let ahead = self.closure(Direction::Forward, &point, &hull)?;
            let component = self.closure(Direction::Backward, &point, &ahead)?;
            let fair = self.hull(&component, conditions)?;
            if fair == component {
                break component;
            }
            let others =
                self.zip(Space::difference, if tries < NEAREST_TRIES { &hull } else { &ahead }, &component)?;
            let rest = self.zip(Space::union, &others, &fair)?;
            hull = self.hull(&rest, conditions)?;
        };
        let stem = self.shortest(from, &component, within)?.expect("a hull is reachable");
        let mut lasso =
            Lasso { cycle: Walk { start: stem.end().clone(), hops: Vec::new() }, stem, turns: Vec::new() };
        let accepts = Vec::from_iter(acceptance(self.arcs.iter().fold(0, |all, arc| all | arc.postponed)));
        let (home, goes_round) = (self.region_of(&lasso.cycle.start), Condition::Accept(0));
        // The way home may pass a state where a strongly fair step is enabled, which is a new obligation.
        loop {
            let length = lasso.cycle.hops.len();
            for condition in conditions.iter().chain(&accepts).chain([&goes_round]) {
                if !self.is_met(condition, &mut lasso)? {
                    self.meet(condition, &mut lasso, &component)?;
                }
            }
            self.go_to(&home, &mut lasso, &component)?;
            if lasso.cycle.hops.len() == length {
                return Ok(lasso);
            }
        }
    }

    /// Whether the cycle so far meets a condition. It may settle which step a hop is, so that it does.
    fn is_met(&mut self, condition: &Condition, lasso: &mut Lasso) -> Result<bool, Limit> {
        let (mut source, mut is_ever_enabled) = (&lasso.cycle.start, false);
        for hop in lasso.cycle.hops.iter().zip(&mut lasso.turns).map(Some).chain([None]) {
            let here = self.region_of(source);
            if !is_empty(&self.meeting(condition, &here)?) {
                return Ok(true);
            } else if let Condition::Strong { enabled, .. } = *condition {
                is_ever_enabled |= !self.space.image(&source.state, enabled)?.is_empty();
            }
            let Some(((arc, target), turn)) = hop else { break };
            let by = condition.transitions();
            let is_free = turn.zip(condition.party()).is_none_or(|(taken, wanted)| taken == wanted);
            if is_free
                && !self
                    .cross(Direction::Forward, &source.state, &self.arcs[*arc], by, &target.state)?
                    .is_empty()
            {
                *turn = turn.or(condition.party());
                return Ok(true);
            }
            source = target;
        }
        Ok(matches!(condition, Condition::Strong { .. }) && !is_ever_enabled)
    }

    /// Goes to the nearest point at which a condition can be met, and meets it.
    fn meet(&mut self, condition: &Condition, lasso: &mut Lasso, component: &Region) -> Result<(), Limit> {
        let goal = self.goal(condition, component)?;
        self.go_to(&goal, lasso, component)?;
        if self.is_met(condition, lasso)? {
            return Ok(());
        }
        let (Point { control, state }, by) = (lasso.cycle.end().clone(), condition.transitions());
        for (number, arc) in self.arcs.iter().enumerate().filter(|(_, arc)| arc.from == control) {
            let targets = self.cross(Direction::Forward, &state, arc, by, &component[arc.to])?;
            if !targets.is_empty() {
                let home = self.space.intersection(&targets, &lasso.cycle.start.state)?;
                let state = self.space.one_of(if home.is_empty() { &targets } else { &home })?;
                lasso.cycle.hops.push((number, Point { control: arc.to, state }));
                lasso.turns.push(condition.party());
                break;
            }
        }
        Ok(())
    }

    fn go_to(&mut self, goal: &Region, lasso: &mut Lasso, component: &Region) -> Result<(), Limit> {
        let walk = self.shortest(&self.region_of(lasso.cycle.end()), goal, component)?;
        lasso.cycle.hops.extend(walk.expect("a fair component can meet each condition").hops);
        lasso.turns.resize(lasso.cycle.hops.len(), None);
        Ok(())
    }
}

fn acceptance(conditions: u64) -> impl Iterator<Item = Condition> {
    crate::containers::ones(conditions).map(|bit| Condition::Accept(1 << bit))
}
