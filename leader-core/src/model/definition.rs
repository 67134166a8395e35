//! Start states and rules, written as closures.

use std::fmt::Debug;
use std::panic::Location;
use std::sync::Arc;

use super::closures::{self, Closures};
use super::encoding::Encoding;
use super::link::Link;
use super::{Code, Packed, SerdeState, Steps, System};
use crate::Value;
use crate::description::{Actor, Description, Fairness, Parameter, Rule, Shape, Type};
use crate::kernel::Kernel;

/// The start states, rules and properties of a [`Model`](super::Model).
///
/// Its closures must be pure: the checker calls them from several threads, in no fixed order, and
/// again to make a trace. A panic in one is a failure with a trace.
///
/// ```
/// use leader_core::{Checker, Definition, Model};
///
/// /// Two jugs of these sizes.
/// struct Jugs([u8; 2]);
///
/// impl Model for Jugs {
///     type State = [u8; 2];
///
///     fn define(&self) -> Definition<'_, [u8; 2]> {
///         let with = |mut jugs: [u8; 2], jug: usize, litres| {
///             jugs[jug] = litres;
///             jugs
///         };
///         let mut m = Definition::new();
///         m.start([0, 0]);
///         m.ruleset("fill", "jug", 2, move |&jugs, jug| Some(with(jugs, jug, self.0[jug])));
///         m.ruleset("empty", "jug", 2, move |&jugs, jug| Some(with(jugs, jug, 0)));
///         m.ruleset("pour", "from", 2, move |&jugs, from| {
///             let to = 1 - from;
///             let poured = jugs[from].min(self.0[to] - jugs[to]);
///             Some(with(with(jugs, from, jugs[from] - poured), to, jugs[to] + poured))
///         });
///         m.invariant("never four", |jugs| !jugs.contains(&4));
///         m
///     }
/// }
///
/// let report = Checker::new(Jugs([3, 5])).run();
/// assert_eq!(report.assert_fails("never four").trace.len(), 6);
/// ```
pub struct Definition<'a, S> {
    pub(super) description: Description,
    pub(super) closures: Closures<'a, S>,
    pub(super) source: Source<'a, S>,
}

pub(super) enum Source<'a, S> {
    Generated(Link<'a, S>),
    Compiled(&'a dyn Kernel, Arc<Description>),
    HandWritten(Encoding<S>),
}

/// Further settings for the rule that was just added.
pub struct RuleOptions<'d> {
    rule: &'d mut Rule,
    position: usize,
}

impl RuleOptions<'_> {
    /// Sets what a fair run owes each instance of the rule. The default is weak fairness.
    pub fn fairness(self, fairness: Fairness) -> Self {
        self.rule.fairness = fairness;
        self
    }

    /// Makes the rule's instances one group: a fair run owes a step of some instance, and not of each.
    pub fn group(self) -> Self {
        self.rule.actors = vec![Actor::group(self.position, Vec::new())];
        self
    }
}

impl<'a> Definition<'a, ()> {
    /// The definition of a model that the compiler made.
    pub fn compiled(kernel: &'a dyn Kernel, description: Arc<Description>) -> Self {
        Definition::from_source(Source::Compiled(kernel, description))
    }
}

impl<'a, S: 'a> Definition<'a, S> {
    pub(super) fn description_mut(&mut self) -> &mut Description {
        match &mut self.source {
            Source::Compiled(_, description) | Source::Generated(Link { description, .. }) => {
                Arc::make_mut(description)
            }
            Source::HandWritten(_) => &mut self.description,
        }
    }

    pub(super) fn from_source(source: Source<'a, S>) -> Self {
        Definition { description: Description::default(), closures: Closures::default(), source }
    }

    pub(crate) fn into_system(self) -> System<'a> {
        match self.source {
            Source::Generated(link) => link.into_system(),
            Source::Compiled(kernel, description) => System { description, code: Code::Compiled(kernel) },
            Source::HandWritten(encoding) => {
                let description = Arc::new(self.description);
                System {
                    code: Code::HandWritten(closures::into_kernel(
                        self.closures,
                        encoding,
                        description.clone(),
                    )),
                    description,
                }
            }
        }
    }
}

impl<S: Packed + Debug + 'static> Default for Definition<'_, S> {
    #[track_caller]
    fn default() -> Self {
        Self::new()
    }
}

impl<'a, S: Packed + Debug + 'static> Definition<'a, S> {
    /// A definition with nothing in it, for states of a fixed size.
    #[track_caller]
    pub fn new() -> Self {
        const { assert!(S::WORDS > 0, "a state needs at least one word") };
        Definition::empty(Encoding::packed(), S::WORDS)
    }
}

impl<'a, S: SerdeState> Definition<'a, S> {
    /// A definition with nothing in it, for states of any size, such as those with vectors and maps.
    /// They are stored exactly, through serde, and traces show their fields.
    #[track_caller]
    pub fn with_serde() -> Self {
        Definition::empty(Encoding::serialized(), 1)
    }

    /// Makes room for states of so many bytes from the start. A search that meets a larger state
    /// begins again with more room, but one on a cluster cannot.
    pub fn reserve(&mut self, bytes: usize) {
        self.widen(bytes.div_ceil(8));
    }
}

impl<'a, S: 'static> Definition<'a, S> {
    #[track_caller]
    fn empty(encoding: Encoding<S>, words: usize) -> Self {
        let description = Description {
            file: Location::caller().file().to_owned(),
            words,
            types: vec![Type { name: None, bits: 128, shape: Shape::Integer }],
            sites: closures::first_sites(),
            ..Description::default()
        };
        Definition { description, closures: Closures::default(), source: Source::HandWritten(encoding) }
    }

    /// The description of a model written by hand. What was added to another would be lost.
    #[track_caller]
    pub(super) fn hand_written(&mut self) -> &mut Description {
        assert!(matches!(self.source, Source::HandWritten(_)), "nothing can be added to a compiled model");
        &mut self.description
    }

    /// Gives the states of a model written by hand at least so many words.
    pub(crate) fn widen(&mut self, words: usize) {
        self.description.words = self.description.words.max(words);
    }

    /// Adds a start state.
    #[track_caller]
    pub fn start(&mut self, state: S) {
        self.hand_written().starts.push(Rule { line: Location::caller().line(), ..Rule::default() });
        let Source::HandWritten(encoding) = &self.source else { return };
        let mut words = vec![0; (encoding.words)(&state)];
        let packed = (encoding.pack)(&state, &mut words);
        self.widen(words.len());
        self.closures.starts.push(packed.map(|()| words));
    }

    /// Adds a rule, which gives the next state, or `None` where it is not enabled.
    #[track_caller]
    pub fn rule(&mut self, name: &str, step: impl Fn(&S) -> Option<S> + Sync + 'a) -> RuleOptions<'_> {
        self.add_rule(name, Vec::new(), move |state, steps| {
            step(state).into_iter().for_each(|next| steps.push(0, next));
        })
    }

    /// Adds a rule with one instance for each value of `parameter` in `0..count`.
    #[track_caller]
    pub fn ruleset(
        &mut self,
        name: &str,
        parameter: &str,
        count: usize,
        step: impl Fn(&S, usize) -> Option<S> + Sync + 'a,
    ) -> RuleOptions<'_> {
        self.steps(name, parameter, count, move |state, steps| {
            for instance in 0..count {
                if steps.is_stopped() {
                    break;
                }
                steps.attempt(instance);
                step(state, instance).into_iter().for_each(|next| steps.push(instance, next));
            }
        })
    }

    /// Like [`ruleset`](Self::ruleset), but one call lists all the enabled instances, and it can
    /// report an error.
    #[track_caller]
    pub fn steps(
        &mut self,
        name: &str,
        parameter: &str,
        count: usize,
        list: impl Fn(&S, &mut Steps<'_, '_, S>) + Sync + 'a,
    ) -> RuleOptions<'_> {
        self.add_rule(name, vec![counting(parameter, count)], list)
    }

    /// Shows a named value in traces. With none, a trace shows the `Debug` text of a [`Packed`] state,
    /// and the fields of a [`SerdeState`].
    pub fn variable<V: Into<Value>>(&mut self, name: &str, value: impl Fn(&S) -> V + Sync + 'a) {
        self.hand_written();
        self.closures.variables.push((name.to_owned(), Box::new(move |state| value(state).into())));
    }

    #[track_caller]
    fn add_rule(
        &mut self,
        name: &str,
        parameters: Vec<Parameter>,
        list: impl Fn(&S, &mut Steps<'_, '_, S>) + Sync + 'a,
    ) -> RuleOptions<'_> {
        self.closures.rules.push(Box::new(list));
        let (rules, line) = (&mut self.hand_written().rules, Location::caller().line());
        let position = rules.len();
        rules.push(Rule { name: Some(name.to_owned()), line, parameters, ..Rule::default() });
        RuleOptions { rule: &mut rules[position], position }
    }
}

/// A parameter over `0..count`.
#[track_caller]
pub(super) fn counting(name: &str, count: usize) -> Parameter {
    let count = u32::try_from(count).expect("a parameter has fewer than 2^32 values");
    Parameter { name: name.to_owned(), ty: 0, first: 0, step: 1, count, chosen: false }
}
