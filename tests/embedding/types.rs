//! Each kind of type, from the packed state to plain Rust.

use std::collections::HashSet;

use leader_compiler::{Source, compile_module};
use leader_core::typed::{Multiset, Run, Typed};
use leader_core::{Checker, Deadlock, rules};

use post::{Address, Clerk, Colour, Letter, Rule, Start};

rules! {
    pub mod post(Clerks = 3);
    const Clerks: 2; Coldest: -40; Strict: true; Huge: 0xffffffffffffffff;
    type
        Colour: enum { Red, dark_green };
        Clerk: scalarset(Clerks);
        Address: union { enum { Home }, Clerk, Colour };
        Letter: record dest: Address; stamps: 1 .. 3; end;
    const Favourite: dark_green;
    var
        degrees: Coldest .. 40;
        serial: 0 .. Huge;
        busy: array [Clerk] of boolean;
        shelf: array [-1 .. 1] of array [Colour] of 5 .. 9;
        sack: multiset [3] of Letter;

    ruleset warmth: -2 .. -1 do
        startstate "opening"
            degrees := warmth; serial := Huge; clear busy; clear shelf;
            shelf[-1][dark_green] := 9;
        end;
    end;
    ruleset dest: Address; stamps := 1 to 3 by 2 do
        rule "post" MultisetCount(i: sack, true) < 2 ==> var letter: Letter; begin
            letter.dest := dest; letter.stamps := stamps;
            MultisetAdd(letter, sack);
        end;
    end;
    choose letter: sack do
        rule "deliver" IsMember(sack[letter].dest, Clerk) ==>
            busy[sack[letter].dest] := true;
            MultisetRemove(letter, sack);
        end;
    end;
    invariant "idle" forall c: Clerk do !busy[c] end;
}

#[test]
fn constants_have_their_values_after_overrides() {
    let constants: (usize, i64, bool, u64) = (post::CLERKS, post::COLDEST, post::STRICT, post::HUGE);
    assert_eq!(constants, (3, -40, true, u64::MAX));
    assert_eq!(post::FAVOURITE, Colour::DarkGreen);
}

#[test]
fn a_state_reads_as_the_model_wrote_it() {
    let runs = Run::starts(&post::Model).unwrap();
    let state = runs[0].state();
    assert_eq!((state.degrees, runs[1].state().degrees, state.serial), (-2, -1, u64::MAX));
    assert_eq!((state.shelf[-1][Colour::DarkGreen], state.shelf[1][Colour::DarkGreen]), (9, 5));
    assert_eq!((state.shelf.get(2), state.busy.get(Clerk(3))), (None, None));
    assert_eq!(crate::panic_of(|| state.shelf[-2].len()), "the array has no index -2");
    assert_eq!(post::Model.unpack(&runs[0].trace().steps[0].state), *state);
    assert_eq!(runs[1].trace().start(post::Model), Some(Start::Opening { warmth: -1 }));
    assert_eq!(HashSet::from([state, runs[1].state(), &state.clone()]).len(), 2);
}

#[test]
fn a_union_lists_its_members_as_their_types_were_declared() {
    let [first, second, third] = [0, 1, 2].map(|number| Address::Clerk(Clerk(number)));
    let [red, green] = [Colour::Red, Colour::DarkGreen].map(Address::Colour);
    assert_eq!(Vec::from_iter(Address::all()), [red, green, first, second, third, Address::Home]);
}

#[test]
fn a_choice_is_named_by_its_item() {
    let [home, desk] = [Address::Home, Address::Clerk(Clerk(2))].map(|dest| Letter { dest, stamps: 3 });
    let mut run = Run::start(&post::Model).unwrap();
    for Letter { dest, stamps } in [desk, home] {
        run.fire(Rule::Post { dest, stamps }).unwrap();
    }
    assert_eq!(run.state().sack, Multiset::from([home, desk]));
    assert_eq!(run.enabled().unwrap(), [Rule::Deliver { letter: desk }]);
    assert_eq!(run.fire(Rule::Deliver { letter: desk }).unwrap().busy, [false, false, true]);
}

#[test]
fn a_trace_yields_rules_and_states_that_replay_by_hand() {
    let report = Checker::new(post::Model).deadlock(Deadlock::Off).run();
    let trace = &report.assert_fails("idle").trace;
    let (rules, states) = (trace.rules(post::Model), trace.states(post::Model));
    assert!(matches!(rules[..], [Rule::Post { .. }, Rule::Deliver { .. }]));
    let mut run =
        Run::starts(&post::Model).unwrap().into_iter().find(|run| *run.state() == states[0]).unwrap();
    for (rule, state) in rules.into_iter().zip(&states[1..]) {
        assert_eq!(run.fire(rule).unwrap(), state);
    }
    assert_eq!(crate::panic_of(|| trace.states(leader_model::ring::Model)), "the trace is of another model");
}

#[test]
fn the_types_do_not_grow_with_an_array() {
    let size = |length: u32| {
        let text = format!("type T: scalarset({length}); var a: array [T] of 0 .. 1; startstate clear a end");
        compile_module(&Source::from_bytes("a.m", text.as_bytes()), &[]).unwrap().types.to_string().len()
    };
    assert!(size(100_000) < size(2) + 20);
}
