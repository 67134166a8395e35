-- Properties of steps. Each is checked by itself, and its name says whether it holds.
type Node: scalarset(3); Term: 0 .. 2;
var term: array [Node] of Term; leader: option of Node;

function Highest(): Term; return max(term[n] for n: Node) end;

startstate clear term end;

ruleset n: Node do
  rule "time out" term[n] < 2 ==>
    term[n] := term[n] + 1;
    if term[n] = 1 then return end;
    leader := Some(n);
  end;
  rule "forget" leader = Some(n) ==> term[n] := 0; leader := None end;
  rule "overshoot" term[n] = 0 ==> for m: Node do term[m] := m = n ? 2 : 0 end; leader := None end;

  step "false: terms never fall" term[n] >= old(term[n]);
  alias mine: term[n] do
    step "true: a term rises by one" mine <= old(mine) + 1;
    step "false: nothing happens before a return" !(old(mine) = 0 & mine = 1);
  end;
end;
rule "wait" leader != None ==> end;

assume "no step jumps" forall n: Node do term[n] = 2 -> leader != None | exists m: Node do term[m] = 1 end end;

step "false: the highest term never falls" Highest() >= old(Highest());
step "false: every step changes something" term != old(term);
step "true: a new leader had a term" leader is Some(n) & leader != old(leader) -> old(term[n]) = 1;
step "true: an old leader had the last term" old(leader) is Some(n) -> old(term[n]) = 2;
