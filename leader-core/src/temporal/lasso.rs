//! Writes a run that goes on for ever in few steps.

/// The steps of the run `stem cycle cycle …` from `start`, and the number of them before its loop.
/// `may_be` says whether the first of two steps can be replaced by the second.
pub(crate) fn shorten<S: PartialEq, Step: PartialEq>(
    start: &S,
    mut stem: Vec<Step>,
    mut cycle: Vec<Step>,
    target: impl Fn(&Step) -> &S,
    may_be: impl Fn(&Step, &Step) -> bool,
) -> (Vec<Step>, usize) {
    let repeats = |period: &usize| {
        cycle.len().is_multiple_of(*period) && cycle[*period..] == cycle[..cycle.len() - period]
    };
    if let Some(period) = (1..cycle.len()).find(repeats) {
        cycle.truncate(period);
    }
    // The loop can begin a step earlier wherever the stem already goes its way.
    let mut rolled = 0;
    while let Some(step) = stem.last().filter(|_| !cycle.is_empty()) {
        let before = |back: usize| &cycle[cycle.len() - 1 - back % cycle.len()];
        let source = stem.len().checked_sub(2).map_or(start, |earlier| target(&stem[earlier]));
        if !may_be(step, before(rolled)) || source != target(before(rolled + 1)) {
            break;
        }
        stem.pop();
        rolled += 1;
    }
    let turn = rolled.checked_rem(cycle.len()).unwrap_or(0);
    cycle.rotate_right(turn);
    let loop_start = stem.len();
    stem.append(&mut cycle);
    (stem, loop_start)
}
