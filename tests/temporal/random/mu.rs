//! The mu-calculus on random graphs, against plain iteration to each fixpoint.

use std::ops::Range;

use fastrand::Rng;
use leader_core::Trace;
use leader_core::description::{Check, Equation, Formula};

use super::table::{ATOMS, RULES, Step, Table};

fn random_formula(rng: &mut Rng, depth: u32, equations: usize) -> Formula {
    let operands =
        |rng: &mut Rng| (0..rng.usize(1..=3)).map(|_| random_formula(rng, depth - 1, equations)).collect();
    let rules = |rng: &mut Rng| (0..RULES).filter(|_| rng.u8(..3) > 0).collect();
    match rng.u8(..if depth == 0 { 6 } else { 26 }) {
        0 => Formula::Atom(rng.usize(..ATOMS)),
        1 => [Formula::And, Formula::Or][rng.usize(..2)](vec![]),
        2..6 => Formula::Variable(rng.usize(..equations)),
        6..11 => Formula::And(operands(rng)),
        11..16 => Formula::Or(operands(rng)),
        16..21 => Formula::Diamond(rules(rng), Box::new(random_formula(rng, depth - 1, equations))),
        _ => Formula::Box(rules(rng), Box::new(random_formula(rng, depth - 1, equations))),
    }
}

/// Groups of equations of one kind, each of which refers to itself and to earlier groups.
fn add_equations(table: &mut Table, rng: &mut Rng) -> Vec<Range<usize>> {
    let equations = &mut table.description.equations;
    let group = |_| {
        let (group, greatest) = (equations.len()..equations.len() + rng.usize(1..=2), rng.bool());
        for position in group.clone() {
            let depth = rng.u32(1..=3);
            equations.push(Equation {
                name: format!("X{position}"),
                greatest,
                formula: random_formula(rng, depth, group.end),
            });
        }
        group
    };
    (0..3).map(group).collect()
}

/// Some places, each a state with some or all of its steps; a step's target is a place.
struct Places<'t> {
    table: &'t Table,
    states: Vec<usize>,
    steps: Vec<Vec<Step>>,
    /// What to assume of everything that lies beyond a step that the places leave out.
    beyond: bool,
}

impl Places<'_> {
    fn solve(&self, groups: &[Range<usize>]) -> Vec<Vec<bool>> {
        let equations = &self.table.description.equations;
        let mut values: Vec<_> =
            equations.iter().map(|equation| vec![equation.greatest; self.states.len()]).collect();
        for group in groups {
            let mut before = Vec::new();
            while before != values {
                before = values.clone();
                for position in group.clone() {
                    let holds = |place| self.holds(&equations[position].formula, place, &before);
                    values[position] = (0..self.states.len()).map(holds).collect();
                }
            }
        }
        values
    }

    fn holds(&self, formula: &Formula, place: usize, values: &[Vec<bool>]) -> bool {
        let after = |rules: &[usize], operand: &Formula| -> Vec<bool> {
            let steps = self.table.steps[self.states[place]].iter().filter(|step| rules.contains(&step.rule));
            let value = |step: &Step| match self.steps[place]
                .iter()
                .find(|kept| self.states[kept.target] == step.target)
            {
                Some(kept) => self.holds(operand, kept.target, values),
                None => match operand {
                    Formula::And(none) | Formula::Or(none) if none.is_empty() => {
                        self.holds(operand, place, values)
                    }
                    _ => self.beyond,
                },
            };
            steps.map(value).collect()
        };
        match formula {
            Formula::Atom(atom) => self.table.holds(*atom, self.states[place]),
            Formula::Variable(equation) => values[*equation][place],
            Formula::And(operands) => operands.iter().all(|operand| self.holds(operand, place, values)),
            Formula::Or(operands) => operands.iter().any(|operand| self.holds(operand, place, values)),
            Formula::Diamond(rules, operand) => after(rules, operand).contains(&true),
            Formula::Box(rules, operand) => !after(rules, operand).contains(&false),
        }
    }
}

/// The places of a trace, with the worst assumed of the rest of the graph.
fn along<'t>(table: &'t Table, trace: &Trace, beyond: bool) -> Places<'t> {
    let (states, taken) = table.replay(trace);
    assert_ne!(trace.loop_start, Some(taken.len()), "for a formula, no state repeats without a step");
    let next = |place: usize| trace.loop_start.filter(|_| place == taken.len()).unwrap_or(place);
    let onward =
        |place| taken.get(place).map(|&step| Step { target: next(place + 1), ..step }).into_iter().collect();
    Places { table, steps: (0..states.len()).map(onward).collect(), states, beyond }
}

#[test]
fn formulas_agree_with_iteration_and_each_trace_alone_proves_its_failure() {
    super::under_each_engine(|engine| {
        let (mut paths, mut lassos, mut statements) = (0, 0, 0);
        for seed in 0..super::cases(4000) {
            let rng = &mut Rng::with_seed(seed);
            let mut table = Table::random(rng, 8);
            let groups = add_equations(&mut table, rng);
            let (equation, expected) = (rng.usize(..table.description.equations.len()), rng.bool());
            table.description.checks = vec![Check { name: Some("it".into()), line: 0, equation, expected }];
            let report = table.check(engine);

            let whole = Places {
                table: &table,
                states: (0..table.steps.len()).collect(),
                steps: table.steps.clone(),
                beyond: false,
            };
            let values = whole.solve(&groups);
            let value = |(position, values): (usize, &Vec<bool>)| {
                (format!("X{position}"), !values[..table.starts].contains(&false))
            };
            assert_eq!(
                report.formulas(),
                Vec::from_iter(values.iter().enumerate().map(value)),
                "seed {seed}"
            );
            assert_eq!(report.holds(), !values[equation][..table.starts].contains(&!expected), "seed {seed}");

            let Some(failure) = report.failure() else { continue };
            if failure.message.contains("every path") {
                statements += 1;
                continue;
            }
            assert_eq!(
                along(&table, &failure.trace, expected).solve(&groups)[equation][0],
                !expected,
                "seed {seed}: {report}"
            );
            *(if failure.trace.loop_start.is_some() { &mut lassos } else { &mut paths }) += 1;
        }
        assert!(
            paths > 500 && lassos > 50 && statements > 50,
            "{paths} paths, {lassos} lassos, {statements} statements"
        );
    });
}
