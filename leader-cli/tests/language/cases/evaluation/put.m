-- `put` takes any value, never fails and has no effect. Its text is shown with the trace.
-- expect: invariant; name below two; steps 2; mentions n is 1

var n: 0 .. 2; unset: 0 .. 1; cells: array [0 .. 1] of record b: boolean; end; bag: multiset [1] of boolean;

function Spoil(): boolean; begin n := 2; return true; end;

startstate n := 0; end;
rule
  put "n is "; put n; put "\n";
  put unset; put unset + 1; put 1 / n; put cells; put cells[n + 2]; put bag; put Spoil();
  n := n + 1;
end;
invariant "below two" n < 2;
