//! Finds the name that was probably meant.

/// Longer names are not compared, since that takes quadratic time.
const LONGEST_NAME: usize = 64;

/// Later candidates are not compared, so that a huge model is still rejected quickly.
const MOST_CANDIDATES: usize = 10_000;

/// The candidate at the least edit distance, if that is at most a third of the name.
pub(crate) fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = name.len() / 3;
    let lower = name.to_ascii_lowercase();
    candidates
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter(|candidate| name.len() <= LONGEST_NAME && candidate.len().abs_diff(name.len()) <= allowed)
        .filter(|&candidate| candidate != name)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_ascii_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}
