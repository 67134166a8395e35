-- `put` evaluates any value like any other statement, once. Its text is shown with the trace.
-- expect: invariant; name below two; steps 2; mentions n is 1; mentions becomes 2
-- expect with --const Trial=1: undefined; steps 1
-- expect with --const Trial=2: range; steps 2
-- expect with --const Trial=3: assertion; name started; steps 0
-- expect with --const Trial=4: runtime; steps 1; mentions divides by zero

const Trial: 0;
var n: 0 .. 2; unset: 0 .. 1; cells: array [0 .. 1] of record b: boolean; end; bag: multiset [1] of boolean;

function Next(): 0 .. 2; begin assert "started" !isundefined(n); n := n + 1; return n; end;
function Ready(): boolean; begin if Trial = 4 then put 1 / n; end; return true; end;

startstate if Trial = 3 then put Next(); end; n := 0; end;
rule Ready() ==>
  put "n is "; put n; put unset; put cells; put bag;
  if Trial = 1 then put unset + 1; end;
  if Trial = 2 then put cells[n + 1]; end;
  put " and becomes "; put Next();
end;
invariant "below two" n < 2;
