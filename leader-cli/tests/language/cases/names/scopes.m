-- Routines, rules, rulesets, quantifiers and aliases may shadow any outer name. The types of
-- parameters and results are resolved outside the parameters' scope.
-- expect: holds; states 2; transitions 4

const Top: 3;
type Digit: 0 .. Top; Colour: enum { Red, Green };
var n: Digit; flag: boolean;

function Same(Digit: Digit; Top: 0 .. Top): Digit; begin return Digit < Top ? Digit : Top; end;
function Inner(): boolean; const n: 7; var Red: boolean; begin Red := n = 7; return Red; end;

startstate
  n := 1; flag := false;
  assert Same(3, 2) = 2 & Inner();
  for n: Colour do assert n = Red | n = Green; end;
  assert exists Same: boolean do Same end;
  alias n: n + 1; n2: n * 2 do assert n = 2 & n2 = 4; end;
  assert n = 1;
end;

ruleset n: boolean do
  rule type Digit: boolean; var Top: Digit; begin Top := n; flag := Top; end;
end;
invariant n = 1;
