-- Each model's `old` calls that model's functions.
-- expect: holds; states 4

var x: 0 .. 3;
function Get(): 0 .. 3; begin return x; end;
startstate x := 0; end;
rule x := (x + 1) % 4; end;
step old(Get()) != x;

refines "counter"
  var y: 0 .. 3;
  function One(): 0 .. 3; begin return 1; end;
  function Now(): 0 .. 3; begin return y; end;
  startstate y := 0; end;
  rule y := (y + One()) % 4; end;
  step old(Now()) != y;
with y := x; end;
