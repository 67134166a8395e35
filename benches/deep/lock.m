-- A lock that 40 right keys in a row open, among dials that have nothing to do with it.
-- All of the state is one variable, and a wrong key starts over.
var world: record stage: 0 .. 40; dials: array [1 .. 30] of 0 .. 7; end;

startstate clear world; end;

ruleset key: 0 .. 5 do
  rule "press"
    world.stage := key = (world.stage * world.stage + 3 * world.stage + 1) % 6 ? world.stage + 1 : 0;
  end;
end;

ruleset d: 1 .. 30 do
  rule "turn" world.dials[d] := (world.dials[d] + 1) % 8; end;
end;

invariant "shut" world.stage < 40;
