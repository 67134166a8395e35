-- A routine sees later writes to its argument, even from the test of a count over it.
-- expect with --deadlock off: invariant; steps 1

type Bag: multiset [2] of 0 .. 3;
var bag: Bag; counted: 0 .. 2;

function Wipe(): boolean; begin undefine bag; return true; end;
function Count(items: Bag): 0 .. 2; begin return MultisetCount(i: items, Wipe()); end;

startstate counted := 0; MultisetAdd(1, bag); MultisetAdd(2, bag); end;
rule counted = 0 ==> counted := Count(bag); end;
invariant counted != 1;
