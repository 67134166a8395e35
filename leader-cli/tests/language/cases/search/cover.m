-- A cover that was never true fails at the end of the search.
-- expect: holds; states 3
-- expect with --const InState=3: cover; name in a state
-- expect with --const InRule=3: cover; name in a rule

const InState: 2; InRule: 2;
var n: 0 .. 3;
startstate n := 0; end;
rule cover "in a rule" n = InRule; n := (n + 1) % 3; end;
cover "in a state" n = InState;
