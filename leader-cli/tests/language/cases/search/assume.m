-- A state that breaks a top-level `assume` is dropped before invariants, a start state too. The
-- step to it is still a transition, and is progress.
-- expect: holds; states 3; transitions 3; depth 2

var n: 0 .. 9;
startstate n := 0; end;
startstate n := 7; end;
rule n := n + 1; end;
invariant n < 3;
assume "small" n < 3;
