//! Loops whose iterations seem to conflict, so that their steps are run in every order.

use leader_core::{Deadlock, rules};

use crate::{agreed, reason};

macro_rules! model {
    ($name:ident, $members:tt, $($code:tt)*) => {
        rules! {
            mod $name;
            type P: scalarset($members); Q: scalarset(2); Home: enum { home }; Node: union { Home, P, Q };
            var up: array [P] of boolean; on: array [Q] of boolean; x: 0 .. 3; owner: Q;
            startstate clear up; clear on; x := 0; end;
            ruleset p: P do rule up[p] := !up[p]; end; end;
            ruleset q: Q do rule on[q] := !on[q]; end; end;
            $($code)*
        }
    };
}

model! { parity, 3,
    rule for n: Node do if ismember(n, Home) | ismember(n, P) & up[n] | ismember(n, Q) & on[n] then x := (x + 1) % 4; end; end; end;
}

#[test]
fn a_step_that_ends_alike_in_every_order_keeps_the_reduction() {
    let report = agreed(parity::Model, Deadlock::Off);
    assert_eq!((report.reduced(), report.states()), (&["P", "Q"].map(String::from)[..], 4 * 3 * 4));
}

model! { crowd, 7,
    rule for p: P do if up[p] then x := (x + 1) % 4; end; end; end;
}

#[test]
fn too_many_orders_are_not_tried() {
    assert!(reason(&agreed(crowd::Model, Deadlock::Off)).contains("a loop"));
}

model! { nested, 2,
    rule var last: P; begin
        for p: P do last := p; end;
        if up[last] then for q: Q do if on[q] then owner := q; end; end; end;
    end;
}

#[test]
fn a_step_that_ends_otherwise_in_some_order_loses_it() {
    assert!(agreed(nested::Model, Deadlock::Off).reduced().is_empty());
}

model! { covered, 2,
    rule for p: P do if !up[p] then return; end; cover "first" exists q: P do !up[q] end; end; end;
}

#[test]
fn a_cover_that_only_some_orders_meet_loses_it() {
    assert!(reason(&agreed(covered::Model, Deadlock::Off)).contains("a loop"));
}

model! { abandoned, 8,
    rule for p: P do assume up[p]; end; x := 1; end;
}

model! { abandoned_or_failed, 2,
    rule for p: P do assume up[p]; assert forall q: P do up[q] end; end; end;
}

#[test]
fn an_assume_in_a_loop_matters_only_if_it_can_hide_a_failure() {
    assert_eq!(agreed(abandoned::Model, Deadlock::Off).reduced(), ["P", "Q"]);
    assert!(reason(&agreed(abandoned_or_failed::Model, Deadlock::Off)).contains("a loop"));
}

model! { listed_in_a_guard, 2,
    rule [up[p] for p: P] = [false, true] ==> x := 1; end;
    invariant x = 0;
}

model! { listed_in_an_invariant, 2,
    invariant [up[p] for p: P] != [true, false];
}

model! { listed_and_measured, 2,
    rule [p for p: P where up[p]].len() = 2 ==> x := 1; end;
}

#[test]
fn a_condition_that_lists_members_loses_it_if_their_order_shows() {
    assert!(agreed(listed_in_a_guard::Model, Deadlock::Off).failure().is_some());
    assert!(agreed(listed_in_an_invariant::Model, Deadlock::Off).failure().is_some());
    assert_eq!(agreed(listed_and_measured::Model, Deadlock::Off).reduced(), ["P", "Q"]);
}
