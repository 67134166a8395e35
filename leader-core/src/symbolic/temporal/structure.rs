//! The complete state space, as every temporal check sees it.

use super::cycles::Lasso;
use super::product::{Arc, Product, Steps, Walk};
use crate::Limit;
use crate::description::Description;
use crate::kernel::Origin;
use crate::symbolic::learn::Ending;
use crate::symbolic::reach::Search;
use crate::symbolic::relation::Relation;
use crate::symbolic::space::{Set, Space};
use crate::symbolic::translate::Query;
use crate::symbolic::witness::Witness;

/// One way to take a step: a rule instance, with the items that it chooses.
pub(super) struct Step {
    pub origin: Origin,
    pub items: u32,
    pub relation: Relation,
}

pub(super) struct Structure<'s, 'a> {
    pub search: &'s mut Search<'a>,
    pub description: &'a Description,
    pub starts: Set,
    pub reachable: Set,
    pub all_steps: Steps,
    /// Those that are ever taken, in the model's order.
    pub steps: Vec<Step>,
}

impl<'s, 'a> Structure<'s, 'a> {
    pub fn new(search: &'s mut Search<'a>, starts: Set) -> Result<Self, Limit> {
        let (learner, system) = (&search.learner, &mut search.system);
        let mut steps = Vec::new();
        for &(program, items) in learner.steps.values() {
            let query = if items == 0 { Query::Steps } else { Query::StepsWith(items) };
            let relation = system.relation(learner, query, program..program + 1)?;
            steps.push(Step { origin: learner.instances[program].origin, items, relation });
        }
        steps.sort_by_key(|step| step.origin);
        let all_steps = system.steps(learner)?;
        let all_steps = Steps { relation: all_steps, members: None };
        let (description, reachable) = (learner.description, search.reached.clone());
        Ok(Structure { all_steps, search, description, starts, reachable, steps })
    }

    pub fn space(&mut self) -> &mut Space<'a> {
        &mut self.search.system.space
    }

    pub fn product<'p>(&'p mut self, controls: usize, arcs: &'p [Arc]) -> Product<'p, 'a> {
        Product { space: self.space(), controls, arcs }
    }

    /// The other reachable states.
    pub fn complement(&mut self, states: &Set) -> Result<Set, Limit> {
        self.search.system.space.difference(&self.reachable, states)
    }

    /// Where the atom with this truth slot holds.
    pub fn truth(&mut self, slot: usize) -> Result<Set, Limit> {
        let Search { learner, system, reached, .. } = &mut *self.search;
        let program = learner.program_of_slot(slot);
        Ok(system.filter(learner, reached, Query::Ends(Ending::Done), program..program + 1)?)
    }

    /// The union of the steps at these positions.
    pub fn relation(&mut self, members: impl IntoIterator<Item = usize>) -> Result<Relation, Limit> {
        self.search
            .system
            .space
            .relations
            .union(members.into_iter().map(|member| self.steps[member].relation))
    }

    /// The states in which one of the steps at these positions can be taken.
    pub fn enabling(&mut self, members: impl IntoIterator<Item = usize>) -> Result<Set, Limit> {
        let (relation, space) = (self.relation(members)?, &mut self.search.system.space);
        let predicate = space.relations.domain(relation)?;
        space.image(&self.reachable, predicate)
    }

    /// A shortest path from a start state to a set, unless that is empty.
    pub fn path_to(&mut self, goal: &Set) -> Result<Option<Witness>, Limit> {
        if goal.is_empty() {
            return Ok(None);
        }
        let [from, goal, within] = [&self.starts, goal, &self.reachable].map(|states| vec![states.clone()]);
        let arcs = [Arc {
            from: 0,
            to: 0,
            guard: self.reachable.clone(),
            steps: Some(self.all_steps.clone()),
            postponed: 0,
        }];
        let walk = self.product(1, &arcs).shortest(&from, &goal, &within)?;
        walk.map(|walk| self.path(&walk, &arcs)).transpose()
    }

    pub fn path(&mut self, walk: &Walk, arcs: &[Arc]) -> Result<Witness, Limit> {
        let steps = self.steps_along(walk, arcs, |_| None)?;
        Ok(Witness { start: walk.start.state.clone(), steps, loop_start: None })
    }

    /// A lasso as a run of the model, given the steps of each party.
    pub fn lasso(&mut self, lasso: &Lasso, arcs: &[Arc], parties: &[Vec<usize>]) -> Result<Witness, Limit> {
        let stem = self.path(&lasso.stem, arcs)?;
        let cycle =
            self.steps_along(&lasso.cycle, arcs, |hop| lasso.turns[hop].map(|party| &parties[party][..]))?;
        Ok(Witness::lasso(stem.start, stem.steps, cycle))
    }

    /// The steps of a walk, each with an instance that takes it if not just any will do.
    fn steps_along<'m>(
        &mut self,
        walk: &Walk,
        arcs: &'m [Arc],
        turn: impl Fn(usize) -> Option<&'m [usize]>,
    ) -> Result<Vec<(Set, Option<Origin>)>, Limit> {
        let (mut source, mut taken) = (&walk.start, Vec::new());
        for (hop, (arc, target)) in walk.hops.iter().enumerate() {
            if let Some(steps) = &arcs[*arc].steps {
                let (space, mut origin) = (&mut self.search.system.space, None);
                for step in turn(hop)
                    .or(steps.members.as_deref())
                    .into_iter()
                    .flatten()
                    .map(|&member| &self.steps[member])
                {
                    if space.image(&source.state, step.relation)? == target.state {
                        origin = Some(step.origin);
                        break;
                    }
                }
                taken.push((target.state.clone(), origin));
            }
            source = target;
        }
        Ok(taken)
    }
}
