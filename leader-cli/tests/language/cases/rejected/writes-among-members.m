-- A function that changes a variable cannot be called where a name stands for part of one.
-- expect: rejected

var n: 0 .. 3; maybe: option of 0 .. 3; list: sequence [2] of 0 .. 3;

function Spoil(): boolean; maybe := None; list.clear(); return true; end;

startstate
  if maybe is Some(x) & Spoil() then n := x end; -- mistake
  assert forall x in list do Spoil() end; -- mistake
  n := count(x in list where Spoil()); -- mistake
  if Spoil() & maybe.is_some() then n := 0 end;
end;
