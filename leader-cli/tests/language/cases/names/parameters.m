-- One place may be passed twice, and a variable of a parameter's own type is passed by reference.
-- expect: holds

type Digit: 0 .. 9; Pair: record a, b: Digit; end;
var n: Digit; other: 0 .. 8; pair: Pair;

procedure Both(var x, y: Digit); begin x := 1; y := y + 1; assert x = 2; end;
function SeenAfterWrite(seen: Digit): Digit; begin n := 7; other := 7; return seen; end;
procedure Swap(from: Pair; var into: Pair); begin into.a := from.b; into.b := from.a; end;
function Factorial(k: 0 .. 5): 1 .. 120; begin return k = 0 ? 1 : k * Factorial(k - 1); end;
procedure Count(var total: Digit; left: Digit);
var mine: Digit;
begin
  if left = 0 then return; end;
  mine := left;
  Count(total, left - 1);
  total := total + mine;
end;

startstate
  Both(n, n);
  assert SeenAfterWrite(n) = 7 "by reference";
  n := 2;
  assert SeenAfterWrite(n + 0) = 2 "a value is copied";
  other := 2;
  assert SeenAfterWrite(other) = 2 "another range is copied";
  pair.a := 1; pair.b := 2;
  Swap(pair, pair);
  assert pair.a = 2 & pair.b = 2;
  n := 0;
  Count(n, 3);
  assert n = 6 & Factorial(5) = 120;
end;
final true;
