-- A model may use any of the newer words as a name.
-- expect: holds; states 2

type option: 0 .. 1; set: enum { None, Some }; sequence: record match, in: option end;
var match, let, bound, count: option; in, is, where, subset: set; sum: sequence;

function min(a, b: option): option; return b; end;

startstate match := 0; let := 1; bound := min(0, 1); count := bound; in := None; is := Some; sum.match := 0 end;
rule match = 0 & in != is ==> match := let; where := is; subset := where; end;
final match = 1 & count = 1 & COUNT(i: option) = 2;
