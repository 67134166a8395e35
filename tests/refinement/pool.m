-- Workers that take jobs from a pool, as a specification.
const Jobs: 5;
type Worker: scalarset(9); Phase: enum { Idle, Busy };
var pool: multiset [Jobs] of Worker; desk: array [Worker] of record phase: Phase; done: 0 .. 1 end;

startstate clear desk end;

ruleset w: Worker do
  rule "submit" cover false "never"; bound pool.len() < Jobs; pool.insert(w) end;
  rule "finish" desk[w].phase = Busy ==> desk[w].phase := Idle; desk[w].done := 1 end;
end;
ruleset w in pool do
  rule "take" desk[w].phase = Idle ==> pool.remove(w); desk[w].phase := Busy end;
end;

invariant "it is not the refining model's concern" false;
