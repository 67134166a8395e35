-- Two-phase commit, as Gray and Lamport describe it in "Consensus on Transaction Commit" (2006).
--
-- Each resource manager votes to commit or backs out. The coordinator commits once it has counted
-- every vote, and may abort at any time before. A message, once sent, can arrive any number of
-- times or never, so the network is just the set of what was sent.

const
  Managers: 5;
  -- Set to false and the coordinator commits on the first vote.
  NeedsEveryVote: true;

type
  Manager: scalarset(Managers);
  Outcome: enum { Open, Commit, Abort };

var
  -- The coordinator's decision, which is also its message to everyone.
  decision: Outcome;
  party: array [Manager] of record
    outcome: Outcome;
    vote: enum { Unsent, Sent, Counted };
  end;

function EnoughVotes(): boolean;
begin
  if NeedsEveryVote then
    return forall m: Manager do party[m].vote = Counted end;
  end;
  return exists m: Manager do party[m].vote = Counted end;
end;

startstate "nothing decided"
begin
  decision := Open;
  for m: Manager do
    party[m].outcome := Open;
    party[m].vote := Unsent;
  end;
end;

ruleset m: Manager do
  alias me: party[m] do
    rule "vote" me.outcome = Open & me.vote = Unsent ==> me.vote := Sent; end;
    rule "back out" me.outcome = Open & me.vote = Unsent ==> me.outcome := Abort; end;
    rule "count vote" decision = Open & me.vote != Unsent ==> me.vote := Counted; end;
    rule "obey" decision != Open ==> me.outcome := decision; end;
  end;
end;

rule "decide to commit" decision = Open & EnoughVotes() ==> decision := Commit; end;
rule "decide to abort" decision = Open ==> decision := Abort; end;

invariant "all or nothing"
  (forall m: Manager do party[m].outcome != Commit end)
  | (forall m: Manager do party[m].outcome != Abort end);

final "everyone knows"
  decision != Open & forall m: Manager do party[m].outcome = decision end;
