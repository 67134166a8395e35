-- Consensus, as a specification: at most one value is ever chosen, and then it stays chosen.
-- `paxos.m` refines it.

const NumValues: 2;

type Value: scalarset(NumValues);

var chosen: set of Value;

startstate chosen := {} end;

ruleset v: Value do
  rule "choose" chosen = {} ==> chosen := {v} end;
end;

invariant "Agreement" chosen.len() <= 1;

step "a choice stands" old(chosen) <= chosen;

final chosen != {};
