-- Leader election on a one-way ring, after Dolev, Klawe and Rodeh (1982).
--
-- Every node starts as a candidate that stands for its own id. In a round, a candidate learns the
-- ids of the two nearest candidates upstream. If the nearer one is the greatest of the three, it
-- stands for that id from then on; if not, it retires and only relays. An id that comes all the way
-- round has no rival left, and wins.

const
  NumNodes: 7;
  BufferSize: 2 * NumNodes;
  GreatestId: NumNodes - 1;

type
  Position: 0 .. NumNodes - 1;
  Id: 0 .. GreatestId;

  -- Whether a token holds the id of the nearest candidate upstream, or of the one beyond it.
  Distance: enum { Near, Far };
  Token: record distance: Distance; id: Id; end;
  Link: record
    count: 0 .. BufferSize;
    tokens: array [1 .. BufferSize] of Token;
  end;

  Station: record
    phase: enum { Asleep, Listening, HeardNear, HeardFar, Retired, Relaying };
    own: Id;
    near: Id;
    held: Token;
  end;

var
  -- link[p] leads into station[p].
  link: array [Position] of Link;
  station: array [Position] of Station;
  elected: boolean;

procedure Send(var onto: Link; distance: Distance; id: Id);
begin
  onto.count := onto.count + 1;
  onto.tokens[onto.count].distance := distance;
  onto.tokens[onto.count].id := id;
end;

procedure Receive(var from: Link; var token: Token);
begin
  token := from.tokens[1];
  for place := 1 to from.count do
    if place < from.count then
      from.tokens[place] := from.tokens[place + 1];
    else
      -- What is left behind in a free place would tell equal queues apart.
      clear from.tokens[place];
    end;
  end;
  from.count := from.count - 1;
end;

procedure Retire(var who: Station);
begin
  clear who;
  who.phase := Retired;
end;

startstate "descending ids"
begin
  elected := false;
  for p: Position do
    clear link[p];
    clear station[p];
    station[p].own := GreatestId - p;
  end;
end;

ruleset p: Position do
  alias me: station[p]; inbound: link[p]; outbound: link[(p + 1) % NumNodes] do

    rule "stand"
      me.phase = Asleep & outbound.count < BufferSize
    ==> begin
      Send(outbound, Near, me.own);
      me.phase := Listening;
    end;

    rule "listen"
      me.phase = Listening & inbound.count > 0
    ==> begin
      Receive(inbound, me.held);
      switch me.held.distance
        case Near: me.near := me.held.id; me.phase := HeardNear;
        case Far: me.phase := HeardFar;
      end;
    end;

    rule "pass on or win"
      me.phase = HeardNear & outbound.count < BufferSize
    ==> begin
      if me.near = me.own then
        if me.own != GreatestId then error "a lesser id won"; end;
        assert !elected "only one leader";
        elected := true;
      else
        Send(outbound, Far, me.near);
      end;
      me.phase := Listening;
    end;

    rule "adopt or retire"
      me.phase = HeardFar & outbound.count < BufferSize
    ==> begin
      if me.near > me.own & me.near > me.held.id then
        me.own := me.near;
        Send(outbound, Near, me.own);
        me.phase := Listening;
      else
        Retire(me);
      end;
    end;

    rule "pick up"
      me.phase = Retired & inbound.count > 0
    ==> begin
      Receive(inbound, me.held);
      me.phase := Relaying;
    end;

    rule "relay"
      me.phase = Relaying & outbound.count < BufferSize
    ==> begin
      Send(outbound, me.held.distance, me.held.id);
      Retire(me);
    end;

  end;
end;

final "the election is over" elected;

liveness "a leader is elected" always eventually elected;
