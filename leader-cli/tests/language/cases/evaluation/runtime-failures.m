-- A zero divisor, a result past 128 bits, a step of 0, and running off the end of a function.
-- expect with --const Trial=1: runtime; steps 1
-- expect with --const Trial=2: runtime; steps 1
-- expect with --const Trial=3: runtime; steps 1
-- expect with --const Trial=4: runtime; steps 1
-- expect with --const Trial=5: runtime; steps 1

const Trial: 0;
var zero: 0 .. 1; top: 0 .. 18446744073709551615;

function Silent(): boolean; begin if zero = 1 then return true; end; end;

startstate zero := 0; top := 18446744073709551615; end;
rule
  switch Trial
    case 1: zero := 1 / zero;
    case 2: zero := 1 % zero;
    case 3: zero := top * top * top * zero;
    case 4: for i := 0 to 1 by zero do end;
    case 5: Silent();
  end;
end;
