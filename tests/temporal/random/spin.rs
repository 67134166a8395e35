//! LTL verdicts against SPIN's. It needs `spin` and `cc`:
//! `cargo test --test temporal -- --ignored spin`.

use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use leader_core::description::{Claim, Fairness, Ltl};

use super::ltl::{claim, random_formula};
use super::table::{RULES, Table};

const FORMULAS: usize = 10;

fn promela_formula(table: &Table, formula: &Ltl) -> String {
    let text = |operand: &Ltl| promela_formula(table, operand);
    match formula {
        Ltl::Atom(atom) => {
            let states = (0..table.steps.len()).filter(|&state| table.holds(*atom, state));
            format!("(at == 99{})", String::from_iter(states.map(|state| format!(" || at == {state}"))))
        }
        Ltl::Not(a) => format!("(! {})", text(a)),
        Ltl::And(a, b) => format!("({} && {})", text(a), text(b)),
        Ltl::Or(a, b) => format!("({} || {})", text(a), text(b)),
        Ltl::Implies(a, b) => format!("({} -> {})", text(a), text(b)),
        Ltl::Always(a) => format!("([] {})", text(a)),
        Ltl::Eventually(a) => format!("(<> {})", text(a)),
        Ltl::Until(a, b) => format!("({} U {})", text(a), text(b)),
        Ltl::Forall(..) => unreachable!("{}", super::fair_runs::WRITTEN_OUT),
    }
}

/// SPIN's fairness is per process, so each rule instance is one. One more process lets any state
/// repeat, so that a run may stay wherever it owes no step.
fn promela(table: &Table, formulas: &[Ltl]) -> String {
    let process = |name: String, steps: Vec<(usize, usize)>| {
        let options = steps.iter().map(|(from, to)| format!("  :: d_step {{ at == {from} -> at = {to} }}\n"));
        format!(
            "active proctype {name}() {{\n  do\n  :: at == 99 -> skip\n{}  od\n}}\n",
            String::from_iter(options)
        )
    };
    let mut text = "byte at = 0;\n".to_owned();
    for (rule, instance) in (0..RULES).flat_map(|rule| [(rule, 0), (rule, 1)]) {
        let steps = table
            .steps
            .iter()
            .enumerate()
            .flat_map(|(from, steps)| steps.iter().map(move |step| (from, step)));
        let own = steps.filter(|(_, step)| (step.rule, step.instance) == (rule, instance));
        text +=
            &process(format!("rule{rule}_{instance}"), own.map(|(from, step)| (from, step.target)).collect());
    }
    text += &process("rest".into(), (0..table.steps.len()).map(|state| (state, state)).collect());
    for (position, formula) in formulas.iter().enumerate() {
        text += &format!("ltl f{position} {{ {} }}\n", promela_formula(table, formula));
    }
    text
}

fn run(folder: &Path, program: impl AsRef<Path>, arguments: &[&str]) -> String {
    let output = Command::new(program.as_ref())
        .args(arguments)
        .current_dir(folder)
        .output()
        .expect("spin and cc are installed");
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{text}{}", String::from_utf8_lossy(&output.stderr));
    text
}

#[test]
#[ignore = "needs spin and a C compiler"]
fn verdicts_agree_with_spin_under_weak_fairness_and_none() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let (mut answered, mut unanswered) = (0, 0);
    for seed in 0..super::cases(6) {
        let rng = &mut Rng::with_seed(seed);
        let mut table = Table::random(rng, 7);
        table.starts = 1;
        let formulas: Vec<Ltl> = (0..FORMULAS).map(|_| random_formula(rng)).collect();
        std::fs::write(folder.join("model.pml"), promela(&table, &formulas)).unwrap();
        run(folder, "spin", &["-a", "model.pml"]);
        run(folder, "cc", &["-DNOREDUCE", "-DNFAIR=4", "-w", "-o", "pan", "pan.c"]);
        for (fairness, flags) in [(Fairness::Weak, &["-a", "-f"][..]), (Fairness::Unfair, &["-a"])] {
            for rule in &mut table.description.rules {
                (rule.fairness, rule.actors, rule.parameters[0].chosen) = (fairness, vec![], false);
            }
            for (position, formula) in formulas.iter().enumerate() {
                claim(&mut table, Claim::Ltl(formula.clone()));
                let output = run(
                    folder,
                    folder.join("pan"),
                    &[flags, &["-w10", "-N", &format!("f{position}")]].concat(),
                );
                // With -f, SPIN 6.5.2 now and then descends for ever, even in a model of one state.
                if output.contains("depth too small") && output.contains("errors: 0") {
                    unanswered += 1;
                    continue;
                }
                answered += 1;
                let report = table.check(leader_core::Engine::Explicit);
                assert_eq!(
                    report.holds(),
                    output.contains("errors: 0"),
                    "seed {seed}, f{position}, {flags:?}:\n{}\n{report}\n{output}",
                    promela(&table, &formulas)
                );
            }
        }
    }
    assert!(unanswered * 50 < answered, "SPIN answered {answered} questions, and not {unanswered}");
    println!("{answered} verdicts agree; SPIN gave none for {unanswered}");
}
