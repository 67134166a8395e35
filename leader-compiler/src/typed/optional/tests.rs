//! The work must grow as the model does. It is counted, so these tests need no clock.

use super::solve;
use crate::ir::RoutineEffects;
use crate::{Source, analyze};

/// The work for a model with `size` variables, and `size` calls of a routine that undefines them all.
fn work(size: usize, routines: fn(&str, &str) -> String) -> usize {
    let variables: String = (0..size).map(|n| format!("var v{n}: array [0 .. 1] of boolean;")).collect();
    let wipe: String = (0..size).map(|n| format!("undefine v{n};")).collect();
    let calls = "for i: 0 .. 1 do Wipe() end;".repeat(size);
    let text = format!("{variables} {} startstate end; rule Run() end", routines(&wipe, &calls));
    let model = analyze(&Source::from_bytes("a.m", text.as_bytes()), &[]).unwrap();
    solve(&model, &RoutineEffects::new(&model)).work
}

#[track_caller]
fn assert_linear(routines: fn(&str, &str) -> String) {
    let (small, large) = (work(50, routines), work(200, routines));
    assert!(large < 5 * small, "four times the model took the work from {small} to {large}");
}

#[test]
fn a_call_costs_no_more_if_its_routine_undefines_much() {
    assert_linear(|wipe, calls| {
        format!("procedure Wipe(); begin {wipe} end; procedure Run(); begin {calls} end;")
    });
}

#[test]
fn a_recursive_call_costs_no_more_in_a_large_state() {
    assert_linear(|wipe, calls| {
        format!("procedure Wipe(); begin {wipe} {calls} end; procedure Run(); begin Wipe() end;")
    });
}
