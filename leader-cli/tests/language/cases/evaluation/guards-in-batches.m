-- Guards are first tried on many states at once, which must give way on whatever it cannot read.
-- Each of the 40 states has one step that changes `wide`. The tests hold in 20, 4, 20 and 40.
-- expect: holds; states 40; transitions 124

type Pair: record low, high: 0 .. 19; end;
var wide: 0 .. 18446744073709551615; n: 0 .. 19; long, twin: array [0 .. 99] of Pair;

function Split(whole: 0 .. 19): Pair;
var pair: Pair;
begin
  pair.low := whole % 10; pair.high := whole / 10;
  return pair;
end;
function Missing(given: 0 .. 18446744073709551615): boolean; begin return isundefined(given); end;

ruleset first: 0 .. 19 do startstate n := first; end; end;
rule isundefined(wide) ==> wide := 1; end;
rule !isundefined(wide) & wide = 1 ==> undefine wide; end;

rule Missing(wide) ==> end;
rule Split(n).low = 3 ==> end;
alias pair: Split(n) do rule pair.high = 1 & !Missing(pair.low) ==> end; end;
rule long = twin ==> end;
