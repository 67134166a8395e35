-- A state with only self-loops is a deadlock by default, and one with no step also under `stuck`.
-- `final` excuses the states where it holds, and no others.
-- expect: deadlock; steps 2
-- expect with --deadlock stuck: holds; states 3; transitions 3
-- expect with --const Idles=false --deadlock stuck: deadlock; steps 2
-- expect with --const Idles=false --deadlock off: holds; states 3; transitions 2
-- expect with --const Goal=2: holds; states 3; transitions 3
-- expect with --const Goal=2 --const Idles=false --deadlock stuck: holds; states 3

const Idles: true; Goal: 1;
var n: 0 .. 2;
startstate n := 0; end;
rule n < 2 ==> n := n + 1; end;
rule n = 2 & Idles ==> n := 2; end;
ruleset offset: 0 .. 1 do final "the end" n = Goal - offset; end;
