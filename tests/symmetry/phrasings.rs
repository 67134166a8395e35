//! Other ways to write the idioms, which keep the reduction too.

use leader_core::{Deadlock, rules};

use crate::agreed;

rules! {
    mod phrased;
    type P: scalarset(3); Sum: 0 .. 6;
    var age: array [P] of 0 .. 1; next: array [P] of P; n: Sum; found: boolean;
    startstate clear age; n := 0; found := false; for p: P do next[p] := p; end; end;
    ruleset p: P do
        rule age[p] := 1 - age[p]; end;
        ruleset q: P do rule next[p] := q; end; end;
    end;

    rule n := 0; for p: P do n := n + age[p] + age[next[p]]; end; end;
    rule n := 6; for p: P do n := n - age[p] - 1; end; end;
    rule n := 0; for p: P do n := age[p] = 1 ? n + 1 : n; end; end;
    rule n := 0; for p: P do n := age[p] > n ? age[p] : n; end; end;
    rule found := false; for p: P do if !found then if age[p] = 1 then found := true; end; end; end; end;

    function reaches(from, goal: P; steps: Sum): boolean;
    begin
        return from = goal | steps > 0 & exists p: P do next[from] = p & reaches(p, goal, steps - 1) end;
    end;
    ruleset p: P do invariant reaches(next[p], next[next[p]], 1); end;
}

#[test]
fn counts_flags_and_maxima_keep_the_reduction_however_they_are_phrased() {
    let report = agreed(phrased::Model, Deadlock::Off);
    report.assert_holds();
    assert_eq!(report.reduced(), ["P"], "{report}");
}
