//! Classic protocols as ready-made models.
//!
//! Each module is a file under `models/`, at the size that the file gives. A module whose name ends
//! in `_broken` is the same file with one constant changed, which puts in a well-known mistake.
//!
//! ```
//! use leader_core::Checker;
//! use leader_model::{peterson, peterson_broken};
//!
//! Checker::new(peterson::Model).run().assert_holds();
//! Checker::new(peterson_broken::Model).run().assert_fails("mutual exclusion");
//! ```

#![forbid(unsafe_code)]

use leader_core::rules;

rules! {
    /// Leader election on a one-way ring of seven nodes.
    pub mod ring = "models/ring.m";
}
rules! {
    /// The same election as communicating processes, with claims in the mu-calculus.
    pub mod ring_ccs = "models/ring_ccs.m";
}
rules! {
    /// The sieve of Eratosthenes as a pipeline of processes.
    pub mod sieve = "models/sieve.m";
}
rules! {
    /// A sieve with too few stages for its limit, which takes 25 for a prime.
    pub mod sieve_broken(Stages = 2) = "models/sieve.m";
}
rules! {
    /// Peterson's mutual exclusion for three processes.
    pub mod peterson = "models/peterson.m";
}
rules! {
    /// Peterson's lock with its two writes in the wrong order, which lets two processes in.
    pub mod peterson_broken(AnnouncesFirst = false) = "models/peterson.m";
}
rules! {
    /// The alternating-bit protocol over lossy channels, which needs strong fairness.
    pub mod alternating_bit = "models/alternating_bit.m";
}
rules! {
    /// The alternating-bit protocol with a receiver that ignores the bit, and so delivers copies.
    pub mod alternating_bit_broken(ChecksBit = false) = "models/alternating_bit.m";
}
rules! {
    /// Five dining philosophers who take their forks in a global order.
    pub mod philosophers = "models/philosophers.m";
}
rules! {
    /// Philosophers who all reach left first, and deadlock.
    pub mod philosophers_broken(OrdersForks = false) = "models/philosophers.m";
}
rules! {
    /// Two-phase commit with five resource managers.
    pub mod two_phase = "models/two_phase.m";
}
rules! {
    /// Two-phase commit whose coordinator commits on the first vote.
    pub mod two_phase_broken(NeedsEveryVote = false) = "models/two_phase.m";
}
rules! {
    /// The Mellor-Crummey and Scott queue lock for three threads.
    pub mod queue_lock = "models/queue_lock.m";
}
rules! {
    /// The queue lock with a plain store for its compare-and-swap, which loses a waiter.
    pub mod queue_lock_broken(ComparesTail = false) = "models/queue_lock.m";
}
rules! {
    /// Directory-based coherence for three caches, over a network that reorders messages.
    pub mod directory = "models/directory.m";
}
rules! {
    /// The directory with no receipts, where a recall can overtake a grant.
    pub mod directory_broken(AwaitsReceipt = false) = "models/directory.m";
}
rules! {
    /// Raft among three servers, with two terms, over a network that loses and repeats messages.
    pub mod raft = "models/raft.m";
}
rules! {
    /// Consensus as a specification: at most one value is ever chosen.
    pub mod consensus = "models/consensus.m";
}
rules! {
    /// Single-decree Paxos with three acceptors, in which any majority is a quorum. It refines [`consensus`].
    pub mod paxos = "models/paxos.m";
}
rules! {
    /// Paxos whose proposers ignore earlier votes, so that two values are chosen.
    pub mod paxos_broken(BugIgnore1b = true) = "models/paxos.m";
}
