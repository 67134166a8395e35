-- Variants, options, sets and sequences are used as their types allow.
-- expect: rejected; mentions no case for `Tell { loud: true }`

type
  Small: 0 .. 3;
  Pair: record left, right: Small end;
  Mail: enum { Ask(Small), Tell { loud: boolean, from: Small }, Done };
  Same: enum { One { from: Small }, Two { from: Small } };
  Pairs: set of Pair; -- mistake
  Twice: enum { Both { a: Small, a: Small } }; -- mistake
var
  n: Small; b: boolean; mail: Mail; same: Same; maybe: option of Small; pair: Pair;
  some: set of Small; few: set [2] of Pair; list: sequence [2] of Small; huge: set of 0 .. 99;

procedure Bump(var n: Small); n := 1; end;

startstate
  match mail case Ask, Done: case Tell { loud: false }: end; -- mistake
  match maybe case Some(x) where x > 0: case None: end; -- mistake
  match n case 0, 1, 2: end; -- mistake
  match mail case Dnoe: else end; -- mistake
  match mail case Ask(x), Done: else end; -- mistake
  b := maybe is Some(n); -- mistake
  b := mail is Some(_); -- mistake
  b := maybe is Some(x) | x = 1; -- mistake
  b := maybe = n; -- mistake
  n := maybe.value; -- mistake
  n := mail.from; -- mistake
  same.from := 1; -- mistake
  mail := Ask; -- mistake
  mail := Tell { loud: true }; -- mistake
  mail := Ask(undefined); -- mistake
  pair := Pair { left: 1, middle: 1, right: 1 }; -- mistake
  pair := Pair { left: 1, left: 1, right: 1 }; -- mistake
  b := some[1]; -- mistake
  n := list.length; -- mistake
  some := some + some; -- mistake
  some := some | n; -- mistake
  some := [1]; -- mistake
  some.push(1); -- mistake
  list.len(); -- mistake
  n := list.pop(); -- mistake
  undefine list[0]; -- mistake
  Bump(list[0]); -- mistake
  alias head: list[0] do head := 1 end; -- mistake
  MultisetAdd(pair, few); -- mistake
  let copy := list; copy.push(1); -- mistake
  for x in list do x := 1 end; -- mistake
  b := exists s subset list do true end; -- mistake
  b := exists s subset huge do true end; -- mistake
  n := sum(few); -- mistake
end;
ruleset x in some do liveness n = x end; -- mistake
