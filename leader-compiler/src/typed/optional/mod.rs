//! Which variables, fields and elements can be undefined where Rust code sees them.
//!
//! Those become `Option`s. The analysis follows each start state and rule, with the routines that it
//! calls, and tracks what is certainly defined. A rule may assume that of all that is not yet known
//! to be optional, so the rules are followed again until no more is. Where it cannot tell, the
//! answer is "optional", which costs only convenience.

mod calls;
mod facts;
mod flow;
#[cfg(test)]
mod tests;
mod undone;
mod values;

use std::collections::HashSet;

use self::flow::Flow;
use crate::ir::{Model, RoutineEffects, TypeId, VariableId};

/// The work after which the analysis gives up, in statements, leaves and facts.
const BUDGET: usize = 10_000_000;

/// What has a Rust type of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    Variable(VariableId),
    /// The field at a position, in every record of a type.
    Field(TypeId, usize),
    /// The elements of every array or multiset of a type.
    Element(TypeId),
}

/// The holders of simple values that may be undefined.
pub struct Optional(HashSet<Holder>);

impl Optional {
    pub fn new(model: &Model) -> Optional {
        Optional(solve(model, &RoutineEffects::new(model)).optional)
    }

    pub fn contains(&self, holder: Holder) -> bool {
        self.0.contains(&holder)
    }
}

fn solve<'a>(model: &'a Model, effects: &'a RoutineEffects) -> Flow<'a> {
    let mut flow = Flow::new(model, effects);
    let starts = model.starts.iter().map(|start| (effects.rule_code(model, start), true));
    let rules = model.rules.iter().map(|rule| (effects.rule_code(model, rule), false));
    let predicates = model.predicates.values().map(|it| (effects.predicate_code(model, it), false));
    let bodies = Vec::from_iter(starts.chain(rules).chain(predicates));
    loop {
        let known = flow.optional.len();
        flow.summaries.clear();
        bodies.iter().for_each(|(code, starting)| flow.run(code, *starting));
        flow.follow_the_rest();
        if flow.is_exhausted() {
            flow.give_up();
        } else if flow.optional.len() > known {
            continue;
        }
        return flow;
    }
}
