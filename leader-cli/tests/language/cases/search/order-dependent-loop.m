-- By default a scalarset is not reduced if its order matters. Here each start state breaks the
-- invariant in one of the two runs, so keeping only one of them would pass the other run.
-- expect with --const Same=true: invariant; steps 1
-- expect with --const Same=false: invariant; steps 1

const Same: true;
type Id: scalarset(2);
var marked, last: Id;
ruleset id: Id do startstate marked := id; end; end;
rule for id: Id do last := id; end; end;
rule undefine last; end;
invariant isundefined(last) | (last = marked) = Same;
