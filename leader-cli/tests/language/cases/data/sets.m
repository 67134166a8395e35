-- Sets of simple values, small and large, and sets with a capacity.
-- expect: holds

type
  Small: 1 .. 5;
  Large: 0 .. 99;
  Colour: enum { Red, Green, Blue };
  Pair: record left, right: Small end;
var
  a, b: set of Small; wide: set of Large; few: set [3] of Large; colours: set of Colour;
  pairs, others: set [3] of Pair; families: set [2] of set of Small;

startstate
  assert a = {} & a.is_empty() & few.len() = 0 & !3 in a;
  a := {1, 2, 3}; b := { x: Small where x % 2 = 1 };
  assert (a | b) = {1, 2, 3, 5} & (a & b) = {3, 1} & a - b = {2} & Small - a = {4, 5};
  assert {1} <= a & a <= a & !a < a & a > {2} & !a <= b & a.is_subset(Small) & a != {1, 2, 3, 9};
  assert 2 in a & !0 in a & !9 in a & a.contains(3) & a.len() = 3 & !a.is_full();
  a.remove(9); a.remove(2); a.insert(1); a.insert(5);
  assert a = b & a - {7, 1} = {3, 5};

  wide := { 20 * x - 1 for x in a }; wide := wide | {0} | a;
  assert wide = {0, 1, 3, 5, 19, 59, 99} & (wide & a) = a & a < wide & (wide - a).len() = 4;
  few := { x in wide where x > 10 }; few.insert(59);
  assert few.is_full() & few = {19, 59, 99} & few <= wide & (few | a).len() = 6 & wide - few - a = {0};
  few.remove(19); few.send(99);
  assert few.len() = 2;

  colours := Colour; colours.remove(Green);
  assert colours = {Red, Blue} & Green in {Green, Red} & !Blue in {Green, Red};

  pairs := { Pair { left: x, right: 1 } for x in a };
  others := {Pair { left: 5, right: 1 }, Pair { left: 3, right: 1 }, Pair { left: 5, right: 1 }};
  assert others.len() = 2 & others < pairs & pairs - others = {Pair { left: 1, right: 1 }};
  others.insert(Pair { left: 1, right: 1 });
  assert others = pairs & { p.right for p in pairs } = {1};

  families := {{1, 2}, {2, 1}, {}};
  assert families.len() = 2 & {} in families & !{1} in families;
  clear a; clear pairs; undefine few;
  assert a = {} & pairs = {} & few = {};
end;
final true;
