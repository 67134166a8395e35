-- An alias around rules is evaluated before the guard, so the guard does not protect it.
-- expect: range; steps 3; last rule mark

var n: 0 .. 2; marks: array [0 .. 1] of boolean;
startstate n := 0; end;
alias mark: marks[n] do
  rule "mark" n < 2 ==> n := n + 1; mark := true; end;
end;
