-- Quantifiers and aggregates over members and subsets.
-- expect: holds

const Least: min(4, 2, 3);
type Small: -3 .. 5;
var some: set of Small; list: sequence [4] of Small; bag: multiset [4] of Small; few: set [4] of Small; n: 0 .. 99;

startstate
  assert forall x in some do false end & !exists x in bag do true end & sum(list) = 0 & Least = 2;
  some := {-3, 1, 4}; list := [2, -1, 2]; bag := {5, 5, -2}; few := some;
  assert forall x in some; y in list do x != y end & exists x in bag where x < 0 do x = -2 end;
  assert forall x in bag where x > 0 do x = 5 end & !forall x in few do x > 0 end;
  assert count(x in bag where x = 5) = 2 & count(x in list, y in bag where x < y) = 6 & count(few) = 3;
  assert count(i := 1 to 9 by 2) = 5 & forall a, b: Small where a > b do a != b end;
  assert sum(some) = 2 & sum(list) = 3 & sum(bag) = 8 & sum(x * x for x in few) = 26 & sum(x in bag where x > 0) = 10;
  assert min(some) = -3 & max(list) = 2 & min(bag) = -2 & max(0 - x for x in few) = 3 & max(list[1], 0) = 0;

  assert count(s subset some) = 8 & count(s subset few where s.len() = 2) = 3;
  assert exists s subset some do sum(s) = 5 end & forall s subset few do s <= some & sum(s) != 3 end;
  n := 0;
  for s subset few; x in s where x > 0 do n := n + x; end;
  for x in bag do bag.remove(x); n := n + 1; end;
  assert n = 23 & bag.is_empty();
end;
final true;
