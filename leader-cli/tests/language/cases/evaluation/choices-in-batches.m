-- A choice that only the parameters decide is made once for many states, and skips its other arm.
-- Each of the 64 states has 6 flips. The tests hold in 32 states for each of 6 and 5 instances.
-- expect: holds; states 64; transitions 736

type Seat: 0 .. 5;
var lit: array [Seat] of boolean;

startstate clear lit; end;
ruleset s: Seat do
  rule lit[s] := !lit[s]; end;
  rule lit[s = 0 ? 5 : 5 / s] ==> end;
  alias inner: s > 0 & 6 / s > 0 do rule inner & lit[inner ? s - 1 : 6] ==> end; end;
end;
