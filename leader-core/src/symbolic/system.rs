//! What has been learned of a model, as relations in one space.

use std::ops::Range;

use super::cells::Cell;
use super::learn::{Ending, Learner};
use super::meter::Meter;
use super::relation::Relation;
use super::space::{Set, Space};
use super::tables::Memo;
use super::translate::{Query, Translation, TranslationError};
use crate::description::Role;
use crate::{Deadlock, Limit};

/// What a relation was made from: the versions of the leaves and of its programs.
type Stamp = (u64, u64);

pub(super) struct TransitionSystem<'a> {
    pub space: Space<'a>,
    /// Set once every run on every reachable state is known. Relations then hold only for those states.
    is_complete: bool,
    /// For ranges of programs, whatever their priority.
    known: Memo<(Query, Range<usize>), (Stamp, Relation)>,
}

/// The predicates for what can be wrong at a state.
pub(super) struct FailureTests {
    pub predicate_fault: Relation,
    pub rule_fault: Relation,
    /// That a state is no deadlock.
    pub alive: Relation,
}

impl<'a> TransitionSystem<'a> {
    pub fn new(cells: impl Iterator<Item = Cell>, words: usize, meter: &'a Meter<'a>) -> Result<Self, Limit> {
        Space::new(cells, words, meter).map(TransitionSystem::of)
    }

    pub fn of(space: Space<'a>) -> Self {
        TransitionSystem { known: Memo::new(space.meter.budget), space, is_complete: false }
    }

    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    pub fn declare_complete(&mut self) {
        (self.is_complete, self.known) = (true, Memo::new(self.space.meter.budget));
    }

    /// The union of some programs' relations, each where no more urgent rule is enabled.
    pub fn relation(
        &mut self,
        learner: &Learner<'a>,
        query: Query,
        programs: Range<usize>,
    ) -> Result<Relation, TranslationError> {
        let predicates = programs.start.max(learner.rules().end)..programs.end;
        let (mut parts, mut eligible) =
            (vec![self.unranked(learner, query, predicates)?], Relation::IDENTITY);
        for priority in learner.priorities.iter().take_while(|_| programs.start < learner.rules().end) {
            let own = self.unranked(
                learner,
                query,
                programs.start.max(priority.start)..programs.end.min(priority.end),
            )?;
            parts.push(self.space.relations.compose(eligible, own)?);
            if priority.end >= programs.end.min(learner.rules().end) {
                break;
            }
            for program in priority.clone() {
                let disabled = self.unranked(learner, Query::Ends(Ending::Disabled), program..program + 1)?;
                eligible = self.space.relations.compose(eligible, disabled)?;
            }
        }
        Ok(self.space.relations.union(parts)?)
    }

    fn unranked(
        &mut self,
        learner: &Learner<'a>,
        query: Query,
        programs: Range<usize>,
    ) -> Result<Relation, TranslationError> {
        if programs.is_empty() {
            return Ok(Relation::NEVER);
        }
        let version =
            learner.instances[programs.clone()].iter().map(|instance| u64::from(instance.version)).sum();
        let (key, stamp) = ((query, programs.clone()), (learner.leaves.version, version));
        self.space.meter.charge(1 + programs.len() / 64)?;
        if let Some(&(_, relation)) = self.known.get(&key).filter(|known| known.0 == stamp) {
            return Ok(relation);
        }
        let relation = if programs.len() == 1 {
            Translation { space: &mut self.space, learner, query, is_complete: self.is_complete }
                .run(programs.start)?
        } else {
            let parts = programs.map(|program| self.unranked(learner, query, program..program + 1));
            let parts = parts.collect::<Result<Vec<_>, _>>()?;
            self.space.relations.union(parts)?
        };
        self.known.insert(key, (stamp, relation))?;
        Ok(relation)
    }

    pub fn steps(&mut self, learner: &Learner<'a>) -> Result<Relation, TranslationError> {
        self.relation(learner, Query::Steps, learner.rules())
    }

    /// The members of a set in which some of these programs pass a query.
    pub fn filter(
        &mut self,
        learner: &Learner<'a>,
        set: &Set,
        query: Query,
        programs: Range<usize>,
    ) -> Result<Set, TranslationError> {
        let predicate = self.relation(learner, query, programs)?;
        Ok(self.space.image(set, predicate)?)
    }

    pub fn failure_tests(
        &mut self,
        learner: &Learner<'a>,
        deadlock: Deadlock,
    ) -> Result<FailureTests, Limit> {
        let (rules, fault) = (learner.rules(), Query::Ends(Ending::Fault));
        let mut alive = vec![match deadlock {
            Deadlock::Off => Relation::IDENTITY,
            Deadlock::Stuck => self.relation(learner, Query::Enabled, rules.clone())?,
            Deadlock::Stuttering => {
                let firings = self.relation(learner, Query::Firings, rules.clone())?;
                self.space.relations.changed(firings)?
            }
        }];
        for (predicate, programs) in learner.description.predicates.iter().zip(&learner.predicates) {
            if matches!(predicate.role, Role::Final(_)) && deadlock != Deadlock::Off {
                alive.push(self.relation(learner, Query::Ends(Ending::Done), programs.clone())?);
            }
        }
        Ok(FailureTests {
            predicate_fault: self.relation(learner, fault, rules.end..learner.instances.len())?,
            rule_fault: self.relation(learner, fault, rules)?,
            alive: self.space.relations.union(alive)?,
        })
    }

    /// The members of a set with the kind of failure that is reported first.
    pub fn failing(&mut self, set: &Set, tests: &FailureTests) -> Result<Set, Limit> {
        let broken = self.space.image(set, tests.predicate_fault)?;
        if !broken.is_empty() {
            return Ok(broken);
        }
        let (faulting, alive) =
            (self.space.image(set, tests.rule_fault)?, self.space.image(set, tests.alive)?);
        let stopped = self.space.difference(set, &alive)?;
        let deadlocked = self.space.difference(&stopped, &faulting)?;
        Ok(if deadlocked.is_empty() { faulting } else { deadlocked })
    }
}
