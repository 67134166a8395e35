//! How processes meet.

use leader_core::{Checker, rules};

use crate::{explore, graph, runs};

#[test]
fn an_unrestricted_port_allows_a_rendezvous_and_each_step_alone() {
    rules! {
        mod model;
        var c: port(boolean);
        system parallel out(c, true); and in(c, true); action got; end; end;
    }
    assert_eq!(
        runs(model::Model),
        ["c!(true) c?(true) got", "c?(true) c!(true) got", "c?(true) got c!(true)", "tau got"]
    );
}

#[test]
fn a_restriction_reaches_into_calls_and_keeps_the_outside_out() {
    rules! {
        mod model;
        var c: port(1 .. 2);
        process Listen(); begin in(c, var n); action got(n); end;
        system restrict c do
          parallel restrict c do parallel out(c, 1); and Listen(); end; end;
          and out(c, 2);
          end;
        end; end;
    }
    assert_eq!(runs(model::Model), ["tau got(1)"]);
}

#[test]
fn a_process_meets_its_twin_but_not_itself() {
    rules! {
        mod model;
        type Twin: 1 .. 2;
        process Either(c: port(Twin); me: Twin); begin
          select out(c, me); or in(c, var other); action heard(me, other); end;
        end;
        system var shared: port(Twin); own: array [Twin] of port(Twin); lone: port(Twin); begin
          parallel parallel t: Twin do Either(shared, t); and Either(own[t], t); end;
          and Either(lone, 1);
          end;
        end;
    }
    assert_eq!(runs(model::Model), ["tau heard(1, 2)", "tau heard(2, 1)"]);
}

#[test]
fn each_copy_of_a_composition_has_private_ports_of_its_own() {
    rules! {
        mod model;
        type Wire: port(1 .. 2);
        process Cell(inlet, outlet: Wire); begin in(inlet, var n); out(outlet, n); end;
        process Chain(inlet, outlet: Wire; length: 1 .. 3); var middle: Wire; begin
          if length = 1 then Cell(inlet, outlet);
          else parallel Cell(inlet, middle); and Chain(middle, outlet, length - 1); end;
          end;
        end;
        system var first, last: array [1 .. 2] of Wire; begin
          parallel i: 1 .. 2 do
            out(first[i], i); and Chain(first[i], last[i], 3); and in(last[i], var n); assert n = i;
          end;
        end;
    }
    let report = Checker::new(model::Model).run();
    report.assert_holds();
    assert_eq!((report.states(), report.depth()), (5 * 5, 8));
}

#[test]
fn a_port_can_be_chosen_as_the_model_runs() {
    rules! {
        mod model;
        type Client: 1 .. 2;
        process Reply(back: port(Client); who: Client); begin out(back, who); end;
        process Server(ask: port(Client); answers: array [Client] of port(Client)); begin
          in(ask, var who);
          Reply(answers[who], who);
          Server(ask, answers);
        end;
        system var ask: port(Client); answers: array [Client] of port(Client); begin
          parallel Server(ask, answers);
          and parallel c: Client do out(ask, c); in(answers[c], var n); assert n = c; end;
          end;
        end;
    }
    assert_eq!(runs(model::Model), ["tau tau tau tau"]);
}

#[test]
fn a_write_is_a_step_of_its_own_so_a_race_shows() {
    rules! {
        mod model;
        var n: 0 .. 2;
        startstate n := 0; end;
        process Add(); var seen: 0 .. 2; begin
          seen := n; action look; n := seen + 1;
        end;
        system parallel i: 1 .. 2 do Add(); end; end;
        invariant "no update is lost" IsEnded(Add[1]) & IsEnded(Add[2]) -> n = 2;
    }
    let failure = Checker::new(model::Model).run().assert_fails("no update is lost").clone();
    let labels: Vec<_> = failure.trace.steps.iter().filter_map(|step| step.label.as_deref()).collect();
    assert_eq!(labels, ["look", "look", "tau", "tau"]);
    assert!(failure.to_string().contains("Add[2] does n := seen + 1"), "{failure}");
}

#[test]
fn stepless_code_reads_the_models_variables_when_its_step_is_taken() {
    rules! {
        mod model;
        var n: 0 .. 2;
        startstate n := 0; return; end;
        rule "grow" n < 2 ==> n := n + 1; end;
        process Show(copy: 0 .. 2); begin action show(copy, n); end;
        system if n > 0 then Show(n); else action zero; end; end;
    }
    assert_eq!(runs(model::Model), ["grow grow show(2, 2)", "grow show(1, 1) grow", "zero grow grow"]);
    assert_eq!(graph(&explore(model::Model)).size(), (6, 7));
}

#[test]
fn members_of_a_union_are_told_apart_in_filters_and_indices() {
    rules! {
        mod model;
        type Fruit: enum { Apple, Pear }; Nut: enum { Almond }; Food: union { Fruit, Nut };
        system var c: port(Food); row: array [Food] of port(); begin
          parallel out(c, Almond); out(row[Almond]);
          and select in(c, Apple); action apple; or in(c, Almond); action almond; end;
              select in(row[Apple]); action apple; or in(row[Almond]); action almond; end;
          end;
        end;
    }
    assert_eq!(runs(model::Model), ["tau almond tau almond"]);
}

#[test]
fn records_multisets_and_functions_cross_a_rendezvous() {
    rules! {
        mod model;
        type Seat: 0 .. 2; Note: record author: Seat; urgent: boolean; end;
        function Next(seat: Seat): Seat; begin return (seat + 1) % 3; end;
        process Write(post: port(Note); me: Seat); var note: Note; begin
          alias it: note do it.author := me; it.urgent := me = 0; end;
          out(post, note);
        end;
        process Read(post: array [Seat] of port(Note)); var tray: multiset [3] of Note; begin
          while MultisetCount(n: tray, true) < 3 do
            select s: Seat do
              in(post[s], var note) where Next(note.author) = s;
              MultisetAdd(note, tray);
            end;
          end;
          action urgent(MultisetCount(n: tray, tray[n].urgent));
        end;
        system var post: array [Seat] of port(Note); begin
          parallel Read(post); and parallel s: Seat do Write(post[Next(s)], s); end; end;
        end;
    }
    assert_eq!(runs(model::Model), ["tau tau tau urgent(1)"]);
    assert_eq!(explore(model::Model).states(), 8 + 1);
}
