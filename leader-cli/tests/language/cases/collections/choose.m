-- `choose` has one instance for each occupied slot, so equal items fire twice, and the order of
-- the slots never tells states apart. Of the ten bags, six have room for either of two items, and
-- together they hold twenty.
-- expect with --symmetry off: holds; states 10; transitions 32
-- expect with --symmetry auto: holds; states 10; transitions 32

var bag: multiset [3] of boolean;
startstate end;
ruleset item: boolean do
  rule MultisetCount(i: bag, true) < 3 ==> MultisetAdd(item, bag); end;
end;
choose i: bag do rule MultisetRemove(i, bag); end; end;
