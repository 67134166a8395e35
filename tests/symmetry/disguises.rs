//! Code that sees an order in a roundabout way.

use leader_core::{Deadlock, rules};

use crate::{agreed, reason};

/// Tests two models whose start states lie in one orbit, though only one of them fails.
macro_rules! shows_order {
    ($name:ident, $because:literal, $($code:tt)*) => {
        #[test]
        fn $name() {
            shows_order!(@model first, 1, $($code)*);
            shows_order!(@model last, 2, $($code)*);
            let reports = [agreed(first::Model, Deadlock::Off), agreed(last::Model, Deadlock::Off)];
            assert_ne!(reports[0].verdict(), reports[1].verdict());
            reports.iter().for_each(|report| assert!(reason(report).contains($because), "{report}"));
        }
    };
    (@model $name:ident, $position:tt, $($code:tt)*) => {
        rules! {
            mod $name;
            type P: scalarset(2); Small: 0 .. 3; Bag: multiset [2] of P;
            var marked: array [P] of boolean; x: Small;
                bag: Bag; bags: multiset [1] of Bag; flags: multiset [2] of boolean;
            startstate
                x := 0;
                for p: P do x := x + 1; marked[p] := x = $position; MultisetAdd(p, bag); end;
                x := 0; MultisetAdd(bag, bags); MultisetAdd(true, flags);
            end;
            $($code)*
        }
    };
}

shows_order! { slots_are_compared_through_a_conditional, "`?:`",
    choose i: bag do choose j: flags do
        rule marked[bag[i]] ==> assert (x = 0 ? i : i) != (x = 0 ? j : j); end;
    end; end;
}

shows_order! { a_refilled_slot_is_found_by_its_position, "refilled",
    choose i: bag do choose k: bag do
        rule marked[bag[i]] & i != k ==> var p: P; begin
            p := bag[i]; MultisetRemove(i, bag); MultisetRemove(k, bag); MultisetAdd(p, bag);
            assert MultisetCount(j: bag, j = i) = 0;
        end;
    end; end;
}

shows_order! { the_multiset_around_a_slot_is_replaced, "refilled",
    choose i: bags do choose j: bags[i] do
        rule x = 0 & marked[bags[i][j]] ==> var one: Bag; begin
            MultisetAdd(bags[i][j], one); MultisetRemove(i, bags); MultisetAdd(one, bags);
            assert marked[bags[i][j]]; x := 1;
        end;
    end; end;
}

shows_order! { only_the_first_call_of_a_recursion_is_a_count, "a loop",
    function tally(u, v: Small; again: boolean): Small;
    var n: array [Small] of Small;
    begin
        if again then return tally(0, 1, false); end;
        clear n;
        for p: P do if marked[p] then n[u] := n[v] + 1; else n[v] := n[u] + 1; end; end;
        return n[0];
    end;
    invariant tally(x, x, true) = 2;
}

shows_order! { only_the_first_call_of_a_recursion_is_given_the_variable_that_it_reads, "a loop",
    function tally(u: Small; again: boolean): Small;
    var n: array [Small] of Small;
    begin
        if again then return tally(1, false); end;
        clear n;
        for p: P do if marked[p] then n[u] := n[x] + 1; else n[x] := n[u] + 1; end; end;
        return n[0];
    end;
    invariant tally(x, true) = 2;
}

shows_order! { a_count_goes_both_ways, "a loop",
    rule x = 0 ==> for p: P do x := marked[p] ? x + 1 : x - 1; end; end;
}

shows_order! { a_count_depends_on_itself, "a loop",
    rule x = 0 ==> for p: P do x := x = 0 & marked[p] ? x + 2 : x + 1; end; assert x = 3; end;
}

shows_order! { a_flag_skips_an_inner_if_that_fails, "skipped",
    rule var found, unset: boolean; begin
        found := false;
        for p: P do if !found then if marked[p] | unset then found := true; end; end; end;
    end;
}

shows_order! { a_check_for_room_fails_before_the_removal, "a loop",
    rule
        for p: P do
            if marked[p] then MultisetRemovePred(i: bags, true);
            else assert MultisetCount(i: bags, true) < 1; MultisetAdd(bag, bags); end;
        end;
    end;
}

rules! {
    mod copied;
    type P: scalarset(2);
    var raised: array [P] of boolean;
    startstate clear raised; end;
    process Worker(me: P);
    var another: boolean;
    begin
        another := false;
        for p: P do another := another | raised[p] & p != me; end;
        select action look(another); or raised[me] := !raised[me]; end;
        Worker(me);
    end;
    system begin parallel p: P do Worker(p); end; end;
}

#[test]
fn each_copy_of_a_flag_in_a_process_is_watched_on_its_own_operands() {
    let report = agreed(copied::Model, Deadlock::Off);
    assert_eq!(report.reduced(), ["P"], "{report}");
}
