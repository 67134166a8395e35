-- A ruleset has an instance for each member, or each subset, that passes its `where`.
-- expect with --const Trial=1: holds; states 2; transitions 2
-- expect with --const Trial=2: holds; states 2; transitions 3
-- expect with --const Trial=3: holds; states 2; transitions 3
-- expect with --const Trial=4: holds; states 2; transitions 4
-- expect with --const Trial=5: holds; states 2; transitions 3
-- expect with --const Trial=6: holds; states 2; transitions 4
-- expect with --const Trial=7: invariant; steps 0

const Trial: 0;
type Small: 0 .. 3;
var
  done: boolean; some: set of Small; few: set [3] of Small; list: sequence [3] of Small;
  bag: multiset [4] of Small; next: array [Small] of Small; table: array [Small] of boolean;

ruleset s subset Small where s.len() = 2 & sum(s) = 5 do
  startstate done := false; some := s; few := s; list := [1, 1, 2]; bag := {0, 3, 3}; next[2] := 0; next[3] := 0; end;
end;

-- The alias would fail for any other value.
ruleset x in some do alias entry: table[next[x]] do rule Trial = 1 & !done & x >= 2 ==> done := true end end end;
ruleset x in list do rule Trial = 2 & !done & x < 3 ==> done := true end end;
ruleset x in bag do rule Trial = 3 & !done & x in bag ==> done := true end end;
ruleset s subset some do rule Trial = 4 & !done ==> done := s <= some end end;
ruleset s subset few where s != {} do rule Trial = 5 & !done ==> done := s <= some end end;
ruleset x in few; y: Small where y != x & y != 0 do rule Trial = 6 & !done ==> done := true end end;

ruleset x in some do
  invariant x >= (Trial = 7 ? 3 : 2);
  cover x = 3;
  final done | x = 0;
end;
