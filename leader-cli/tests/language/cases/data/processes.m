-- A process sends variants, matches on them, and keeps a `let` across its steps.
-- expect: holds

type Job: enum { Add(0 .. 3), Stop };
var jobs: port(Job); total: 0 .. 9; seen: sequence [3] of 0 .. 3;

process Boss();
  for n in {1, 3} do out(jobs, Add(n)); end;
  for n in {2} do let twice := 2 * n; action rest; out(jobs, Add(twice - n)); end;
  out(jobs, Stop);
end;

process Worker();
  while true do
    in(jobs, var job);
    match job
    case Add(n): bound seen.len() < 3; total := total + n; seen.send(n);
    case Stop: assert total = 6 & seen = [1, 3, 2]; return;
    end;
  end;
end;

system restrict jobs do parallel Boss() and Worker() end end end;
startstate total := 0 end;
cover total = 6;
