-- By default a scalarset is not reduced if its order matters, as here, where reducing it would
-- hide the failure from one start or the other.
-- expect: invariant; name the last is unmarked

type Id: scalarset(2);
var marked: Id; last: Id;
ruleset id: Id do startstate marked := id; end; end;
rule for id: Id do last := id; end; end;
rule undefine last; end;
invariant "the last is unmarked" last != marked;
