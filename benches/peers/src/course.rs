//! The models that are raced, in each checker's language.

use leader_core::{Checker, Deadlock, Engine, Model, Symmetry, revised, rules};

use crate::in_stateright::{self, philosophers::Table, queue_lock::Lock, ring::Ring, two_phase::TwoPhase};

/// One model at one size.
pub struct Course {
    pub name: &'static str,
    /// The constant that sizes it, and its value.
    pub size: (&'static str, u32),
    pub murphi: &'static str,
    pub promela: &'static str,
    pub in_leader: fn(threads: usize) -> u64,
    pub in_stateright: fn(depth_first: bool, threads: usize) -> u64,
}

macro_rules! course {
    ($name:ident, $file:literal, $constant:ident = $size:tt, $protocol:ty) => {{
        rules! { mod $name($constant = $size) = $file; }
        Course {
            name: stringify!($name),
            size: (stringify!($constant), $size),
            murphi: include_str!(concat!("../", $file)),
            promela: include_str!(concat!("../promela/", stringify!($name), ".pml")),
            in_leader: |threads| check($name::Model, threads),
            in_stateright: in_stateright::check::<$protocol>,
        }
    }};
}

pub const COURSES: [Course; 4] = [
    course!(ring, "../../leader-model/models/ring.m", NumNodes = 10, Ring),
    course!(two_phase, "../../leader-model/models/two_phase.m", Managers = 8, TwoPhase),
    course!(philosophers, "../../leader-model/models/philosophers.m", Seats = 12, Table),
    course!(queue_lock, "../../leader-model/models/queue_lock.m", Threads = 6, Lock),
];

/// Invariants and assertions only, with no reduction: what all four checkers can do alike.
fn check(model: impl Model, threads: usize) -> u64 {
    let safety = revised(model, |description| description.liveness.clear());
    let report = Checker::new(safety)
        .engine(Engine::Explicit)
        .symmetry(Symmetry::Off)
        .deadlock(Deadlock::Off)
        .threads(threads)
        .run();
    report.assert_holds();
    report.states()
}
