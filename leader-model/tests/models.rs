//! Each model's size, and how its broken twin fails.

use leader_core::{Checker, Deadlock, FailureKind, Model, Symmetry, rules};
use leader_model::*;

/// The states and transitions of a model that holds, with no reduction.
fn counts(model: impl Model) -> (u64, u64) {
    let report = Checker::new(model).symmetry(Symmetry::Off).run();
    report.assert_holds();
    (report.states(), report.transitions())
}

/// The steps in the shortest trace that breaks a property.
fn steps_to_break(model: impl Model, property: &str) -> usize {
    Checker::new(model).run().assert_fails(property).trace.steps.len() - 1
}

rules! { mod ring3(NumNodes = 3) = "models/ring.m"; }
rules! { mod ring4(NumNodes = 4) = "models/ring.m"; }
rules! { mod ring5(NumNodes = 5) = "models/ring.m"; }
rules! { mod ring6(NumNodes = 6) = "models/ring.m"; }
rules! { mod ring8(NumNodes = 8) = "models/ring.m"; }
rules! { mod ring9(NumNodes = 9) = "models/ring.m"; }
rules! { mod ring10(NumNodes = 10) = "models/ring.m"; }
rules! { mod one_place_links(NumNodes = 4, BufferSize = 1) = "models/ring.m"; }
rules! { mod two_place_links(NumNodes = 4, BufferSize = 2) = "models/ring.m"; }

#[test]
fn a_ring_of_any_size_elects_a_leader() {
    assert_eq!(counts(ring3::Model), (88, 170));
    assert_eq!(counts(ring4::Model), (352, 904));
    assert_eq!(counts(ring5::Model), (1_456, 4_678));
    assert_eq!(counts(ring6::Model), (6_096, 23_534));
    assert_eq!(counts(ring::Model), (25_632, 115_594));
    assert_eq!(counts(ring8::Model), (107_936, 556_926));
    assert_eq!(counts(ring9::Model), (454_752, 2_642_214));
    assert_eq!(counts(ring10::Model), (1_916_288, 12_380_910));
}

#[test]
fn an_election_takes_seven_steps_a_node() {
    assert_eq!(Checker::new(ring3::Model).run().depth(), 21);
    assert_eq!(Checker::new(ring6::Model).run().depth(), 42);
}

#[test]
fn a_full_link_only_holds_its_sender_back() {
    assert_eq!(counts(one_place_links::Model), (170, 374));
    assert_eq!(counts(two_place_links::Model), (326, 836));
}

#[test]
fn peterson_excludes_only_if_the_level_is_announced_first() {
    assert_eq!(counts(peterson::Model), (894, 2_196));
    assert_eq!(steps_to_break(peterson_broken::Model, "mutual exclusion"), 14);
}

#[test]
fn the_alternating_bit_tells_a_copy_from_a_new_message() {
    assert_eq!(counts(alternating_bit::Model), (210, 1_102));
    assert_eq!(steps_to_break(alternating_bit_broken::Model, "each message is delivered once"), 5);
}

#[test]
fn philosophers_deadlock_unless_the_forks_are_ordered() {
    assert_eq!(counts(philosophers::Model), (534, 2_195));
    let report = Checker::new(philosophers_broken::Model).deadlock(Deadlock::Stuck).run();
    let failure = report.failure().expect("the table starves");
    assert_eq!((failure.kind, failure.trace.steps.len() - 1), (FailureKind::Deadlock, 10));
}

#[test]
fn two_phase_commit_needs_every_vote() {
    assert_eq!(counts(two_phase::Model), (8_832, 58_145));
    assert_eq!(steps_to_break(two_phase_broken::Model, "all or nothing"), 5);
}

#[test]
fn the_queue_lock_needs_its_compare_and_swap() {
    assert_eq!(counts(queue_lock::Model), (373, 861));
    assert_eq!(steps_to_break(queue_lock_broken::Model, "an empty queue has no waiter"), 5);
}

#[test]
fn the_directory_needs_its_receipts() {
    assert_eq!(counts(directory::Model), (10_822, 42_024));
    assert_eq!(steps_to_break(directory_broken::Model, "a writer is alone"), 10);
}

#[test]
fn a_sieve_finds_every_prime_only_if_it_has_enough_stages() {
    let report = Checker::new(sieve::Model).keep_graph(true).run();
    report.assert_holds();
    let labels = report.graph().expect("the search was complete").labels();
    let primes: std::collections::BTreeSet<_> =
        labels.iter().filter(|label| label.starts_with("prime(")).collect();
    assert_eq!(primes.len(), 25);
    let failure =
        Checker::new(sieve_broken::Model).run().assert_fails("only primes are announced").to_string();
    assert!(failure.contains("stage[2] sends (More, 25) to Sink on pipe[2]"), "{failure}");
}

rules! { mod raft_one_term(MaxTerm = 1) = "models/raft.m"; }

#[test]
fn raft_is_safe_and_can_make_progress() {
    let report = Checker::new(raft_one_term::Model).run();
    report.assert_holds();
    assert_eq!(report.states(), 14_935);
}

#[test]
fn paxos_needs_the_votes_in_its_promises() {
    let report = Checker::new(paxos::Model).run();
    report.assert_holds();
    assert_eq!(report.states(), 17_153);
    assert_eq!(steps_to_break(paxos_broken::Model, "consensus.m"), 12);
    assert_eq!(counts(consensus::Model), (3, 2));
}
