-- Single-decree Paxos. A message that was sent stays for ever, so it may come late, twice or never.
const
  Acceptors: 3;
  MaxBallot: 2;
type
  Acceptor: 0 .. Acceptors - 1;
  Ballot: 1 .. MaxBallot;
  Value: enum { Tea, Coffee };
  Vote: record ballot: 0 .. MaxBallot; value: Value; end; -- ballot 0 is no vote
var
  opened: 0 .. MaxBallot; -- the ballots up to this one have sent their requests to prepare
  promised: array [Acceptor] of 0 .. MaxBallot;
  accepted: array [Acceptor] of Vote;
  promises: array [Ballot] of array [Acceptor] of record sent: boolean; last: Vote; end;
  proposed: array [Ballot] of record sent: boolean; value: Value; end;
  voted: array [Ballot] of array [Acceptor] of boolean;

function HasQuorum(b: Ballot): boolean;
var count: 0 .. Acceptors;
begin
  count := 0;
  for a: Acceptor do if promises[b][a].sent then count := count + 1; end; end;
  return 2 * count > Acceptors;
end;

-- Whether v is the value of the latest vote that the promises tell of, if they tell of any.
function IsSafe(b: Ballot; v: Value): boolean;
var latest: Vote;
begin
  clear latest;
  for a: Acceptor do
    if promises[b][a].last.ballot > latest.ballot then latest := promises[b][a].last; end;
  end;
  return latest.ballot = 0 | latest.value = v;
end;

function IsChosen(b: Ballot): boolean;
var count: 0 .. Acceptors;
begin
  count := 0;
  for a: Acceptor do if voted[b][a] then count := count + 1; end; end;
  return 2 * count > Acceptors;
end;

startstate
  opened := 0; clear promised; clear accepted; clear promises; clear proposed; clear voted;
end;

rule "open"
  bound opened < MaxBallot; -- real proposers go on for ever
  opened := opened + 1;
end;

ruleset a: Acceptor; b: Ballot do
  rule "prepare" b <= opened & b > promised[a] ==>
    promised[a] := b;
    promises[b][a].sent := true;
    promises[b][a].last := accepted[a];
  end;

  rule "accept" proposed[b].sent & b >= promised[a] ==>
    promised[a] := b;
    accepted[a].ballot := b;
    accepted[a].value := proposed[b].value;
    voted[b][a] := true;
  end;
end;

ruleset b: Ballot; v: Value do
  rule "propose" !proposed[b].sent & HasQuorum(b) & IsSafe(b, v) ==>
    proposed[b].sent := true;
    proposed[b].value := v;
  end;
end;

invariant "agreement"
  forall b: Ballot; c: Ballot do IsChosen(b) & IsChosen(c) -> proposed[b].value = proposed[c].value end;
