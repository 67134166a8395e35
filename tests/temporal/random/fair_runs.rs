//! LTL under fairness, done naively: a run is annotated with the value of every temporal
//! subformula, and each set of strongly fair parties is tried as the set that stays disabled.

use std::collections::BTreeSet;

use leader_core::description::{Actor, Fairness, Ltl};

use super::table::{Step, Table};

pub const WRITTEN_OUT: &str = "an oracle is given each quantifier as a conjunction";

/// Whether it is an actor, its family or rule, and its member or argument.
type Party = (bool, usize, u64);

fn parties(table: &Table, step: &Step) -> Vec<Party> {
    let rule = &table.description.rules[step.rule];
    let argument = if rule.parameters[0].chosen { step.item } else { step.instance.into() };
    if rule.actors.is_empty() {
        return vec![(false, step.rule, argument)];
    }
    let member = |actor: &Actor| match (&actor.parameters[..], &actor.members[..]) {
        ([], _) => 0,
        (_, []) => argument,
        (_, members) => members[argument as usize].into(),
    };
    rule.actors.iter().map(|actor| (true, actor.family as usize, member(actor))).collect()
}

/// The parties that a state enables by a rule with one of these kinds of fairness.
fn enabled(table: &Table, state: usize, kinds: &[Fairness]) -> BTreeSet<Party> {
    let steps =
        table.steps[state].iter().filter(|step| kinds.contains(&table.description.rules[step.rule].fairness));
    steps.flat_map(|step| parties(table, step)).collect()
}

/// Whether a run is fair that visits just these states and takes just these steps infinitely often.
pub fn is_fair(table: &Table, states: &[usize], steps: &[Step]) -> bool {
    let served: BTreeSet<Party> = steps.iter().flat_map(|step| parties(table, step)).collect();
    let weak = states.iter().map(|&state| enabled(table, state, &[Fairness::Weak, Fairness::Strong]));
    weak.reduce(|all, more| &all & &more).unwrap().is_subset(&served)
        && states.iter().all(|&state| enabled(table, state, &[Fairness::Strong]).is_subset(&served))
        && table.description.fairness.iter().all(|&atom| states.iter().any(|&state| table.holds(atom, state)))
}

/// The value of a formula at a position of the run that ends by repeating `states[loop_start..]`.
pub fn holds_on_lasso(table: &Table, formula: &Ltl, states: &[usize], loop_start: usize, at: usize) -> bool {
    let holds = |formula, at| holds_on_lasso(table, formula, states, loop_start, at);
    let mut future = (at..states.len()).chain(loop_start..states.len());
    match formula {
        Ltl::Atom(atom) => table.holds(*atom, states[at]),
        Ltl::Not(a) => !holds(a, at),
        Ltl::And(a, b) => holds(a, at) && holds(b, at),
        Ltl::Or(a, b) => holds(a, at) || holds(b, at),
        Ltl::Implies(a, b) => !holds(a, at) || holds(b, at),
        Ltl::Always(a) => future.all(|at| holds(a, at)),
        Ltl::Eventually(a) => future.any(|at| holds(a, at)),
        Ltl::Until(a, b) => future.find(|&at| holds(b, at) || !holds(a, at)).is_some_and(|at| holds(b, at)),
        Ltl::Forall(..) => unreachable!("{WRITTEN_OUT}"),
    }
}

pub fn temporal_parts(formula: &Ltl) -> Vec<&Ltl> {
    match formula {
        Ltl::Atom(_) => vec![],
        Ltl::Not(a) => temporal_parts(a),
        Ltl::And(a, b) | Ltl::Or(a, b) | Ltl::Implies(a, b) => {
            [temporal_parts(a), temporal_parts(b)].concat()
        }
        Ltl::Always(a) | Ltl::Eventually(a) => [vec![formula], temporal_parts(a)].concat(),
        Ltl::Until(a, b) => [vec![formula], temporal_parts(a), temporal_parts(b)].concat(),
        Ltl::Forall(..) => unreachable!("{WRITTEN_OUT}"),
    }
}

/// A state, and a guess at which temporal parts hold there.
#[derive(Clone, Copy)]
struct Point<'a> {
    table: &'a Table,
    parts: &'a [&'a Ltl],
    state: usize,
    guess: usize,
}

impl Point<'_> {
    fn holds(self, formula: &Ltl) -> bool {
        match formula {
            Ltl::Atom(atom) => self.table.holds(*atom, self.state),
            Ltl::Not(a) => !self.holds(a),
            Ltl::And(a, b) => self.holds(a) && self.holds(b),
            Ltl::Or(a, b) => self.holds(a) || self.holds(b),
            Ltl::Implies(a, b) => !self.holds(a) || self.holds(b),
            _ => {
                self.guess >> self.parts.iter().position(|&part| std::ptr::eq(part, formula)).unwrap() & 1
                    == 1
            }
        }
    }

    /// The value of a temporal part, if this point decides it. If not, it is the next point's.
    fn decides(self, part: &Ltl) -> Option<bool> {
        match part {
            Ltl::Always(a) => (!self.holds(a)).then_some(false),
            Ltl::Eventually(a) => self.holds(a).then_some(true),
            Ltl::Until(a, b) => (self.holds(b) || !self.holds(a)).then_some(self.holds(b)),
            _ => unreachable!(),
        }
    }

    fn may_precede(self, next: Point) -> bool {
        self.parts.iter().all(|part| self.holds(part) == self.decides(part).unwrap_or(next.holds(part)))
    }

    /// A part that is never decided is true only if it is an `Always`.
    fn settles(self, part: &Ltl) -> bool {
        self.decides(part).is_some() || self.holds(part) == matches!(part, Ltl::Always(_))
    }
}

/// Whether some fair run from one of `sources` satisfies a formula.
pub fn exists(table: &Table, sources: &[usize], formula: &Ltl) -> bool {
    let parts = &temporal_parts(formula)[..];
    let point = |state, guess| Point { table, parts, state, guess };
    let points: Vec<Point> = (0..table.steps.len())
        .flat_map(|state| (0..1 << parts.len()).map(move |guess| point(state, guess)))
        .collect();
    let mut arcs = Vec::new();
    for (from, here) in points.iter().enumerate() {
        // As in TLA+, any state may repeat, and only fairness keeps a run from staying there.
        let moves = table.steps[here.state].iter().map(|&step| (Some(step), step.target));
        for (step, state) in moves.chain([(None, here.state)]) {
            let heads =
                (0..points.len()).filter(|&to| points[to].state == state && here.may_precede(points[to]));
            arcs.extend(heads.map(|to| (from, step, to)));
        }
    }
    let reach = closure(points.len(), arcs.iter());
    let roots =
        (0..points.len()).filter(|&at| sources.contains(&points[at].state) && points[at].holds(formula));
    let reached = roots.fold(0, |reached, root| reached | 1 << root | reach[root]);

    let strong: Vec<_> =
        (0..table.steps.len()).map(|state| enabled(table, state, &[Fairness::Strong])).collect();
    let all: BTreeSet<&Party> = strong.iter().flatten().collect();
    let allowed_states: BTreeSet<Vec<bool>> = (0..1u32 << all.len())
        .map(|avoided| {
            strong
                .iter()
                .map(|here| {
                    (0..).zip(&all).all(|(bit, party)| avoided >> bit & 1 == 0 || !here.contains(party))
                })
                .collect()
        })
        .collect();
    allowed_states.iter().any(|allowed| {
        let arcs: Vec<_> = arcs.iter().filter(|(from, ..)| allowed[points[*from].state]).collect();
        let reach = closure(points.len(), arcs.iter().copied());
        (0..points.len()).filter(|&at| (reached & reach[at]) >> at & 1 == 1).any(|at| {
            let inside = |other: usize| reach[at] >> other & reach[other] >> at & 1 == 1;
            let members: Vec<Point> =
                (0..points.len()).filter(|&other| inside(other)).map(|other| points[other]).collect();
            let steps: Vec<Step> =
                arcs.iter().filter(|arc| inside(arc.0) && inside(arc.2)).filter_map(|arc| arc.1).collect();
            parts.iter().all(|part| members.iter().any(|member| member.settles(part)))
                && is_fair(table, &members.iter().map(|member| member.state).collect::<Vec<_>>(), &steps)
        })
    })
}

/// For each of at most 128 points, those that it reaches by one or more arcs.
fn closure<'a>(points: usize, arcs: impl Iterator<Item = &'a (usize, Option<Step>, usize)>) -> Vec<u128> {
    let mut reach = vec![0u128; points];
    arcs.for_each(|&(from, _, to)| reach[from] |= 1 << to);
    for via in 0..points {
        for from in 0..points {
            if reach[from] >> via & 1 == 1 {
                reach[from] |= reach[via];
            }
        }
    }
    reach
}
