-- Evaluation goes left to right, but an assignment's right side comes before its target, and
-- stops at the deciding operand. An alias binds on entry and keeps its place.
-- expect: holds

type Digit: 0 .. 9;
var clock, unset: Digit; cells: array [Digit] of Digit;

function Tick(): Digit; begin clock := clock + 1; return clock; end;
procedure InOrder(first, second: Digit); begin assert first < second; end;

startstate
  clear cells;
  clock := 0; assert Tick() - Tick() = -1;
  clock := 0; assert clock + Tick() + clock = 2;
  clock := 0; InOrder(Tick(), Tick());
  clock := 0; cells[Tick()] := Tick(); assert cells[2] = 1;
  clock := 4; cells[Tick()] := clock; assert cells[5] = 4;

  clock := 0;
  assert !(clock = 1 & unset = 0) & (clock = 0 | unset = 0) & (clock = 1 -> unset = 0);
  assert !(clock = 1 && unset = 0) && (clock = 0 || unset = 0);
  assert (clock = 0 ? 1 : unset) = 1 & (clock = 1 ? unset : 1) = 1;
  assert !forall i: Digit do Tick() < 3 end & clock = 3;
  assert exists i: Digit do Tick() = 5 end & clock = 5;

  alias cell: cells[clock]; later: clock + 1; again: cell do
    clock := 0;
    again := 9;
    assert cells[5] = 9 & cell = 9 & cells[0] = 0 & later = 6;
  end;
end;
final true;
