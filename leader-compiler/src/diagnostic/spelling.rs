//! Finds the name that was probably meant.

/// Longer names are not compared, since that takes quadratic time.
const LONGEST_NAME: usize = 64;

/// Later candidates are not compared, so that a huge model is still rejected quickly.
const MOST_CANDIDATES: usize = 10_000;

/// The candidate that the fewest slips lead to, if they spoil at most a third of the name.
pub(crate) fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = name.len() / 3;
    let lower = name.to_ascii_lowercase();
    candidates
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter(|candidate| name.len() <= LONGEST_NAME && candidate.len().abs_diff(name.len()) <= allowed)
        .filter(|&candidate| candidate != name)
        .map(|candidate| (slips(lower.as_bytes(), candidate.to_ascii_lowercase().as_bytes()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// How many insertions, deletions, changes and swaps of neighbours turn one word into the other.
fn slips(left: &[u8], right: &[u8]) -> usize {
    let mut before: Vec<usize> = Vec::new();
    let mut above: Vec<usize> = (0..=right.len()).collect();
    for (i, &a) in left.iter().enumerate() {
        let mut row = vec![i + 1];
        for (j, &b) in right.iter().enumerate() {
            let mut cost = (above[j] + usize::from(a != b)).min(above[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && a == right[j - 1] && b == left[i - 1] {
                cost = cost.min(before[j - 1] + 1);
            }
            row.push(cost);
        }
        before = std::mem::replace(&mut above, row);
    }
    above[right.len()]
}
