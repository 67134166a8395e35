-- Processes, with a mapping and a property of steps that ask where they are.
process Outside(); action enter; Inside() end;
process Inside(); action leave; Outside() end;
system parallel c: 1 .. 2 do Outside() as worker end end;

step "one at a time" exists c: 1 .. 2 do IsIn(worker[c], Inside) = old(IsIn(worker[c], Inside)) end;
step "nobody leaves" old(IsIn(worker[1], Inside)) -> IsIn(worker[1], Inside);

refines "lock"
  var inside: array [1 .. 2] of boolean;
  startstate clear inside end;
  ruleset c: 1 .. 2 do rule !inside[3 - c] ==> inside[c] := !inside[c] end end;
with inside[c] := IsIn(worker[c], Inside) end;
