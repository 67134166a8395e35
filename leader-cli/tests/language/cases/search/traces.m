-- A trace's steps are its rule firings, and a rule that failed is the last, shown with the state
-- before it. Start states are checked too.
-- expect with --const Trial=1: error; name no start; steps 0
-- expect with --const Trial=2: invariant; name not at the start; steps 0
-- expect with --const Trial=3: assertion; name too far; steps 3; last rule count; last state {"n":2}
-- expect with --const Trial=4: invariant; name Not This; params {"bad":2}; steps 2; last state {"n":2}

const Trial: 0;
var n: 0 .. 3;
startstate n := 0; if Trial = 1 then error "no start"; end; end;
rule "count" n := n + 1; assert n < 3 "too far"; end;
invariant "not at the start" Trial != 2;
ruleset bad: 2 .. 3 do invariant "Not This" Trial = 4 -> n != bad; end;
