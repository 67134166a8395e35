-- An instance whose premise is false by its parameters alone needs none of its state expressions.
-- expect: holds; states 4
-- expect with --const Last=3: range
-- expect with --const Stuck=true: liveness

const Last: 2; Stuck: false;
var lit: array [1 .. 3] of boolean;

function HasNext(i: 1 .. 3): boolean; begin return i <= Last; end;

startstate clear lit; end;
rule !lit[1] ==> lit[1] := true; end;
ruleset i: 1 .. 3 do
  rule i < 3 & lit[i] & !lit[i + 1] & !Stuck ==> lit[i + 1] := true; end;

  liveness always (i <= Last & lit[i] -> eventually lit[i + 1]);
  liveness always (lit[i + 1] & i < 3 -> always lit[i + 1]);
  liveness HasNext(i) -> eventually (lit[i + 1] -> lit[i]);
  liveness i = 3 | eventually lit[i + 1];
  alias next: i + 1 do liveness lit[i] & next <= 3 cangetto lit[next]; end;
  liveness "the state guards the division" always (i = 3 & lit[3] & !lit[1] & 1 / (3 - i) = 0 -> eventually false);
end;
final lit[1];
