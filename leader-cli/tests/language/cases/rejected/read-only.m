-- Only variables, `var` parameters and their aliases can be written.
-- expect: rejected

const One: 1;
var n: 0 .. 3; wider: 0 .. 4;

procedure Reset(var target: 0 .. 3); begin target := 0; end;
procedure Meddle(given: 0 .. 3);
begin
  given := 0; -- mistake
  clear given; -- mistake
  Reset(given); -- mistake
  alias same: given do same := 0; end; -- mistake
end;

startstate
  One := 1; -- mistake
  Reset(1); -- mistake
  Reset(n + 0); -- mistake
  Reset(wider); -- mistake
  Reset(n, n); -- mistake
  alias next: n + 1 do next := 0; end; -- mistake
  for i: 0 .. 3 do i := 0; end; -- mistake
end;
ruleset i: 0 .. 3 do rule undefine i; end; end; -- mistake
