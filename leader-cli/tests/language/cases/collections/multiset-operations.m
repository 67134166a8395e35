-- A multiset starts empty, and `clear` and `undefine` empty it. `MultisetRemovePred` tests and
-- removes slot by slot.
-- expect: holds

type Bag: multiset [4] of 0 .. 9;
var bag, copy: Bag;

function Size(items: Bag): 0 .. 4; begin return MultisetCount(i: items, true); end;

startstate
  assert Size(bag) = 0;
  MultisetAdd(3, bag); MultisetAdd(0, bag); MultisetAdd(3, bag); MultisetAdd(9, bag);
  assert Size(bag) = 4 & MultisetCount(i: bag, bag[i] = 3) = 2;
  copy := bag;
  MultisetRemovePred(i: bag, bag[i] = 3);
  assert Size(bag) = 2 & MultisetCount(i: bag, bag[i] = 3) = 0 & Size(copy) = 4;
  MultisetRemovePred(i: copy, Size(copy) > 1);
  assert Size(copy) = 1;
  clear bag; undefine copy;
  assert Size(bag) = 0 & Size(copy) = 0;
end;
final true;
