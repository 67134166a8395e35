-- A store, index, argument or result out of range fails when it runs, even if it is constant.
-- expect with --const Trial=0: holds
-- expect with --const Trial=1: range; steps 1
-- expect with --const Trial=2: range; steps 1; mentions `n - 3` is out of the range 1 .. 3: it is 0
-- expect with --const Trial=3: range; steps 1
-- expect with --const Trial=4: range; steps 1
-- expect with --const Trial=5: range; steps 1

const Trial: 0;
type Small: 1 .. 3;
var n: Small; cells: array [Small] of boolean;

procedure Take(given: Small); begin end;
function Next(): Small; begin return n + 1; end;

startstate n := 3; end;
rule
  switch Trial
    case 1: n := 4;
    case 2: n := n - 3;
    case 3: cells[n + 1] := true;
    case 4: Take(n + 1);
    case 5: Next();
  end;
end;
final true;
