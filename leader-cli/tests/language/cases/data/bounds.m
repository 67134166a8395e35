-- `bound` and `send` abandon a step, and the report says that they did.
-- expect with --const Trial=1: holds; states 3; transitions 2; mentions the bound `n < 2` held a step back
-- expect with --const Trial=2: holds; states 3; transitions 2; mentions the capacity of `bag` held a step back
-- expect with --const Trial=3: holds; states 3; transitions 2; mentions the capacity of `queue` held a step back
-- expect with --const Trial=4: holds; states 3; transitions 4; mentions the capacity of `few` held a step back
-- expect with --const Trial=5: holds; states 2; transitions 1; mentions once

const Trial: 0;
var n: 0 .. 2; bag: multiset [2] of boolean; queue: sequence [2] of boolean; few: set [1] of boolean;

procedure Post(); bag.send(true); end;

startstate n := 0 end;
rule Trial = 1 ==> bound n < 2; n := n + 1 end;
rule Trial = 2 ==> Post(); n := n + 1 end;
rule Trial = 3 ==> queue.send(true); n := n + 1 end;
ruleset b: boolean do rule Trial = 4 ==> few.send(b) end end;
rule Trial = 5 ==> n := n + 1; bound "once" n = 1 end;
final true;
