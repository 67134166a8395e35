-- A function in a guard is followed for many states at once, and gives what it gives for each.
-- In the 27 states, the guards hold in 19, 8, 12 and 3. With a gap, a search can meet it first.
-- expect with --deadlock off: holds; states 27; transitions 42
-- expect with --deadlock off --const Gap=true: undefined; steps 1

const Gap: false;
type Place: 0 .. 2;
var cell: array [Place] of 0 .. 2;

function Has(wanted: 0 .. 2): boolean;
begin
  for p: Place do if cell[p] = wanted then return true; end; end;
  return false;
end;
function Lacks(unwanted: 0 .. 2): boolean;
begin
  for p := 0 to 2 do if cell[p] = unwanted then return false; end; end;
  return true;
end;
function ByArms(): boolean;
begin
  if cell[0] = 0 then
    if cell[1] = 0 then return false; end;
  elsif cell[0] = 1 then
    return cell[2] = 0;
  else
    return cell[1] = cell[2];
  end;
  return true;
end;
function AtTheEnd(): boolean;
begin
  if cell[0] != 1 then return false; end;
  assert cell[0] = 1;
  return cell[1] = 1;
end;

ruleset a: Place; b: Place; c: Place do
  startstate
    cell[0] := a; cell[1] := b; cell[2] := c;
    if Gap & a = 1 & b = 1 then undefine cell[2]; end;
  end;
end;

rule Has(2) ==> end;
rule Lacks(0) ==> end;
rule ByArms() ==> end;
rule AtTheEnd() ==> end;
