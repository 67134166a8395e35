-- Only one member's mark is defined. Whether each case fails depends on that member's position.
const Which: 1; Position: 1;
type P: scalarset(2);
var mark: array [P] of boolean; done: boolean;

function any(): boolean;
begin
  for p: P do if mark[p] then return true end end;
  return false
end;

-- Whether the last member is the marked one.
function last(): boolean;
var marked: boolean;
begin
  for p: P do marked := !isundefined(mark[p]) end;
  return marked
end;

startstate var seen: 0 .. 2; begin
  seen := 0; done := false;
  for p: P do seen := seen + 1; if seen = Position then mark[p] := true end end
end;

invariant Which = 1 -> exists p: P do mark[p] end;
rule Which = 2 ==> done := any() end;
rule Which = 3 ==> for p: P do done := done | mark[p] end end;
rule Which = 4 ==> done := true end;
ruleset p: P do assume Which = 4 & done -> !mark[p] end;
rule Which = 5 & forall p: P do !mark[p] end ==> done := true end;
invariant Which = 6 -> forall p: P do mark[p] end;
invariant Which = 7 -> last();
