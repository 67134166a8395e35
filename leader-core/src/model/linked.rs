//! The kernel of a compiled model with closures for invariants, or with `EXTERN` functions.

use std::collections::BTreeSet;
use std::sync::Arc;

use leader_interface::value::{Reader, Writer};

use super::link::Link;
use super::panics::Panics;
use super::{Calling, Code, System};
use crate::description::{Description, FailureKind, Obstacle, Predicate, Role, Shape, Site};
use crate::kernel::{Fault, Job, Kernel, Origin, Outcome, Sink, Tasks};

/// The value of a fault that comes with no text.
const NO_TEXT: usize = usize::MAX;

struct Linked<'a, S> {
    link: Link<'a, S>,
    invariants: Vec<InvariantSites>,
    externs: Vec<ExternSites>,
    panics: Panics,
}

struct InvariantSites {
    predicate: u32,
    broken: u32,
    panicked: u32,
}

struct ExternSites {
    undefined: u32,
    panicked: u32,
    out_of_range: u32,
}

/// Adds to the description all that Rust code brings: predicates, sites and obstacles to symmetry.
pub fn system<'a, S: 'a>(link: Link<'a, S>) -> System<'a> {
    let mut description = Description::clone(&link.description);
    let Description { variables, externs, predicates, .. } = &*link.description;
    let passed = externs.iter().flat_map(|function| function.parameters.iter().chain([&function.result]));
    obstruct(&mut description, passed.copied().collect(), None);
    for closure in predicates.len()..predicates.len() + link.invariants.len() {
        obstruct(&mut description, variables.iter().map(|variable| variable.ty).collect(), Some(closure));
    }
    let mut site = |kind, name: &String, message, line| {
        description.sites.push(Site { kind, name: Some(name.clone()), message, value_type: None, line });
        description.sites.len() as u32 - 1
    };
    let mut invariants = Vec::new();
    for invariant in &link.invariants {
        let (name, at) = (&invariant.name, invariant.location);
        invariants.push(InvariantSites {
            predicate: description.predicates.len() as u32,
            broken: site(FailureKind::Invariant, name, format!("the closure at {at} returned false"), 0),
            panicked: site(FailureKind::Runtime, name, format!("the closure at {at} panicked"), 0),
        });
        let (name, source) = (Some(name.clone()), String::new());
        description.predicates.push(Predicate {
            name,
            line: 0,
            source,
            parameters: vec![],
            role: Role::Invariant,
        });
    }
    let externs = link.description.externs.iter().map(|function| {
        let (name, line) = (&function.name, function.line);
        ExternSites {
            undefined: site(
                FailureKind::Undefined,
                name,
                format!("an argument of `{name}` is undefined"),
                line,
            ),
            panicked: site(FailureKind::Runtime, name, format!("`{name}` panicked"), line),
            out_of_range: site(
                FailureKind::Range,
                name,
                format!("the result of `{name}` is out of range"),
                line,
            ),
        }
    });
    let linked = Linked { externs: externs.collect(), invariants, link, panics: Panics::default() };
    System { description: Arc::new(description), code: Code::Calling(Box::new(linked)) }
}

/// Adds an obstacle for each scalarset within the types that Rust code has `seen`.
fn obstruct(description: &mut Description, mut seen: BTreeSet<usize>, predicate: Option<usize>) {
    let types = &description.types;
    // A type refers only to earlier ones, so taking the latest first meets each once.
    let mut scalarsets = Vec::new();
    while let Some(ty) = seen.pop_last() {
        match &types[ty].shape {
            Shape::Scalarset(_) => scalarsets.push(ty),
            Shape::Union(members) => seen.extend(members),
            Shape::Record(fields) => seen.extend(fields.iter().map(|field| field.ty)),
            Shape::Array { index, element, .. } => seen.extend([index, element]),
            Shape::Multiset { element, .. } => seen.extend([element]),
            Shape::Boolean | Shape::Integer | Shape::Range { .. } | Shape::Enum(_) => {}
        }
    }
    for scalarset in description.scalarsets.iter_mut().filter(|scalarset| scalarsets.contains(&scalarset.ty))
    {
        let reason = "Rust code can tell its members apart".to_owned();
        scalarset.obstacles.insert(0, Obstacle { line: 0, reason, predicate });
    }
}

impl<S> Linked<'_, S> {
    /// The first closure that is false or panics.
    fn inspect(&self, job: &Job) -> Option<Fault> {
        let description = &self.link.description;
        job.states.chunks_exact(description.words).enumerate().find_map(|(lane, words)| {
            let state = (self.link.read)(description.read_state(words));
            let invariants = self.link.invariants.iter().zip(&self.invariants);
            invariants.filter(|(_, sites)| !job.skips(sites.predicate)).find_map(|(invariant, sites)| {
                let (site, text) =
                    match self.panics.guard(sites.panicked, &[words], || (invariant.holds)(&state)) {
                        Ok(true) => return None,
                        Ok(false) => (sites.broken, NO_TEXT),
                        Err(text) => (sites.panicked, text),
                    };
                let origin = Origin::new(lane, sites.predicate, 0);
                Some(Fault { in_predicate: true, origin, site, value: text as i128 })
            })
        })
    }

    /// Calls an `EXTERN` function, or gives a site and the number of a text.
    fn call(&self, function: usize, arguments: &[&[u64]], result: &mut [u64]) -> Result<(), (u32, usize)> {
        let description = &*self.link.description;
        let (declared, sites) = (&description.externs[function], &self.externs[function]);
        let values: Vec<Reader> = declared
            .parameters
            .iter()
            .zip(arguments)
            .map(|(&ty, words)| description.read(ty, words, 0))
            .collect();
        if values.iter().any(|value| value.is_undefined()) {
            return Err((sites.undefined, NO_TEXT));
        }
        let call = || self.link.externs[function](&values, Writer::new(description, declared.result, result));
        let returned =
            self.panics.guard(sites.panicked, arguments, call).map_err(|text| (sites.panicked, text))?;
        returned.map_err(|value| (sites.out_of_range, self.panics.keep(value)))
    }

    fn owns(&self, fault: &Fault) -> bool {
        fault.site as usize >= self.link.description.sites.len()
    }
}

impl<S> Kernel for Linked<'_, S> {
    /// What a closure reads is not logged. An `EXTERN` function sees only its arguments.
    fn can_trace(&self) -> bool {
        self.invariants.is_empty() && self.link.kernel.can_trace()
    }

    fn run(&self, job: Job<'_>) -> Outcome {
        if job.tasks.has(Tasks::INSPECT)
            && !self.invariants.iter().all(|sites| job.skips(sites.predicate))
            && let fault @ Some(_) = self.inspect(&job)
        {
            return Outcome { fault, ..Outcome::default() };
        }
        let mut sink = Caller { linked: self, sink: job.sink, text: NO_TEXT };
        let mut outcome = self.link.kernel.run(Job { sink: &mut sink, ..job });
        if let Some(fault) = outcome.fault.as_mut().filter(|fault| self.owns(fault)) {
            fault.value = sink.text as i128;
        }
        outcome
    }
}

impl<S> Calling for Linked<'_, S> {
    fn detail(&self, fault: &Fault) -> Option<String> {
        self.panics.text(fault.value as usize).filter(|_| self.owns(fault))
    }
}

/// Answers a kernel's calls, and passes on the rest.
struct Caller<'r, 'a, S> {
    linked: &'r Linked<'a, S>,
    sink: &'r mut dyn Sink,
    /// The text of the latest call that failed.
    text: usize,
}

impl<S> Sink for Caller<'_, '_, S> {
    fn successors(&mut self, states: &mut [u64], origins: &[Origin]) {
        self.sink.successors(states, origins);
    }

    fn note(&mut self, origin: Origin, note: u32, value: &[u64]) {
        self.sink.note(origin, note, value);
    }

    fn call(&mut self, function: u32, arguments: &[&[u64]], result: &mut [u64]) -> Result<(), u32> {
        self.linked.call(function as usize, arguments, result).map_err(|(site, text)| {
            self.text = text;
            site
        })
    }
}
