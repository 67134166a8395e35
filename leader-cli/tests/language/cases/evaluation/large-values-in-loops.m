-- Going over a large value counts towards the limit on a loop, which therefore ends in good time.
-- expect with --const Rounds=1000: holds
-- expect with --const Rounds=1000000: runtime; steps 0

const Rounds: 0;

startstate
  var a, b: array [0 .. 9999] of 0 .. 1000;
begin
  for round := 1 to Rounds do clear a; b := a; end;
end;
final true;
