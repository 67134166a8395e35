-- A bound that a property meets does not excuse it.
-- expect: runtime; steps 2; mentions leaves this property with no value
-- expect with --engine symbolic: runtime; steps 2
var x: 0 .. 3;
function Next(): 0 .. 3; begin bound x < 2; return x end;
startstate x := 0 end;
rule x := (x + 1) % 4 end;
step "p" Next() != 2;
