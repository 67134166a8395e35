//! Names that Rust would not take as they are. Most of the test is that this compiles.

use leader_core::typed::Run;
use leader_core::{Checker, rules};

rules! {
    pub mod odd;
    const from: 1; f: 2; N: 3; number: 4; __: 5;
    type
        Self: enum { self, crate, Some, None, Ok, up, UP, Up, all };
        Model: 0 .. 1;
        State: enum { Idle };
        Option: record fn: boolean; Fn: boolean; super: Self; _1: Model; end;
        Result, Copy: record end;
        usize: boolean;
        bool: 0 .. 1;
        n: scalarset(1);
        support: array [n] of record inner: enum { Deep }; end;
        Externs: enum { Rule_ };
    var
        match: Option;
        X, x: bool;
        state: State;
        start: enum { Go };
        deep: support;
        nothing: Result;

    startstate clear match; X := 0; x := 1; clear state; clear start; clear deep; end;
    rule begin end;
    rule "" begin end;
    rule "again" begin end;
    rule "again" begin end;
    rule "Again2" begin end;
    rule "2 go!" begin end;
    rule "Self" begin end;
    rule "` ``` */ \" größer 日本" begin end;
    ruleset self: enum { Only }; position: Model do ruleset position: boolean do
        rule "shadow" begin end;
    end; end;
}

rules! { mod bare; startstate end; }

#[test]
fn clashing_names_are_told_apart() {
    let run = Run::start(&odd::Model).unwrap();
    let state = run.state();
    assert_eq!((state.x, state.x_2), (1, 0));
    let first = odd::SelfType::SelfValue;
    assert_eq!(state.r#match, odd::Option { r#fn: false, fn_2: false, super_field: first, field_1: 0 });
    assert_eq!((state.state, state.start), (odd::StateType::Idle, odd::StartType::Go));
    assert_eq!(state.deep[odd::N(0)].inner, odd::SupportItemInner::Deep);
    assert_eq!((odd::FROM, odd::N_2, odd::CONSTANT), (1, 3, 5));
    let values: Vec<_> = odd::SelfType::all().map(|value| format!("{value:?}")).collect();
    assert_eq!(values, ["SelfValue", "Crate", "Some", "None", "Ok", "Up2", "Up3", "Up", "All"]);
}

#[test]
fn every_rule_has_a_variant() {
    let rules = Run::start(&odd::Model).unwrap().enabled().unwrap();
    let names: Vec<_> = rules.iter().map(|rule| format!("{rule:?}")).collect();
    assert_eq!(names[..8], ["Rule1", "Rule", "Again", "Again3", "Again2", "Rule2Go", "SelfRule", "GrEr"]);
    let only = odd::SelfType2::Only;
    assert_eq!(rules[9], odd::Rule::Shadow { self_parameter: only, position: 0, position_2: true });
}

#[test]
fn a_model_may_have_no_variable_and_no_rule() {
    let report = Checker::new(bare::Model).run();
    assert_eq!(report.assert_fails("deadlock").trace.states(bare::Model), [bare::State {}]);
}

#[test]
fn a_step_of_a_process_is_named_by_what_it_does_and_not_by_its_line() {
    rules! {
        mod talk;
        var said: boolean; open: port();
        startstate said := false; end;
        process Speaker(line: port()); begin
          select out(line); or out(open); or action cough; or action cough; or said := true; end;
        end;
        process Listener(line: port()); begin select in(line); or in(open); end; end;
        system var wire: port(); begin parallel Speaker(wire); and Listener(wire); end; end;
    }
    use talk::Rule::*;
    assert_eq!(
        Run::start(&talk::Model).unwrap().enabled().unwrap(),
        [
            SpeakerToListenerOnWire,
            SpeakerToListenerOnOpen,
            SpeakerSendsOnOpen,
            SpeakerDoesCough,
            SpeakerDoesCough2,
            SpeakerWrites,
            ListenerReceivesOnOpen,
        ]
    );
}
