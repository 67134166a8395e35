-- A guard or property fails if it really writes the state, and not if it only could.
-- expect with --const Trial=0: holds; states 3
-- expect with --const Trial=1: runtime; steps 3; last rule count
-- expect with --const Trial=2: runtime; steps 2

const Trial: 0;
var n: 0 .. 2;

procedure Reset(var target: 0 .. 2); begin target := 0; end;
function Meddles(armed: boolean): boolean;
var own: 0 .. 2;
begin
  Reset(own);
  if armed & n = 2 then Reset(n); end;
  return true;
end;

startstate n := 0; end;
rule "count" Meddles(Trial = 1) ==> n := (n + 1) % 3; end;
invariant Meddles(Trial = 2);
