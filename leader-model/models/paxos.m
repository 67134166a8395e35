-- Single-decree Paxos, as in Lamport's "Paxos Made Simple". Messages are never taken off the
-- network, so each may arrive any number of times, or never.

const
  N: 3;
  MaxBallot: 2;
  NumValues: 2;
  BugIgnore1b: false; -- A proposer takes no notice of the votes that the promises tell of.

type
  Acceptor: scalarset(N);
  Value: scalarset(NumValues);
  Ballot: 0 .. MaxBallot;
  Vote: record ballot: Ballot; value: Value end;
  Promise: enum { Unsent, Promised(option of Vote) };

var
  promised: array [Acceptor] of -1 .. MaxBallot;
  lastVote: array [Acceptor] of option of Vote;
  -- The messages that have been sent: 1a, 1b, 2a and 2b.
  prepared: set of Ballot;
  promise: array [Ballot] of array [Acceptor] of Promise;
  proposal: array [Ballot] of option of Value;
  voters: array [Ballot] of set of Acceptor;

function IsQuorum(q: set of Acceptor): boolean;
  return 2 * q.len() > N;
end;

function Chosen(): set of Value;
  return { v for b: Ballot where proposal[b] is Some(v) & IsQuorum(voters[b]) };
end;

-- Whether the promises of `q` allow `v`: it is the value of their latest vote, if they have any.
function Allows(q: set of Acceptor; b: Ballot; v: Value): boolean;
  let votes := { vote for a in q where promise[b][a] is Promised(Some(vote)) };
  return votes = {} | Vote { ballot: max(vote.ballot for vote in votes), value: v } in votes;
end;

startstate
  for a: Acceptor do promised[a] := -1 end;
  clear promise;
end;

ruleset b: Ballot do
  rule "1a" !b in prepared ==> prepared.insert(b) end;

  ruleset a: Acceptor do
    rule "1b" b in prepared & b > promised[a] ==>
      promised[a] := b;
      promise[b][a] := Promised(lastVote[a]);
    end;
  end;

  ruleset q subset Acceptor where IsQuorum(q); v: Value do
    rule "2a"
      proposal[b] = None & forall a in q do promise[b][a] != Unsent end & (BugIgnore1b | Allows(q, b, v))
    ==>
      proposal[b] := Some(v);
    end;
  end;

  ruleset a: Acceptor do
    rule "2b" proposal[b] is Some(value) & b >= promised[a] ==>
      promised[a] := b;
      lastVote[a] := Some(Vote { ballot: b, value });
      voters[b].insert(a);
    end;
  end;
end;

refines "consensus.m" with
  Value;
  chosen := Chosen();
end;

final forall a: Acceptor do promised[a] = MaxBallot end;
