-- The failure with the fewest steps is reported. Among equals a deadlock comes last.
-- expect with --const Stops=2 --const Breaks=3 --const Errs=3: deadlock; steps 2
-- expect with --const Stops=2 --const Breaks=2 --const Errs=3: invariant; steps 2
-- expect with --const Stops=2 --const Breaks=3 --const Errs=2: error; steps 2
-- expect with --const Stops=3 --const Breaks=2 --const Errs=3: invariant; steps 2

const Stops: 0; Breaks: 0; Errs: 0;
type Road: enum { ToDeadlock, ToError, ToInvariant };
var road: Road; steps: 0 .. 9;

ruleset first: Road do startstate road := first; steps := 0; end; end;
rule !(road = ToDeadlock & steps = Stops) ==>
  steps := steps + 1;
  if road = ToError & steps = Errs then error "errs"; end;
end;
invariant !(road = ToInvariant & steps = Breaks);
