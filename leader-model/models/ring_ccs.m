-- The election of ring.m as communicating processes, with six claims in the modal mu-calculus.
--
-- A candidate learns the ids of the two nearest candidates upstream. If the nearer one is the
-- greatest of the three, it stands for that id from then on; if not, it only relays. An id that
-- comes all the way round wins.

const
  NumNodes: 7;
  BufferSize: 2 * NumNodes;
  GreatestId: NumNodes - 1;

type
  Position: 0 .. NumNodes - 1;
  Id: 0 .. GreatestId;
  Distance: enum { Near, Far };
  Wire: port(Distance, Id);

process Node(left, right: Wire; own: Id);
begin
  out(right, Near, own);
  Candidate(left, right, own, undefined);
end;

process Candidate(left, right: Wire; own, near: Id);
begin
  select
    in(left, Near, var near);
    if near != own then
      out(right, Far, near);
    elsif own = GreatestId then
      action leader;
    else
      action fail;
      stop;
    end;
    Candidate(left, right, own, near);
  or
    in(left, Far, var far);
    if near > far & near > own then
      out(right, Near, near);
      Candidate(left, right, near, near);
    else
      Relay(left, right);
    end;
  end;
end;

process Relay(left, right: Wire);
begin
  in(left, var distance, var id);
  out(right, distance, id);
  Relay(left, right);
end;

process Link(inlet, outlet: Wire);
var
  count: 0 .. BufferSize;
  queue: array [1 .. BufferSize] of record distance: Distance; id: Id; end;
begin
  count := 0;
  clear queue;
  while true do
    select
      await count < BufferSize;
      in(inlet, var distance, var id);
      count := count + 1;
      queue[count].distance := distance;
      queue[count].id := id;
    or
      await count > 0;
      out(outlet, queue[1].distance, queue[1].id);
      for place := 2 to count do queue[place - 1] := queue[place]; end;
      -- What is left behind in a free place would tell equal queues apart.
      clear queue[count];
      count := count - 1;
    end;
  end;
end;

system
var sent, delivered: array [Position] of Wire;
begin
  parallel p: Position do
    Node(delivered[p], sent[p], GreatestId - p);
  and
    Link(sent[p], delivered[(p + 1) % NumNodes]);
  end;
end;

final "one candidate is left"
  exists winner: Position do
    forall p: Position do IsIn(Node[p], Relay) = (p != winner) end
  end;

-- Every run elects a leader.
formula ae_leader += diam(-nil, tt) & box(-leader, ae_leader);
-- Some run fails.
formula ee_fail += diam(fail, tt) | diam(-nil, ee_fail);
-- No run goes on for ever with no leader, or elects a second.
formula one_leader += box(-leader, one_leader) & box(leader, no_leader);
-- No run elects a leader.
formula no_leader -= box(leader, ff) & box(-nil, no_leader);
-- No run fails.
formula aa_true -= box(fail, ff) & box(-nil, aa_true);
-- No run stops before it has a leader.
formula aa_leader -= diam(-nil, tt) & box(-leader, aa_leader);

check ae_leader;
check !ee_fail;
check one_leader;
check !no_leader;
check aa_true;
check aa_leader;
