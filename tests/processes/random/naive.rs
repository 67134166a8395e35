//! Processes as their manual defines them: each is a stack of what it has left to do, stepless code
//! waits for the next step, and nothing is forgotten.

use std::collections::BTreeMap;

use super::syntax::{Expr, Model, Port, SHARED, Term, Test};
use super::{Who, label};
use crate::bisimulation::Lts;

/// A port's name, which restriction made it (0 for none), and its index.
type Channel = (&'static str, usize, Option<u8>);
type Ports = BTreeMap<&'static str, Channel>;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Frame<'m> {
    values: BTreeMap<&'static str, u8>,
    ports: Ports,
    /// What is left, last first: a term, or a counter's next value.
    work: Vec<Result<&'m Term, (&'static str, u8)>>,
}

type Process<'m> = Vec<Frame<'m>>;

#[derive(Clone, Copy, PartialEq)]
enum Event {
    Out(Channel, u8),
    In(Channel, u8),
    /// An `in` that is reached, whether or not it accepts anything.
    Listen,
    Show(u8),
    Write(u8),
    Fail,
    End,
}

impl<'m> Frame<'m> {
    fn value(&self, expr: &Expr, shared: u8) -> u8 {
        match expr {
            Expr::Number(value) => *value,
            Expr::Name(SHARED) => shared,
            Expr::Name(name) => self.values[name],
            Expr::Sum(left, right) => (self.value(left, shared) + self.value(right, shared)) % 3,
        }
    }

    fn holds(&self, Test(equal, left, right): &Test, shared: u8) -> bool {
        let (left, right) = (self.value(left, shared), self.value(right, shared));
        if *equal { left == right } else { left < right }
    }

    fn channel(&self, Port(name, index): &Port, shared: u8) -> Channel {
        let (name, scope, own) = self.ports.get(name).copied().unwrap_or((name, 0, None));
        (name, scope, index.as_ref().map(|index| self.value(index, shared)).or(own))
    }

    fn then(mut self, block: &'m [Term]) -> Self {
        self.work.extend(block.iter().rev().map(Ok));
        self
    }

    fn with(mut self, name: &'static str, value: u8) -> Self {
        self.values.insert(name, value);
        self
    }

    fn callee(&self, [p, q]: &[Port; 2], [x, y]: &[Expr; 2], shared: u8) -> Self {
        let mut ports = self.ports.clone();
        ports.extend([("p", self.channel(p, shared)), ("q", self.channel(q, shared))]);
        Frame { ports, ..Frame::default() }.with("x", self.value(x, shared)).with("y", self.value(y, shared))
    }
}

/// All that a process can do next, and what it then is.
fn events<'m>(model: &'m Model, mut below: Process<'m>, shared: u8) -> Vec<(Event, Process<'m>)> {
    let Some(mut frame) = below.pop() else { return vec![(Event::End, below)] };
    let on = |frame: Frame<'m>| [&below[..], &[frame]].concat();
    let go = |frame| events(model, on(frame), shared);
    let term = match frame.work.pop() {
        None | Some(Ok(Term::Return)) => return events(model, below, shared),
        Some(Err((counter, value))) => return go(frame.with(counter, value)),
        Some(Ok(term)) => term,
    };
    let value = |expr| frame.value(expr, shared);
    match term {
        Term::Out(port, sent) => vec![(Event::Out(frame.channel(port, shared), value(sent)), on(frame))],
        Term::In(port, pattern, test) => {
            let accept = |sent| {
                let after = match pattern {
                    Ok(name) => frame.clone().with(name, sent),
                    Err(wanted) => (value(wanted) == sent).then(|| frame.clone())?,
                };
                test.iter()
                    .all(|test| after.holds(test, shared))
                    .then(|| (Event::In(frame.channel(port, shared), sent), on(after)))
            };
            (0..3).filter_map(accept).chain([(Event::Listen, Vec::new())]).collect()
        }
        Term::Action(shown) => vec![(Event::Show(value(shown)), on(frame))],
        Term::Assign(SHARED, new) => vec![(Event::Write(value(new)), on(frame))],
        Term::Assign(name, new) => go(frame.clone().with(name, value(new))),
        Term::Await(test) => {
            if frame.holds(test, shared) {
                go(frame)
            } else {
                Vec::new()
            }
        }
        Term::FailIf(_, tests) if tests.iter().all(|test| frame.holds(test, shared)) => {
            vec![(Event::Fail, Vec::new())]
        }
        Term::FailIf(..) => go(frame),
        Term::If(test, first, second) => {
            go(frame.clone().then(if frame.holds(test, shared) { first } else { second }))
        }
        Term::While(test, body) if frame.holds(test, shared) => {
            go(frame.then(std::slice::from_ref(term)).then(body))
        }
        Term::While(..) => go(frame),
        Term::For(counter, body) => go([1, 0].into_iter().fold(frame, |frame, value| {
            let mut frame = frame.then(body);
            frame.work.push(Err((counter, value)));
            frame
        })),
        Term::Select(index, branches) => {
            let frames = index.map_or(vec![frame.clone()], |name| {
                (0..3).map(|value| frame.clone().with(name, value)).collect()
            });
            frames
                .iter()
                .flat_map(|frame| branches.iter().flat_map(|branch| go(frame.clone().then(branch))))
                .collect()
        }
        Term::Call(number, ports, values) => {
            let callee = frame.callee(ports, values, shared).then(&model.definitions[*number]);
            let caller = if frame.work.is_empty() { below } else { on(frame) };
            events(model, [caller, vec![callee]].concat(), shared)
        }
        Term::Stop => vec![(Event::End, Vec::new())],
        Term::Return | Term::Parallel(..) | Term::Restrict(..) => unreachable!("no sequential term"),
    }
}

#[derive(Default)]
struct Network<'m> {
    processes: Vec<Process<'m>>,
    names: Vec<Who>,
    families: u32,
    restrictions: usize,
}

impl<'m> Network<'m> {
    fn start(&mut self, model: &'m Model, block: &'m [Term], mut frame: Frame<'m>, member: u32) {
        match block {
            [] => {}
            [Term::Parallel(index, branches)] => {
                let (first_family, (name, least)) = (self.families, index.unwrap_or(("", 2)));
                for value in least..=2 {
                    self.families = first_family;
                    let member = member * u32::from(3 - least) + u32::from(value - least);
                    branches.iter().for_each(|branch| {
                        self.start(model, branch, frame.clone().with(name, value), member)
                    });
                }
            }
            [Term::Restrict(port, body)] => {
                self.restrictions += 1;
                frame.ports.insert(port, (port, self.restrictions, None));
                self.start(model, body, frame, member);
            }
            [Term::Call(number, ports, values)] if number + 1 == model.definitions.len() => {
                self.start(model, &model.definitions[*number], frame.callee(ports, values, 0), member);
            }
            _ => {
                self.processes.push(vec![frame.then(block)]);
                self.names.push((self.families, member));
                self.families += 1;
            }
        }
    }
}

pub fn explore(model: &Model, limit: usize) -> Option<Lts> {
    let mut network = Network::default();
    network.start(model, &model.system, Frame::default(), 0);
    Lts::explore((0, network.processes), limit, |(shared, processes)| {
        let all: Vec<_> = processes.iter().map(|process| events(model, process.clone(), *shared)).collect();
        let each = || {
            all.iter()
                .enumerate()
                .flat_map(|(who, events)| events.iter().map(move |(event, after)| (*event, (who, after))))
        };
        if each().any(|(event, _)| event == Event::Fail) {
            return vec![(label("failed", &[]), (*shared, processes.clone()))];
        }
        let mut steps = Vec::new();
        let mut step = |action: String, shared: u8, moves: &[(usize, &_)]| {
            let mut next = processes.clone();
            moves.iter().for_each(|&(who, after)| next[who] = Vec::clone(after));
            let actors: Vec<_> = moves.iter().map(|&(who, _)| network.names[who]).collect();
            steps.push((label(&action, &actors), (shared, next)));
        };
        for (event, first) in each() {
            match event {
                Event::Show(value) => step(format!("show({value})"), *shared, &[first]),
                Event::Write(value) => step("tau".to_owned(), value, &[first]),
                Event::Out((name, 0, index), value) | Event::In((name, 0, index), value) => {
                    let index = index.map(|index| format!("[{index}]")).unwrap_or_default();
                    let sign = if let Event::Out(..) = event { "!" } else { "?" };
                    step(format!("{name}{index}{sign}({value})"), *shared, &[first]);
                }
                _ => {}
            }
            let Event::Out(channel, value) = event else { continue };
            for (_, second) in
                each().filter(|(event, second)| *event == Event::In(channel, value) && second.0 != first.0)
            {
                step("tau".to_owned(), *shared, &[first, second]);
            }
        }
        if all.iter().all(|events| !events.is_empty() && events.iter().all(|(event, _)| *event == Event::End))
        {
            step("ended".to_owned(), *shared, &[]);
        }
        steps
    })
}
