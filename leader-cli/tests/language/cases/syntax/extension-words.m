-- The words of the extensions stay free for use as names.
-- expect: holds; states 2

type until: enum { always, eventually };
var final, fairness: boolean; formula: until; check, strong, unfair: 0 .. 1;
startstate final := false; fairness := true; formula := always; check := 0; strong := 0; unfair := 1; end;
rule strong < unfair ==> final := !final; end;
invariant fairness & formula != eventually & check = 0;
