//! Paths and lassos in the graph.

use crate::graph::{Edge, Node};

/// A run, or the beginning of one, that shows why a property fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Witness {
    pub start: Node,
    pub steps: Vec<Edge>,
    /// For a lasso, the number of steps before the loop. A run that stands still loops with no steps.
    pub loop_start: Option<usize>,
}

impl Witness {
    pub(super) fn path(start: Node, steps: Vec<Edge>) -> Witness {
        Witness { start, steps, loop_start: None }
    }

    /// The run `stem cycle cycle …`, written in the fewest steps.
    pub(super) fn lasso(start: Node, mut stem: Vec<Edge>, mut cycle: Vec<Edge>) -> Witness {
        let repeats = |period: &usize| {
            cycle.len().is_multiple_of(*period) && cycle[*period..] == cycle[..cycle.len() - period]
        };
        if let Some(period) = (1..cycle.len()).find(repeats) {
            cycle.truncate(period);
        }
        // The loop can begin a step earlier wherever the stem already goes its way.
        let mut rolled = 0;
        while let Some(step) = stem.last().filter(|_| !cycle.is_empty()) {
            let before = |back: usize| cycle[cycle.len() - 1 - back % cycle.len()];
            let source = stem.len().checked_sub(2).map_or(start, |earlier| stem[earlier].target);
            if *step != before(rolled) || source != before(rolled + 1).target {
                break;
            }
            stem.pop();
            rolled += 1;
        }
        let turn = rolled.checked_rem(cycle.len()).unwrap_or(0);
        cycle.rotate_right(turn);
        let loop_start = Some(stem.len());
        stem.append(&mut cycle);
        Witness { start, steps: stem, loop_start }
    }
}
