//! What one process can do.

use leader_core::rules;

use crate::{explore, graph, runs};

#[test]
fn a_choice_is_decided_by_the_first_step_and_the_other_branches_have_no_effect() {
    rules! {
        mod model;
        process Second(n: 0 .. 9); begin action second(n); end;
        system var n: 0 .. 9; begin
          n := 1;
          select n := n + 1; action first(n);
          or n := n + 2; Second(n);
          or n := 9; await n < 5; action never;
          or n := 7;
          or stop;
          end;
          action last(n);
        end;
    }
    assert_eq!(runs(model::Model), ["first(2) last(2)", "last(7)", "second(3) last(3)"]);
}

#[test]
fn a_call_comes_back_unless_it_stops() {
    rules! {
        mod model;
        process Count(n: 0 .. 2); begin
          if n = 0 then return; end;
          action count(n);
          Count(n - 1);
        end;
        process Stop(); begin action last; stop; end;
        system var n: 0 .. 2; begin
          n := 1; Count(2); Count(n); Count(0); action kept(n); Stop(); action never;
        end;
    }
    assert_eq!(runs(model::Model), ["count(2) count(1) count(1) kept(1) last"]);
}

#[test]
fn mutual_tail_calls_bind_their_arguments_at_once() {
    rules! {
        mod model;
        var a, b: port(0 .. 3);
        process Ping(p, q: port(0 .. 3); x, y, left: 0 .. 3); begin
          out(p, x);
          if left > 0 then Pong(q, p, y, x, left - 1); end;
        end;
        process Pong(p, q: port(0 .. 3); x, y, left: 0 .. 3); begin Ping(p, q, x, y, left); end;
        system Ping(a, b, 1, 2, 2); end;
    }
    assert_eq!(runs(model::Model), ["a!(1) b!(2) a!(1)"]);
}

#[test]
fn loops_and_switches_may_hold_steps() {
    rules! {
        mod model;
        type Colour: enum { Red, Green, Blue };
        system var n: 0 .. 3; begin
          for c: Colour do
            switch c case Red, Blue: action show(c); else end;
          end;
          n := 0;
          while n < 2 do n := n + 1; action round(n); end;
          for i := 4 to 1 by -2 do action down(i); end;
          select i: 1 .. 3 do await i != n; action pick(i); action again(i); end;
        end;
    }
    let start = "show(Red) show(Blue) round(1) round(2) down(4) down(2)";
    assert_eq!(
        runs(model::Model),
        [format!("{start} pick(1) again(1)"), format!("{start} pick(3) again(3)")]
    );
}

#[test]
fn an_unrestricted_input_is_offered_every_message_that_it_accepts() {
    rules! {
        mod model;
        type Pair: record high: boolean; row: array [1 .. 2] of 0 .. 1; end;
        var c: array [boolean] of port(0 .. 3, boolean); d: port(Pair); tick: port();
        system
          select in(c[true], var n, false) where n > 1; action got(n);
          or in(d, var pair) where pair.high & pair.row[1] < pair.row[2]; action got(pair.row[2]);
          or in(tick); out(tick);
          end;
        end;
    }
    let runs = runs(model::Model);
    assert_eq!(runs[..2], ["c[true]?(2, false) got(2)", "c[true]?(3, false) got(3)"]);
    assert!(runs[2].starts_with("d?(") && runs[2].ends_with(" got(1)"), "{runs:?}");
    assert_eq!(runs[3..], ["tick? tick!"]);
}

#[test]
fn dead_variables_add_no_states() {
    rules! {
        mod model;
        var c: port(0 .. 9);
        process Drop(); var copy: 0 .. 9; begin
          in(c, var n);
          if n > 4 then copy := n; copy := copy - 1; end;
          action tick;
          Drop();
        end;
        system Drop(); end;
    }
    assert_eq!(graph(&explore(model::Model)).size(), (2, 11));
}
