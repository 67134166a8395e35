-- Order is ignored at every level, also after an item is changed where it lies. There are six
-- inner bags, and so 1 + 6 + 21 outer ones.
-- expect: holds; states 28

type Inner: multiset [2] of boolean;
var outer: multiset [2] of record items: Inner; end;

startstate end;
rule MultisetCount(i: outer, true) < 2 ==>
var empty: record items: Inner; end;
begin
  MultisetAdd(empty, outer);
end;
choose i: outer do
  rule MultisetCount(j: outer[i].items, true) < 2 ==> MultisetAdd(false, outer[i].items); end;
  choose j: outer[i].items do
    rule outer[i].items[j] := !outer[i].items[j]; end;
  end;
end;
