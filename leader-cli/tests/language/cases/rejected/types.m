-- Operands, conditions and stores have the right types.
-- expect: rejected

type
  Colour: enum { Red, Green };
  Size: enum { Small, Large };
  Id: scalarset(2);
  Pair: record left, right: boolean; end;
var
  n: 0 .. 3; b: boolean; colour: Colour; id, other: Id; pair: Pair;
  triple: record left, middle, right: boolean; end;
  short: array [0 .. 1] of boolean; long: array [0 .. 2] of boolean;

startstate
  if n then end; -- mistake
  while colour do end; -- mistake
  assert n; -- mistake
  switch pair end; -- mistake
  switch colour case Small: end; -- mistake
  b := Red < Green; -- mistake
  b := id < other; -- mistake
  id := 0; -- mistake
  n := id; -- mistake
  n := b + 1; -- mistake
  colour := Small; -- mistake
  b := isundefined(pair); -- mistake
  b := isundefined(n + 1); -- mistake
  pair := triple; -- mistake
  short := long; -- mistake
  b := short[Red]; -- mistake
  b := pair.middle; -- mistake
  for i := 0 to 3 by 1 - 1 do end; -- mistake
end;
rule n ==> end; -- mistake
invariant n; -- mistake
