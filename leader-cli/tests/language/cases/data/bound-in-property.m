-- A bound that a property meets does not excuse it.
-- expect with --only states: runtime; steps 2; mentions leaves this property with no value
-- expect with --only states --engine symbolic: runtime; steps 2
-- expect with --only steps: runtime; steps 2; mentions leaves this property with no value
-- expect with --only steps --engine symbolic: runtime; steps 2
-- expect with --only runs: runtime; steps 2; mentions leaves this property with no value
-- expect with --only runs --engine symbolic: runtime; steps 2
var x: 0 .. 3;
function Next(): 0 .. 3; begin bound x < 2; return x end;
startstate x := 0 end;
rule x := (x + 1) % 4 end;
invariant "states" Next() != 2;
step "steps" Next() != 2;
liveness "runs" always Next() != 2;
