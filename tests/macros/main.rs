//! The `rules!` macro: what it accepts, and what it says of the rest.

#![forbid(unsafe_code)]
#![deny(warnings, missing_docs)]
#![allow(unused_extern_crates)]

// Every model here is reached as through a renamed dependency that another crate re-exports: the
// names of Leader's crates lead somewhere else.
extern crate core as leader_core;
extern crate core as leader_interface;
extern crate leader_core as renamed;

mod facade {
    pub use renamed::{Checker, Model, rules};
}

use facade::{Checker, Model, rules};

fn states(model: impl Model) -> u64 {
    let report = Checker::new(model).run();
    report.assert_holds();
    report.states()
}

rules! {
    /// Documentation and attributes go on the module.
    #[cfg(test)]
    pub mod commented;
    //! Every kind of comment.
    const Top: 4; -- it could be 9 (or 10,
    -------------- or 11) but "four" will do /* closed */ // not /* open
    /// More of them.
    var n: 0..Top; /* across
    lines */ m: -1..1;
    startstate begin n:=0; m:=-1; end;--glued
    rule "--" begin n := (n - -1) % (Top+1); end;
}

#[test]
fn comments_end_where_murphi_ends_them() {
    assert_eq!(states(commented::Model), 5);
}

rules! {
    mod overridden(Top = 2 * 3, Low = -1, Wraps = true, Way = Up,);
    type Direction: enum { Down, Up };
    const Top: UNSET; Low: 0; Wraps: false; Way: Down;
    var n: Low .. Top;
    startstate n := Low end;
    rule Way = Up & (n < Top | Wraps) ==> n := n < Top ? n + 1 : Low end;
}

#[test]
fn inline_models_take_overrides() {
    assert_eq!(states(overridden::Model), 8);
}

rules! { pub mod from_file = "tests/macros/wall clock.m"; }
rules! { pub(crate) mod resized(Hours = 24) = "tests/macros/wall clock.m"; }

#[test]
fn files_are_found_from_the_manifest() {
    assert_eq!((states(from_file::Model), states(resized::Model)), (12, 24));
}

rules! { pub mod clocks(Hours = 10..=12) = "tests/macros/wall clock.m"; }
rules! {
    pub mod grid(Low = [-1, 0], Top = 2, Wraps = [true, false]);
    const Low: 0; Top: 0; Wraps: true;
    var n: Low .. Top;
    startstate n := Low end;
    rule n < Top | Wraps ==> n := n < Top ? n + 1 : Low end;
}

#[test]
fn one_macro_makes_several_sizes() {
    assert_eq!(clocks::sizes().map(|(hours, model)| (hours, states(model))), [(10, 10), (11, 11), (12, 12)]);
    assert_eq!(states(clocks::hours_11::Model), 11);
    let fails = grid::sizes().map(|(key, model)| (key, Checker::new(model).run().failure().is_some()));
    assert_eq!(fails, [((-1, true), false), ((-1, false), true), ((0, true), false), ((0, false), true)]);
    assert_eq!(states(grid::low_minus_1_wraps_true::Model), 4);
}

rules! {
    mod extended(Hours = 5);
    include "tests/macros/wall clock.m";
    invariant "too many hours" Hours > 5;
}

#[test]
fn an_inline_model_adds_a_property_to_a_file() {
    Checker::new(extended::Model).run().assert_fails("too many hours");
}

rules! {
    mod containers;
    var lit: array [1 .. 2] of boolean; post: multiset [1] of boolean;
    startstate clear lit; MultisetAdd(true, post); end;
    rule lit[1] := !lit[1]; end;
}

#[test]
fn the_types_of_a_renamed_dependency_are_found() {
    let run = renamed::typed::Run::start(&containers::Model).unwrap();
    assert_eq!(*run.state(), containers::State { lit: [false; 2].into(), post: [true].into() });
}

// A model that nothing uses must not warn.
rules! { mod unused; startstate end }

rules! {
    mod keywords;
    type Self: enum { None, Some };
    var self: Self; fn, match, Model, Kernel: boolean;
    startstate self := None; fn := false; match := false; Model := false; Kernel := false end;
    rule "{} \"quoted\"" self := self = None ? Some : None end;
}

#[test]
fn names_may_be_rust_keywords() {
    assert_eq!(states(keywords::Model), 2);
}

macro_rules! counter {
    ($name:ident, $top:expr, $label:literal, $($more:tt)*) => {
        rules! {
            mod $name;
            var n: 0 .. 2 * $top; -- twice $top
            startstate n := 0 end;
            rule $label n := (n + 1) % (2 * $top) end;
            $($more)*
        }
    };
}

counter! { wrapped, 1 + 2, "step",
    -- invariant false;
    invariant n != 6;
}

#[test]
fn another_macro_can_write_the_model() {
    assert_eq!(states(wrapped::Model), 6);
}

macro_rules! countdown {
    ($length:expr) => {
        rules! {
            mod countdown;
            var n: -1 .. 9;
            startstate n := -- without the fragment below, this is still a model
                $length - 1
            end;
            rule n > 0 ==> n := n - 1 end;
            final n <= 0;
        }
    };
}

countdown!(5);

#[test]
fn a_comment_leaves_a_fragment_on_the_next_line_alone() {
    assert_eq!(states(countdown::Model), 5);
}

const FIRST_LINE: u32 = line!();
rules! {
    mod failing;
    var n: 0 .. 1;
    startstate n := 0 end;
    -- A comment keeps its line.

    rule "step" begin n := 1; assert n = 0 "stays low"; end;
}

#[test]
fn a_failure_names_its_line_in_the_rust_file() {
    let report = Checker::new(failing::Model).run();
    assert_eq!(report.assert_fails("stays low").line, FIRST_LINE + 7);
}

#[test]
fn mistakes_are_compile_errors_at_their_tokens() {
    trybuild::TestCases::new().compile_fail("tests/macros/rejected/*.rs");
}

rules! {
    mod vacant(Last = [0, 1]);
    const Last: 0;
    var lit: boolean;
    startstate lit := false end;
    rule lit := !lit end;
    ruleset i := 1 to Last do invariant "safe" i = 1; liveness "live" always eventually lit; end;
}

#[test]
fn a_property_in_an_empty_ruleset_gets_a_warning() {
    let [empty, filled] = vacant::sizes().map(|(_, model)| Checker::new(model).run().warnings().to_vec());
    let warning = |title| format!("{title} has no instance, since its ruleset is empty");
    assert_eq!((empty, filled), (vec![warning("invariant \"safe\""), warning("liveness \"live\"")], vec![]));
}
