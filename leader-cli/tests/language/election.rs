//! Small changes to the ring election, and how each one breaks it.

use crate::driver::{facts_of_text, judge_all};
use crate::expectation::Expectation;

/// A piece of the ring, what replaces it, and the result on four nodes.
const CHANGES: [(&str, &str, &str); 7] = [
    ("final \"the election is over\" elected;", "", "deadlock; steps 28"),
    ("GreatestId - p;", "GreatestId - p % 2;", "assertion; name only one leader; steps 28"),
    ("GreatestId - p;", "(GreatestId - p) % GreatestId;", "error; name a lesser id won; steps 4"),
    ("me.near > me.own", "me.near < me.own", "deadlock; steps 20"),
    ("elected := true;", "elected := false;", "deadlock; steps 28"),
    ("me.near > me.own", "me.near < me.own", "liveness; name a leader is elected; states 320; steps 20"),
    ("elected := true;", "elected := false;", "liveness; name a leader is elected; states 352; steps 28"),
];

#[test]
fn each_change_breaks_the_ring_in_its_own_way() {
    let ring = std::fs::read_to_string("../leader-model/models/ring.m").expect("the ring is readable");
    judge_all(CHANGES.into_iter(), |(old, new, result)| {
        assert_eq!(ring.matches(old).count(), 1, "`{old}` is in the ring once");
        // A ring that stops with no leader is a deadlock before it is a failure of liveness.
        let deadlock = if result.starts_with("deadlock") { "stuttering" } else { "off" };
        let facts =
            facts_of_text(&ring.replace(old, new), &["--const", "NumNodes=4", "--deadlock", deadlock]);
        let expectation = Expectation::all_in(&format!("-- expect: {result}")).remove(0);
        expectation.judge(&facts).map_err(|complaint| format!("`{new}` for `{old}`{complaint}"))
    });
}
