-- A member converts to its union and back. Narrowing a value of another member fails.
-- expect with --const Trial=0 --symmetry off: holds; states 4; transitions 16
-- expect with --const Trial=1: range; steps 1
-- expect with --const Trial=2: range; steps 1

const Trial: 0;
type Id: scalarset(2); Hub: enum { Home, Backup }; Node: union { Id, Hub };
var node: Node;

function AsHub(hub: Hub): Node; begin return hub; end;

startstate node := Backup; end;

ruleset next: Node do
  rule
    var id: Id; hub: Hub; byNode: array [Node] of boolean; byId: array [Id] of boolean;
  begin
    if Trial = 1 then id := node; elsif Trial = 2 then byId[node] := true; end;
    node := next;
    assert ismember(node, Id) != ismember(node, Hub);
    if ismember(node, Id) then
      id := node; byNode[id] := true; byId[node] := true;
      assert id = node & node != Home & byId[id];
    else
      hub := node; byNode[hub] := true;
      assert AsHub(node) = next;
    end;
    assert byNode[node];
    switch node case Home, Backup: assert !isundefined(hub); else assert isundefined(hub); end;
  end;
end;
