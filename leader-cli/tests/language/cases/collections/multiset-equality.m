-- Values that hold multisets are equal if they have the same elements, in any slots.
-- expect: holds; states 100; transitions 260

type Box: record items: multiset [2] of 0 .. 2; end;
var a, b: Box; wider: multiset [2] of 0 .. 9;

function Same(): boolean;
begin
  return forall n: 0 .. 2 do
    MultisetCount(i: a.items, a.items[i] = n) = MultisetCount(i: b.items, b.items[i] = n)
  end;
end;

startstate
  MultisetAdd(1, a.items); MultisetAdd(2, a.items);
  MultisetAdd(2, b.items); MultisetAdd(1, b.items);
  MultisetAdd(2, wider); MultisetAdd(1, wider);
  assert a = b & a.items = wider;
  MultisetRemovePred(i: wider, wider[i] = 2); MultisetAdd(9, wider);
  assert a.items != wider & wider != a.items;
  clear a; clear b;
end;
ruleset n: 0 .. 2 do
  rule MultisetCount(i: a.items, true) < 2 ==> MultisetAdd(n, a.items); end;
  rule MultisetCount(i: b.items, true) < 2 ==> MultisetAdd(n, b.items); end;
end;
-- 120 firings of each rule above, and 10 of each below.
rule a = b ==> end;
rule Same() ==> end;
invariant (a = b) = Same();
final true;
