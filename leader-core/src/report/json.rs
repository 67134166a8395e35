//! Reports as JSON. Serializing keeps the model's order of variables and elements.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Case, Count, Failure, Firings, Report, Trace};
use crate::Value;

impl Report {
    /// The object that `leader check --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).expect("every key is a string")
    }
}

/// Pairs, as an object.
struct Object<'a, T>(&'a [(String, T)]);

impl<T: Serialize> Serialize for Object<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

struct Entry<'a>(&'a Trace, usize);

impl Serialize for Entry<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (step, mut object) = (self.0.step(self.1), serializer.serialize_map(None)?);
        object.serialize_entry("rule", &step.rule)?;
        object.serialize_entry("params", &Object(&step.params))?;
        if let Some(label) = &step.label {
            object.serialize_entry("label", label)?;
        }
        if !step.output.is_empty() {
            object.serialize_entry("output", &step.output)?;
        }
        object.serialize_entry("state", &self.0.state(self.1))?;
        if !step.abstract_states.is_empty() {
            object.serialize_entry("abstract", &Object(&step.abstract_states))?;
        }
        object.end()
    }
}

impl Serialize for Trace {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.steps.len()).map(|index| Entry(self, index)))
    }
}

impl Serialize for Case {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([("members", Object(&self.members)), ("reads", Object(&self.reads))])
    }
}

impl Serialize for Failure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("kind", self.kind.as_str())?;
        object.serialize_entry("name", &self.name)?;
        object.serialize_entry("params", &Object(&self.params))?;
        object.serialize_entry("message", &self.message)?;
        object.serialize_entry("file", &(self.line > 0).then_some(&self.file))?;
        object.serialize_entry("line", &(self.line > 0).then_some(self.line))?;
        object.serialize_entry("cases", self.cases())?;
        object.serialize_entry("trace", &self.trace)?;
        object.serialize_entry("loop_start", &self.trace.loop_start)?;
        object.end()
    }
}

impl Serialize for Firings<'_, &Count> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("rule", &self.rule)?;
        object.serialize_entry("line", &self.line)?;
        object.serialize_entry("count", self.count)?;
        object.end()
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("verdict", &self.verdict().to_string())?;
        if let Some(limit) = self.incomplete {
            object.serialize_entry("reason", &limit.to_string())?;
        }
        if let Some(hint) = self.hint() {
            object.serialize_entry("hint", hint)?;
        }
        if let Some(seed) = self.seed {
            object.serialize_entry("seed", &Value::from(seed))?;
        }
        object.serialize_entry("states", &self.totals.states)?;
        object.serialize_entry("transitions", &self.transition_count())?;
        object.serialize_entry("depth", &self.totals.depth)?;
        object.serialize_entry("engine", self.engine.name())?;
        object.serialize_entry("seconds", &self.elapsed.as_secs_f64())?;
        if let Some(failure) = &self.failure {
            object.serialize_entry("failure", failure)?;
        }
        object.serialize_entry("formulas", &Object(&self.formulas))?;
        object.serialize_entry("firings", &self.firing_counts().collect::<Vec<_>>())?;
        object.serialize_entry("reduced", &self.reduced)?;
        object.serialize_entry("unreduced", &self.unreduced)?;
        object.serialize_entry("warnings", &self.warnings)?;
        object.serialize_entry("remarks", &self.remarks)?;
        object.end()
    }
}
