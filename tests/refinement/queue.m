-- Workers that take jobs from a queue, in two steps.
const Length: 2; Barges: false;
type Worker: scalarset(3);
var jobs: multiset [Length] of Worker; at: array [Worker] of enum { Idle, Fetching, Busy }; done: set of Worker;

startstate clear at end;

ruleset w: Worker do
  rule "submit" bound jobs.len() < Length; jobs.insert(w) end;
  rule "fetch" at[w] = Idle ==> at[w] := Fetching end;
  rule "take" at[w] = Fetching & (w in jobs | Barges) ==> if w in jobs then jobs.remove(w) end; at[w] := Busy end;
  rule "finish" at[w] = Busy ==> at[w] := Idle; done.insert(w) end;
end;

refines "pool.m" with
  Worker;
  Jobs := Length;
  pool := jobs;
  desk[w].phase := at[w] = Busy ? Busy : Idle;
  desk[w].done := w in done ? 1 : 0;
end;
