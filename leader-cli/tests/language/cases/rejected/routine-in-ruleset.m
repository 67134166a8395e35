-- There are no routines inside a ruleset.
-- expect: rejected

startstate end;
ruleset i: 0 .. 1 do
  procedure Nested(); begin end; -- mistake
end;
