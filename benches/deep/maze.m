-- A maze that must be crossed three times, with traps that lead back to its entrance.
-- A checksum of the way taken makes nearly every state new.
var x, y: 0 .. 39; crossings: 0 .. 3; checksum: 0 .. 1000002;

function Wall(a, b: -1 .. 40): boolean;
begin return a < 0 | b < 0 | a > 39 | b > 39 | a % 4 = 2 & b != (a * 7 + 3) % 40; end;

startstate x := 0; y := 0; crossings := 0; checksum := 1; end;

ruleset dx: -1 .. 1; dy: -1 .. 1 do
  rule "move" dx * dx + dy * dy = 1 & !Wall(x + dx, y + dy) ==>
    x := x + dx; y := y + dy; checksum := (checksum * 31 + x + dy + 1) % 1000003;
    if x % 4 = 0 & (x * 13 + y * 7) % 23 = 5 then x := 0; y := 0; crossings := 0; end;
    if x = (crossings = 1 ? 1 : 39) & y = (crossings = 0 ? 0 : 39) then crossings := crossings + 1; end;
  end;
end;

invariant "lost" crossings < 3;
