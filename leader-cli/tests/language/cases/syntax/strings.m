-- A backslash takes the next character with it, and a name is reported just as it was declared.
-- expect with --const Trial=1: invariant; name a \"quoted\" -- name \\
-- expect with --const Trial=2: error; name {0} %s <b> é /* */

const Trial: 0;
var b: boolean;
startstate b := true; end;
rule Trial = 2 ==> error "{0} %s <b> é /* */"; end;
invariant "a \"quoted\" -- name \\" Trial != 1;
