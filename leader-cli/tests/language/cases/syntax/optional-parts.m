-- Sections come in any order, and much punctuation may be left out, doubled or left trailing.
-- expect: holds; states 3; transitions 9

var n: 0 .. 2
const One, Unit: 1
type Colour, Shade: enum { Red, Green, }
var colour: Colour;;
const Two: One + Unit;;

procedure Add(var total: 0 .. 2 step: 0 .. 2) begin total := (total + step) % 3 end
function Sum(a: 0 .. 2, b: 0 .. 2;): 0 .. 4 return a + b end;
function Touch(var flag: boolean): boolean; begin flag := true; return false; end;

startstate
  var touched: boolean;
begin
  n := 0;; colour := Red;
  Touch(touched);
  assert "message first" touched;
  assert touched "message last";
  invariant touched;
  alias a: n, b: a; c: b; do assert c = 0 end;
  for i: 0 .. 1; j: 0 .. 1 do assert Sum(i, j) = i + j end;
  for i: 0 .. 1: assert i < Two end;
  return;
  error "ran past a return";
end

rule "unguarded, without begin" Add(n, One) end
rule n < 3 ==> Add(n, Two); return; Add(n, One) end;;
ruleset i: 0 .. 0: rule begin end end

assert "a synonym of invariant" n <= Two
invariant colour = Red "message last"
invariant forall i: 0 .. 1; j: 2 .. 3 do i < j end & exists i: 0 .. 1; j: 1 .. 2: i = j end
