//! Deadlock, questions about processes, fairness and symmetry.

use leader_core::{Checker, FailureKind, Model, Symmetry, rules};

fn deadlocks(model: impl Model) -> bool {
    let report = Checker::new(model).run();
    report.failure().inspect(|failure| assert_eq!(failure.kind, FailureKind::Deadlock, "{report}")).is_some()
}

#[test]
fn only_a_state_in_which_every_process_has_ended_is_no_deadlock() {
    rules! {
        mod ends;
        var done: boolean;
        startstate done := false; end;
        system parallel done := true; and action a; stop; and await done; end; end;
    }
    rules! {
        mod waits;
        var done: boolean;
        startstate done := false; end;
        system parallel action a; and await done; end; end;
    }
    rules! {
        mod undecided;
        system var c: port(); begin select stop; or in(c); end; end;
    }
    assert_eq!(
        [deadlocks(ends::Model), deadlocks(waits::Model), deadlocks(undecided::Model)],
        [false, true, true]
    );
}

#[test]
fn a_process_is_in_a_definition_and_in_those_that_wait_for_it() {
    rules! {
        mod model;
        process Helper(); begin action help; end;
        process First(); begin action one; Helper(); Second(); end;
        process Second(); begin action two; end;
        process Pair(); begin parallel First() as left; and Second(); end; end;
        system parallel i: 1 .. 2 do Pair() as pair; end; end;
        invariant IsIn(pair[1].left, Helper) -> IsIn(pair[1].left, First);
        invariant IsIn(pair[1].left, Second) -> !IsIn(pair[1].left, First);
        invariant IsIn(pair[2].Second, Second) != IsEnded(pair[2].Second);
        invariant "not both" !(IsIn(pair[1].left, Helper) & IsIn(pair[2].left, Second));
    }
    assert_eq!(Checker::new(model::Model).run().assert_fails("not both").trace.steps.len() - 1, 3);
}

#[test]
fn fairness_is_owed_to_a_process_and_not_to_each_of_its_steps() {
    rules! {
        mod model;
        process Spin(); begin select action spin; Spin(); or action leave; end; end;
        process Work(); begin action work; end;
        system parallel i: 1 .. 2 do Work(); and Spin(); end; end;
        final true;
        liveness "each works" eventually (IsEnded(Work[1]) & IsEnded(Work[2]));
        liveness "one leaves" eventually IsEnded(Spin[1]);
    }
    Checker::new(model::Model).run().assert_fails("one leaves");
}

#[test]
fn a_rendezvous_serves_both_sides_and_no_one_else() {
    // Taker[1] and Giver[2] can go on for ever. That serves Taker[1], but not Taker[2] or Taker[0].
    rules! {
        mod model;
        type Seat: 0 .. 2;
        process Giver(c: port()); begin out(c); action gave; Giver(c); end;
        process Taker(c: port(); seat: Seat); begin
          if seat = 1 then
            select in(c); Taker(c, seat); or action leave; end;
          else
            in(c);
          end;
        end;
        system var c: array [Seat] of port(); begin
          parallel s: Seat do Giver(c[(s + 2) % 3]); and Taker(c[s], s); end;
        end;
        final true;
        liveness "the others are served" eventually (IsEnded(Taker[0]) & IsEnded(Taker[2]));
        liveness "it leaves" eventually IsEnded(Taker[1]);
    }
    Checker::new(model::Model).run().assert_fails("it leaves");
}

#[test]
fn processes_over_a_scalarset_are_reduced_by_symmetry() {
    rules! {
        mod model;
        type Client: scalarset(4); Ports: array [Client] of port();
        process Lock(take, give: Ports); begin
          select c: Client do in(take[c]); in(give[c]); Lock(take, give); end;
        end;
        process Idle(take, give: port()); begin action think; out(take); Inside(take, give); end;
        process Inside(take, give: port()); begin out(give); Idle(take, give); end;
        system var take, give: Ports; begin
          parallel Lock(take, give); and parallel c: Client do Idle(take[c], give[c]) as client; end; end;
        end;
        invariant forall a: Client; b: Client do IsIn(client[a], Inside) & IsIn(client[b], Inside) -> a = b end;
    }
    let states = |symmetry| {
        let report = Checker::new(model::Model).symmetry(symmetry).run();
        report.assert_holds();
        report.states()
    };
    assert_eq!([states(Symmetry::Off), states(Symmetry::Auto)], [16 + 4 * 8, 5 + 4]);
}

#[test]
fn a_call_before_a_stop_or_in_a_loop_is_no_tail_call() {
    rules! {
        mod model;
        process Helper(); begin action help; end;
        process Stops(); begin Helper(); stop; end;
        process Loops(); begin for i: 1 .. 2 do Helper(); end; end;
        system parallel Stops(); and Loops(); end; end;
        invariant IsIn(Stops, Stops) != IsEnded(Stops) & IsIn(Loops, Loops) != IsEnded(Loops);
    }
    Checker::new(model::Model).run().assert_holds();
}

#[test]
fn a_function_after_the_system_can_ask_about_it() {
    rules! {
        mod model;
        var n: 0 .. 1;
        startstate n := 0; end;
        process Wait(); begin await n = 1; end;
        system parallel n := 1; and parallel i: 0 .. 1 do Wait(); end; end; end;
        function Last(): 0 .. 1; begin return 1; end;
        function Done(): boolean; begin return IsEnded(Wait[Last()]); end;
        alias done: Done() do invariant done = (n = 1); end;
    }
    assert_eq!(crate::runs(model::Model), ["tau"]);
}
