-- Raft: leader election and log replication, over a network that loses, repeats and reorders
-- messages, among servers that may restart. It follows figure 2 of Ongaro and Ousterhout's "In Search
-- of an Understandable Consensus Algorithm".
--
-- To see the loss of a committed entry that their figure 8 warns of, set BugOldTerm with MaxTerm = 4,
-- MaxLog = 2, MaxMsgs = 1 and no Crash.

const
  N: 3;
  MaxTerm: 2;
  MaxLog: 1;
  MaxMsgs: 2;
  NumValues: 1;
  Dup: true;
  Drop: true;
  Crash: true;
  BugOldTerm: false; -- A leader commits an entry of an earlier term by counting its replicas.

type
  Server: scalarset(N);
  Value: 1 .. NumValues;
  Term: 0 .. MaxTerm;
  Index: 1 .. MaxLog;
  Length: 0 .. MaxLog;
  Entry: record term: Term; value: Value end;
  Commit: record entry: Entry; term: Term end;
  Log: sequence [Index] of Entry;
  Body: enum {
    RequestVote { lastTerm: Term, lastIndex: Length },
    Vote(boolean),
    Append { prev: Length, prevTerm: Term, entry: option of Entry, commit: Length },
    Accept(Length),
    Reject
  };
  Message: record term: Term; src, dst: Server; body: Body end;
  Role: enum { Follower, Candidate, Leader };
  Node: record
    term: Term;
    role: Role;
    votedFor: option of Server;
    log: Log;
    commit: Length;
    votes: set of Server;
    -- How much of each server's log a leader guesses, and knows, to agree with its own.
    guessed, matched: array [Server] of Length;
  end;

var
  net: multiset [MaxMsgs] of Message;
  node: array [Server] of Node;
  -- Only the properties read this: each entry that was ever committed, and the term in which it was.
  history: sequence [Index] of Commit;

function TermAt(log: Log; x: Length): Term;
  return x = 0 ? 0 : log[x].term;
end;

procedure Become(var me: Node; role: Role);
  me.role := role;
  me.votes := {};
  clear me.guessed;
  clear me.matched;
end;

procedure Send(src, dst: Server; body: Body);
  net.send(Message { term: node[src].term, src, dst, body });
end;

startstate clear node end;

ruleset i: Server do alias me: node[i]; log: me.log do
  rule unfair "Restart" Crash ==>
    Become(me, Follower);
    me.commit := 0;
  end;

  rule "Timeout" me.role != Leader ==>
    bound me.term < MaxTerm;
    Become(me, Candidate);
    me.term := me.term + 1;
    me.votedFor := Some(i);
    me.votes := {i};
  end;

  rule "BecomeLeader" me.role = Candidate & 2 * me.votes.len() > N ==>
    Become(me, Leader);
    for j: Server do me.guessed[j] := log.len() end;
  end;

  ruleset value: Value do
    rule "ClientRequest" me.role = Leader ==> log.send(Entry { term: me.term, value }) end;
  end;

  ruleset x: Index do
    rule "AdvanceCommitIndex"
      me.role = Leader & x > me.commit & x <= log.len()
      & 2 * count(j: Server where j = i | me.matched[j] >= x) > N
      & (BugOldTerm | log[x].term = me.term)
    ==>
      me.commit := x;
      for entry in log.take(x).skip(history.len()) do history.push(Commit { entry, term: me.term }) end;
    end;
  end;

  ruleset j: Server where j != i do
    rule "RequestVote" me.role = Candidate & !j in me.votes ==>
      Send(i, j, RequestVote { lastTerm: TermAt(log, log.len()), lastIndex: log.len() });
    end;

    rule "AppendEntries" me.role = Leader ==>
      let prev := me.guessed[j];
      Send(i, j, Append {
        prev,
        prevTerm: TermAt(log, prev),
        entry: log.get(prev + 1),
        commit: min(me.commit, log.len(), prev + 1)
      });
    end;
  end;
end end;

ruleset m in net do alias me: node[m.dst]; log: me.log do
  rule unfair "Drop" Drop ==> net.remove(m) end;
  rule unfair "Duplicate" Dup ==> net.send(m) end;

  rule "UpdateTerm" m.term > me.term ==>
    Become(me, Follower);
    me.term := m.term;
    me.votedFor := None;
  end;

  rule "Receive" m.term <= me.term ==>
    let j := m.src;
    let current := m.term = me.term;
    net.remove(m);
    match m.body
    case RequestVote { lastTerm, lastIndex }:
      let own := TermAt(log, log.len());
      let granted := current & me.votedFor in {None, Some(j)}
        & (lastTerm > own | lastTerm = own & lastIndex >= log.len());
      if granted then me.votedFor := Some(j) end;
      Send(m.dst, j, Vote(granted));
    case Vote(true) where current & me.role = Candidate:
      me.votes.insert(j);
    case Append { prev, prevTerm, entry, commit }:
      if current & me.role = Candidate then Become(me, Follower) end;
      if current & prev <= log.len() & TermAt(log, prev) = prevTerm then
        if entry is Some(new) & (log.len() = prev | log[prev + 1].term != new.term) then
          log := log.take(prev) + [new];
        end;
        me.commit := max(me.commit, commit);
        Send(m.dst, j, Accept(entry = None ? prev : prev + 1));
      else
        Send(m.dst, j, Reject);
      end;
    case Accept(length) where current & me.role = Leader:
      me.guessed[j] := length;
      me.matched[j] := length;
    case Reject where current & me.role = Leader:
      me.guessed[j] := max(me.guessed[j] - 1, 0);
    else
    end;
  end;
end end;

invariant "ElectionSafety" forall i, j: Server do
  node[i].role = Leader & node[j].role = Leader & node[i].term = node[j].term -> i = j
end;

invariant "LogMatching" forall i, j: Server; x := 1 to min(node[i].log.len(), node[j].log.len()) do
  node[i].log[x].term = node[j].log[x].term -> node[i].log.take(x) = node[j].log.take(x)
end;

invariant "LeaderCompleteness" forall i: Server where node[i].role = Leader; x := 1 to history.len() do
  node[i].term >= history[x].term -> node[i].log.get(x) = Some(history[x].entry)
end;

-- A leader in the last term, with an entry of that term, can always still get one committed.
liveness "Progress"
  exists i: Server do node[i].role = Leader & TermAt(node[i].log, node[i].log.len()) = MaxTerm end
  cangetto history != [];

final forall i: Server do node[i].term = MaxTerm end;
