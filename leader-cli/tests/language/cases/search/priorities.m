-- An enabled instance disables those with a higher number, and no number means 0. An instance
-- that `assume` abandons is not enabled.
-- expect: holds; states 4; transitions 5

var n: 0 .. 9;
startstate n := 0; end;
rule 20 "last" n := n = 3 ? 0 : 9; end;
rule "first" n = 0 ==> n := 1; end;
rule 0 "also first" n = 0 ==> n := 1; end;
rule 5 "second" n < 3 ==> n := n + 1; assume n = 2; end;
rule 10 "third" n < 3 ==> n := n = 2 ? 3 : 9; end;
invariant n != 9;
