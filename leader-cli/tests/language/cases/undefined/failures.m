-- Every other use of an undefined value fails.
-- expect with --const Trial=1: undefined; steps 1
-- expect with --const Trial=2: undefined; steps 1
-- expect with --const Trial=3: undefined; steps 1
-- expect with --const Trial=4: undefined; steps 1
-- expect with --const Trial=5: undefined; steps 1
-- expect with --const Trial=6: undefined; steps 1
-- expect with --const Trial=7: undefined; steps 1
-- expect with --const Trial=8: undefined; steps 1
-- expect with --const Trial=9: undefined; steps 1
-- expect with --const Trial=10: undefined; steps 1
-- expect with --const Trial=11: undefined; steps 0

const Trial: 0;
type Id: scalarset(2);
var n, m: 0 .. 3; b: boolean; colour: enum { Red, Green }; id: Id; seen: array [Id] of boolean;

function Same(given: 0 .. 3): 0 .. 3; begin return given; end;

startstate end;
rule
  switch Trial
    case 1: m := Same(n);
    case 2: m := n * 0;
    case 3: b := n = n;
    case 4: b := colour != Red;
    case 5: b := !b;
    case 6: if b then end;
    case 7: switch colour else end;
    case 8: seen[id] := true;
    case 9: for i := 0 to n do end;
    case 10: colour := isundefined(n) ? colour : Red;
  end;
end;
invariant Trial = 11 -> b;
