-- Code that would never end fails with a trace. Long loops and deep recursion still run.
-- expect with --const Trial=0: holds; states 2
-- expect with --const Trial=1: runtime; steps 2
-- expect with --const Trial=2: runtime; steps 2
-- expect with --const Trial=3: runtime; steps 2
-- expect with --const Trial=4: runtime; steps 2
-- expect with --const Trial=5: runtime; steps 2

const Trial: 0;
type Huge: 0 .. 9000000000000000000;
var ready: boolean;

function Depth(left: 0 .. 200): 0 .. 200; begin return left = 0 ? 0 : Depth(left - 1) + 1; end;
function Bottomless(): boolean; begin return !Bottomless(); end;
procedure Fork(left: 0 .. 100); begin if left > 0 then Fork(left - 1); Fork(left - 1); end; end;

startstate ready := false; end;
rule !ready ==> ready := true; end;
rule ready ==>
var n: Huge;
begin
  n := 0;
  switch Trial
    case 0: while n < 100000 do n := n + 1; end; assert Depth(200) = 200;
    case 1: while ready do end;
    case 2: ready := Bottomless();
    case 3: for i: Huge do n := i ^ (n / 3); end;
    case 4: ready := forall i: Huge do i >= n end;
    case 5: Fork(100);
  end;
end;
final ready;
