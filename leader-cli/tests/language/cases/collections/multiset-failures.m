-- Adding to a full multiset fails, and so does any use of a removed slot. An alias that was bound
-- before the removal keeps its place, which is then undefined.
-- expect with --const Trial=1: runtime; steps 1
-- expect with --const Trial=2: runtime; steps 1
-- expect with --const Trial=3: runtime; steps 1
-- expect with --const Trial=4: runtime; steps 1
-- expect with --const Trial=5: range; steps 1
-- expect with --const Trial=6: undefined; steps 1

const Trial: 0;
var bag: multiset [2] of 0 .. 2; n: 0 .. 2;

startstate n := 2; MultisetAdd(n, bag); MultisetAdd(n, bag); end;
choose i: bag do alias item: bag[i] do
  rule
    if Trial != 1 then MultisetRemove(i, bag); end;
    switch Trial
      case 1: MultisetAdd(0, bag);
      case 2: n := bag[i];
      case 3: bag[i] := 0;
      case 4: MultisetRemove(i, bag);
      case 5: MultisetAdd(n + 1, bag);
      case 6: n := item + 0;
    end;
  end;
end; end;
