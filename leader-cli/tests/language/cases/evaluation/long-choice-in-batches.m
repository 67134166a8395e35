-- A part of a condition that cannot be tried on many states at once does not cut the later parts short.
-- expect: invariant; steps 4

var dial: array [0 .. 3] of 0 .. 2; lit: array [0 .. 1] of boolean;

startstate clear dial; lit[0] := true; lit[1] := false; end;
ruleset i: 0 .. 3 do rule dial[i] := (dial[i] + 1) % 3; end; end;
ruleset k: 17 .. 18 do
  invariant (k = 0 & lit[dial[0] > 0 ? 0 : 1])
    | (exists i: 0 .. 3 do dial[i] != 1 end)
    | lit[(k = 1 | k = 2 | k = 3 | k = 4 | k = 5 | k = 6 | k = 7 | k = 8 | k = 9
      | k = 10 | k = 11 | k = 12 | k = 13 | k = 14 | k = 15 | k = 16 | k = 17 | k = 18) ? 1 : 0];
end;
