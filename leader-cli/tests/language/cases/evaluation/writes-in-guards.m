-- A guard or property may store in the state, and fails if it leaves the state changed.
-- expect with --const Trial=0: holds; states 3
-- expect with --const Trial=1: runtime; steps 3; last rule count; mentions changes `n`
-- expect with --const Trial=2: runtime; steps 2; mentions changes `n`
-- expect with --const Trial=3: runtime; steps 3; last rule never
-- expect with --const Trial=4: runtime; steps 1; mentions changes `bag`

const Trial: 0;
var n: 0 .. 2; bag: multiset [2] of boolean;

procedure Set(var target: 0 .. 2; value: 0 .. 2); begin target := value; end;
function Meddles(armed: boolean): boolean;
var own: 0 .. 2;
begin
  Set(own, n); Set(n, own);
  Set(n, 1); assert n = 1; Set(n, own);
  if armed & n = 2 then Set(n, 0); end;
  return true;
end;
function Reorders(): boolean;
begin
  undefine bag;
  MultisetAdd(true, bag); MultisetAdd(Trial = 4, bag);
  return true;
end;

startstate n := 0; MultisetAdd(false, bag); MultisetAdd(true, bag); end;
rule "count" Meddles(Trial = 1) & Reorders() ==> n := (n + 1) % 3; end;
rule "never" !Meddles(Trial = 3) ==> end;
invariant Meddles(Trial = 2);
