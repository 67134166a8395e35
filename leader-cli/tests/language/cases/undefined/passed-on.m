-- Variables start undefined, and copies, arguments and some results pass that on.
-- expect: holds

type
  Id: scalarset(2); Hub: enum { Home }; Node: union { Hub, Id };
  Pair: record n: 2 .. 5; id: Id; end;
var
  n, m: 2 .. 5; wide: 0 .. 99; id, id2: Id; hub: Hub; node, node2: Node; pair, pair2: Pair;
  row, row2: array [boolean] of boolean;
  cleared: record b: boolean; n: -4 .. 4; e: enum { First, Second }; id: Id; node: Node; end;

function Missing(given: 0 .. 9): boolean; begin return isundefined(given); end;
function SameId(given: Id): Id; begin return given; end;
function SameNode(given: Node): Node; begin return given; end;

startstate
  var local: boolean;
begin
  assert isundefined(local) & isundefined(n) & isundefined(pair.id) & isundefined(row[true]);
  m := 2; m := n; assert isundefined(m);
  wide := 2; wide := (n); assert isundefined(wide);
  m := 2; m := undefined; assert isundefined(m);
  clear pair2; pair2 := pair; assert isundefined(pair2.n);
  clear pair2; undefine pair2; assert isundefined(pair2.id);
  node := Home; node := hub; assert isundefined(node);
  clear id2; id2 := node; assert isundefined(id2);
  assert Missing(n) & Missing(undefined) & !Missing(0);
  put n; put pair;

  clear id2; id2 := SameId(id); assert isundefined(id2);
  node2 := Home; node2 := SameNode(node); assert isundefined(node2);

  clear id2; id2 := isundefined(n) ? id : id2; assert isundefined(id2);
  node2 := Home; node2 := isundefined(n) ? node : Home; assert isundefined(node2);
  switch node case Home, node2: error "undefined equals no label"; end;
  for each: Id do switch id case each: error "nor does it equal the first member"; else m := 3; end; end;
  assert m = 3;

  assert id = id2 & node = node2 & node = id & node != Home & pair = pair2 & row = row2;
  clear id2; node2 := Home; pair2.n := 2; row2[true] := false;
  assert id != id2 & node != node2 & node != id2 & pair != pair2 & row != row2;
  assert !ismember(node, Hub) & !ismember(node, Id);

  clear cleared;
  assert !cleared.b & cleared.n = -4 & cleared.e = First & cleared.node = Home;
  for first: Id do assert cleared.id = first; return; end;
end;
final true;
