//! Mistakes in properties of steps and in refinements.

use crate::{accepted, each_has_one_mistake, top_level};

#[test]
fn old_reads_the_state_within_a_property_of_steps() {
    each_has_one_mistake(
        top_level,
        &[
            ("invariant old(n) = n", "old(n)", "`old` can stand only in a `STEP` property"),
            (
                "step \"the code before a step of a process\" old(n) = n",
                "step \"the code before a step of a process\" old(n) = n",
                "this name is kept for the checks of processes",
            ),
            ("step old(old(n)) = n", "old(n)", "`old` cannot stand inside `old`"),
            (
                "ruleset i: Node do let x := row[i]; step old(x) = x end",
                "old(x)",
                "this `old` reads no variable, so it changes nothing",
            ),
            (
                "ruleset i: Node do let x := row[i]; step old(twice(x)) = x end",
                "old(twice(x))",
                "this `old` reads no variable, so it changes nothing",
            ),
            (
                "function next(): Small; n := 1; return n end; step next() = 1",
                "next()",
                "`next` changes a variable, so it cannot be called here",
            ),
            (
                "step MultisetCount(i: bag, old(bag[i]) = Red) = 0",
                "i",
                "a slot of a multiset names no item before the step",
            ),
            ("choose i: bag do step true end", "step true", "`STEP` cannot stand inside `choose`"),
        ],
    );
}

#[test]
fn each_abstract_variable_needs_exactly_one_value() {
    let head =
        "refines const Most: 1; type Id: scalarset(2); var all: array [Id] of Pair; startstate end with";
    let unpaired = format!("{head} all[i].left := 0 end");
    each_has_one_mistake(
        |mapping| top_level(&format!("{head} {mapping} end")),
        &[
            ("all[i].left := 0", &unpaired, "the abstract model's `all[i].right` is given no value"),
            ("all[i] := pair; all[j].left := 0", "j", "`all[i]` is given two values"),
            (
                "all[i] := pair; lost := 1",
                "lost",
                "the abstract model has no constant, type or variable `lost`",
            ),
            ("all[i].left[j] := 0", "j", "`Small` has no such part, so it needs one value"),
            ("all[i] := pair; Most := true", "Most := true", "expected `integer`, found `boolean`"),
            ("all[i] := pair; Id := 2", "2", "`Id` is a type, so this must be the name of one"),
        ],
    );
}

#[test]
fn an_abstract_model_stands_apart() {
    each_has_one_mistake(
        top_level,
        &[
            ("refines var x: Small; startstate x := n end with x := n end", "n", "unknown name `n`"),
            ("refines var x: Small; with x := n end", "with", "the model has no start state"),
            (
                "refines startstate end; process P(); stop end with end",
                "process P(); stop end",
                "an abstract model cannot have processes",
            ),
            (
                "refines \"lost.m\" with end",
                "refines \"lost.m\"",
                "cannot read `lost.m`: this model was not given its includes",
            ),
        ],
    );
}

#[test]
fn the_new_words_are_still_names() {
    let model = accepted(
        "var step, refines, with, old: boolean; startstate step := refines & with & old end; STEP OLD(old)",
    );
    assert_eq!((model.variables.len(), model.predicates.len()), (4, 1));
}
