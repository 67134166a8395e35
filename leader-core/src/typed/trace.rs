//! Traces as typed values.

use super::Typed;
use super::support::{Variables, instance};
use crate::Trace;
use crate::description::Description;

impl Trace {
    /// The state of each entry: the start state, and then the one after each step. A step that
    /// failed repeats the state before it, and a start that failed has none.
    ///
    /// # Panics
    /// If the trace is of another model.
    #[track_caller]
    pub fn states<M: Typed>(&self, model: M) -> Vec<M::State> {
        let description = self.description_of(&model);
        let states = self.steps.iter().map(|step| &step.state).filter(|words| !words.is_empty());
        states.map(|words| Variables::read(description.read_state(words))).collect()
    }

    /// The rule of each step. A last step that failed before its `choose` had an item is left out.
    ///
    /// # Panics
    /// If the trace is of another model.
    #[track_caller]
    pub fn rules<M: Typed>(&self, model: M) -> Vec<M::Rule> {
        let description = self.description_of(&model);
        self.steps.iter().skip(1).filter_map(|step| instance(description, &description.rules, step)).collect()
    }

    /// The `startstate` that the trace begins with, unless it has no entries.
    ///
    /// # Panics
    /// If the trace is of another model.
    #[track_caller]
    pub fn start<M: Typed>(&self, model: M) -> Option<M::Start> {
        let description = self.description_of(&model);
        instance(description, &description.starts, self.steps.first()?)
    }

    #[track_caller]
    pub(super) fn description_of(&self, model: &impl Typed) -> &Description {
        let system = model.define().into_system();
        assert!(self.description.digest == system.description.digest, "the trace is of another model");
        &self.description
    }
}
