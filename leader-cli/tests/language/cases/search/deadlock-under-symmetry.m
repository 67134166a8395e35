-- Passing a token on is progress, though reduction makes the two states one.
-- expect with --symmetry off: holds; states 3; transitions 6
-- expect with --symmetry trust: holds; states 1; transitions 2
-- expect: holds; states 1; transitions 2

type Id: scalarset(3);
var holder: Id;
-- Order inside a start state does not count against a scalarset.
startstate for id: Id do holder := id; end; end;
ruleset id: Id do rule id != holder ==> holder := id; end; end;
