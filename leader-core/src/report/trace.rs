//! A failure, and the run that shows it.

use std::sync::Arc;

use super::{Case, Cases, Entries};
use crate::Limit;
use crate::description::{Description, FailureKind, Purpose, Rule};
use crate::kernel::Origin;
use crate::model::deserialize;
use crate::{Change, Packed, SerdeState, Value};

/// Something wrong with a model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// What kind of thing.
    pub kind: FailureKind,
    /// The property's declared name, or the text of the `error` or assertion.
    pub name: Option<String>,
    /// The instance of the property or the rule.
    pub params: Vec<(String, Value)>,
    /// What went wrong, as a sentence with no full stop.
    pub message: String,
    /// The file that `line` is in: the model's own, or one that it includes.
    pub file: String,
    /// The source line, from 1; 0 if there is none.
    pub line: u32,
    /// A run that shows it. It is empty if no one run can, or if a limit left no room or time for it.
    pub trace: Trace,
}

impl Failure {
    /// For a quantified invariant, assertion or property of steps, the members for which it is false, with the values
    /// that it read. There are at most 100.
    pub fn cases(&self) -> &[Case] {
        &self.trace.cases.first
    }

    /// A failure with no name, parameters or message, at a line as the model's description counts them.
    pub(crate) fn at(kind: FailureKind, line: u32, trace: Trace) -> Failure {
        let (file, line) = trace.description.locate(line);
        Failure {
            kind,
            name: None,
            params: Vec::new(),
            message: String::new(),
            file: file.to_owned(),
            line,
            trace,
        }
    }
}

/// A run of a model.
#[derive(Clone, Debug)]
pub struct Trace {
    /// The start state, and then each rule firing.
    pub steps: Entries,
    /// For a run that goes on for ever, the entry whose state the last one repeats.
    pub loop_start: Option<usize>,
    pub(crate) description: Arc<Description>,
    /// The limit because of which it has no entries, if that is why.
    pub(crate) omitted: Option<Limit>,
    /// The ways in which a condition is false at its end.
    pub(crate) cases: Cases,
}

/// An entry in a [`Trace`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The name of the rule or start state.
    pub rule: Option<String>,
    /// Its parameters. One that `choose` binds has the chosen item as its value.
    pub params: Vec<(String, Value)>,
    /// The positions of the rule or start state in the description, and of the instance.
    pub origin: Origin,
    /// The action, if this is a step of a process.
    pub label: Option<String>,
    /// The text of its `put` statements.
    pub output: String,
    /// For each abstract model that the model refines, its name and the state that this one maps to.
    pub abstract_states: Vec<(String, Value)>,
    /// Whether the step itself failed.
    pub failed: bool,
    /// The packed state after the step, or before it if its code failed. Such a start has no words.
    pub state: Vec<u64>,
    /// The state, if the description cannot decode it.
    pub(crate) shown: Option<Value>,
    /// The positions of its notes in the description, with their values.
    pub(crate) notes: Vec<(u32, Vec<u64>)>,
}

impl Step {
    /// What an instance of a rule and its notes, each a position and a value, say of a step.
    pub(crate) fn new<'n>(
        description: &Description,
        rule: &Rule,
        instance: u32,
        notes: impl Iterator<Item = (u32, &'n [u64])>,
    ) -> Step {
        let params = description.arguments(&rule.parameters, instance);
        let mut step =
            Step { rule: rule.name.clone(), params, label: rule.action.clone(), ..Step::default() };
        for (note, words) in notes {
            step.notes.push((note, words.to_vec()));
            let value = description.note_value(note, words);
            match description.notes[note as usize].purpose {
                Purpose::Output | Purpose::Narration(_) => step.output += &value.to_string(),
                Purpose::Clue(_) | Purpose::Successor => {}
                Purpose::AbstractState(refinement) => {
                    let name = description.predicates[refinement].name.as_deref().unwrap_or("abstract");
                    step.abstract_states.push((name.to_owned(), value));
                }
                Purpose::Label => *step.label.get_or_insert_default() += &value.to_string(),
                Purpose::Item(position) => step.params[position].1 = value,
            }
        }
        step
    }

    /// The state of a model written by hand.
    ///
    /// # Panics
    /// If `S` has another width than the model's states.
    #[track_caller]
    pub fn unpack<S: Packed>(&self) -> S {
        assert_eq!(self.state.len(), S::WORDS, "the words in the model's state and in the type asked for");
        S::unpack(&self.state)
    }

    /// The state of a model that [`Definition::with_serde`](crate::Definition::with_serde) began.
    ///
    /// # Panics
    /// It may, if `S` is not the type of the model's states.
    #[track_caller]
    pub fn deserialize<S: SerdeState>(&self) -> S {
        deserialize(&self.state).expect("the step's state is of the type asked for")
    }
}

impl Trace {
    pub(crate) fn empty(description: &Arc<Description>) -> Trace {
        Trace {
            steps: Entries::new(description),
            loop_start: None,
            description: description.clone(),
            omitted: None,
            cases: Cases::default(),
        }
    }

    /// The run with these entries.
    pub(crate) fn of(description: &Arc<Description>, steps: impl IntoIterator<Item = Step>) -> Trace {
        let mut trace = Trace::empty(description);
        steps.into_iter().for_each(|step| trace.steps.push(step));
        trace
    }

    /// The number of rule firings, which leaves out the start state.
    pub fn len(&self) -> usize {
        self.steps.len().saturating_sub(1)
    }

    /// Whether no rule fires.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The model's description of itself.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// `steps[index]`, without unpacking the other entries.
    pub fn step(&self, index: usize) -> Step {
        self.steps.unpack(index)
    }

    /// The variables of `steps[index]`, as a record.
    pub fn state(&self, index: usize) -> Value {
        self.steps.shown(index).cloned().unwrap_or_else(|| match &self.steps.state(index)[..] {
            [] => Value::Record(Vec::new()),
            state => self.description.state(state),
        })
    }

    /// What `steps[index]` changed. For the start state, that is everything.
    pub fn changes(&self, index: usize) -> Vec<Change> {
        self.state(index).changes(index.checked_sub(1).map(|before| self.state(before)).as_ref())
    }
}
