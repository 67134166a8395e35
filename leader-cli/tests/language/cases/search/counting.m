-- Equal start states count once, and every enabled instance is a transition, self-loops included.
-- expect: holds; states 6; transitions 20; depth 2

var n: 0 .. 5;
ruleset first: 0 .. 1; ignored: boolean do startstate n := first; end; end;
ruleset twice: boolean do rule n < 4 ==> n := n + 2; end; end;
ruleset i := 10 to 0 by -10 do rule end; end;
ruleset never := 1 to 0 do rule error "an empty ruleset"; end; end;
final n >= 4;
