-- Switch never falls through, the first matching arm wins, and no match does nothing.
-- expect: holds

var two: 0 .. 9;

function Arm(n: 0 .. 9): 0 .. 9;
var taken: 0 .. 9;
begin
  taken := 0;
  switch n
    case 0:
    case 1, two: taken := taken + 1;
    case 2, two + 1: taken := taken + 2;
  end;
  return taken;
end;

startstate
  two := 2;
  assert Arm(0) = 0 & Arm(1) = 1 & Arm(2) = 1 & Arm(3) = 2 & Arm(4) = 0;
  switch two case 1: error "no match"; else two := 3; end;
  assert two = 3;
end;
final true;
