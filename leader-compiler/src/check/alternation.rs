//! Refuses a cycle of equations that passes through both kinds of fixpoint.

use super::Checker;
use crate::diagnostic::Diagnostic;
use crate::ir::{Formula, Position};

impl Checker<'_> {
    pub(super) fn require_no_alternation(&mut self) {
        let equations: Vec<_> = self.model.equations.values().collect();
        let uses: Vec<Vec<usize>> = equations.iter().map(|equation| mentions(&equation.formula)).collect();
        let mut mistakes = Vec::new();
        for component in components(&uses) {
            let first = |greatest| component.iter().filter(|&&it| equations[it].greatest == greatest).min();
            if let (Some(&least), Some(&greatest)) = (first(false), first(true)) {
                let (earlier, later) = (&equations[least.min(greatest)], &equations[least.max(greatest)]);
                let message = format!(
                    "`{}` and `{}` depend on each other, but one is `+=` and the other `-=`",
                    earlier.name, later.name
                );
                let diagnostic =
                    Diagnostic::at(earlier.span, message).label(later.span, "the other kind of fixpoint");
                mistakes.push(
                    diagnostic
                        .note("only alternation-free formulas can be checked; for fairness, use `LIVENESS`"),
                );
            }
        }
        for mistake in mistakes {
            self.report(mistake);
        }
    }
}

/// The equations that a formula names.
fn mentions(formula: &Formula) -> Vec<usize> {
    let (mut pending, mut found) = (vec![formula], Vec::new());
    while let Some(formula) = pending.pop() {
        match formula {
            Formula::Atom(_) => {}
            Formula::Variable(equation) => found.push(equation.index()),
            Formula::And(parts) | Formula::Or(parts) => pending.extend(parts),
            Formula::Diamond(_, body) | Formula::Box(_, body) => pending.push(body),
        }
    }
    found
}

/// The strongly connected components of a graph, by Kosaraju's two searches.
fn components(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut reversed = vec![Vec::new(); edges.len()];
    for (from, targets) in edges.iter().enumerate() {
        targets.iter().for_each(|&to| reversed[to].push(from));
    }
    let mut seen = vec![false; edges.len()];
    let order: Vec<usize> = (0..edges.len()).flat_map(|root| post_order(edges, root, &mut seen)).collect();
    seen.fill(false);
    order
        .iter()
        .rev()
        .map(|&root| post_order(&reversed, root, &mut seen))
        .filter(|nodes| !nodes.is_empty())
        .collect()
}

/// The unseen nodes that `root` leads to, each after those that it leads to.
fn post_order(edges: &[Vec<usize>], root: usize, seen: &mut [bool]) -> Vec<usize> {
    let (mut finished, mut stack) = (Vec::new(), Vec::new());
    if !std::mem::replace(&mut seen[root], true) {
        stack.push((root, edges[root].iter()));
    }
    while let Some((node, targets)) = stack.last_mut() {
        match targets.find(|&&target| !std::mem::replace(&mut seen[target], true)) {
            Some(&target) => stack.push((target, edges[target].iter())),
            None => {
                finished.push(*node);
                stack.pop();
            }
        }
    }
    finished
}
