-- Directory-based coherence for one cache line, over a network that reorders messages.
--
-- The home serves one request at a time: it recalls the copies that stand in the way, grants the
-- line, and waits for a receipt. Requests that arrive meanwhile stay in the network.

const
  Caches: 3;
  Values: 2;
  -- Set to false and the home moves on straight after a grant, which a recall can then overtake.
  AwaitsReceipt: true;

type
  Cache: scalarset(Caches);
  Value: scalarset(Values);
  Hub: enum { Home };
  Node: union { Hub, Cache };
  Access: enum { None, Read, Write };
  Kind: enum { Request, Recall, Release, Grant, Receipt };
  Message: record
    kind: Kind;
    sender: Node;
    access: Access;
    value: Value;
  end;

var
  inbox: array [Node] of multiset [2 * Caches] of Message;
  line: array [Cache] of record
    access: Access;
    asking: boolean;
    value: Value;
  end;
  home: record
    task: enum { Free, Recalling, Granted };
    client: Cache;
    wanted: Access;
    lent: array [Cache] of Access;
    memory: Value;
  end;
  -- What a read should return. The protocol never looks at it.
  latest: Value;

procedure Post(receiver: Node; kind: Kind; sender: Node; access: Access; value: Value);
var message: Message;
begin
  message.kind := kind;
  message.sender := sender;
  message.access := access;
  message.value := value;
  MultisetAdd(message, inbox[receiver]);
end;

procedure Drop(c: Cache);
begin
  line[c].access := None;
  undefine line[c].value;
end;

function InTheWay(c: Cache): boolean;
begin
  return home.lent[c] = Write | (home.lent[c] = Read & home.wanted = Write);
end;

procedure CacheReceives(c: Cache; message: Message);
begin
  if message.kind = Recall then
    Post(Home, Release, c, line[c].access, line[c].value);
    Drop(c);
  else
    line[c].access := message.access;
    line[c].value := message.value;
    line[c].asking := false;
    if AwaitsReceipt then Post(Home, Receipt, c, None, undefined); end;
  end;
end;

procedure HomeReceives(message: Message);
begin
  assert IsMember(message.sender, Cache) "only caches write to the home";
  switch message.kind
    case Request:
      home.task := Recalling;
      home.client := message.sender;
      home.wanted := message.access;
      for c: Cache do
        if InTheWay(c) then Post(c, Recall, Home, None, undefined); end;
      end;
    case Release:
      home.lent[message.sender] := None;
      if message.access = Write then home.memory := message.value; end;
    case Receipt:
      home.task := Free;
  end;
end;

ruleset v: Value do
  startstate "only memory has the line"
  begin
    for c: Cache do
      Drop(c);
      line[c].asking := false;
      home.lent[c] := None;
    end;
    home.task := Free;
    home.memory := v;
    latest := v;
  end;
end;

ruleset c: Cache do
  ruleset access: Access do
    rule "ask"
      !line[c].asking & access != None & access != line[c].access & line[c].access != Write
    ==> begin
      Post(Home, Request, c, access, undefined);
      line[c].asking := true;
    end;
  end;

  ruleset v: Value do
    rule "store" line[c].access = Write ==>
    begin
      line[c].value := v;
      latest := v;
    end;
  end;

  rule "evict a clean copy" line[c].access = Read ==> Drop(c); end;
end;

ruleset n: Node do
  choose slot: inbox[n] do
    rule "deliver" inbox[n][slot].kind = Request -> home.task = Free ==>
    var message: Message;
    begin
      message := inbox[n][slot];
      MultisetRemove(slot, inbox[n]);
      if IsMember(n, Hub) then HomeReceives(message); else CacheReceives(n, message); end;
    end;
  end;
end;

rule "grant" home.task = Recalling & !exists c: Cache do InTheWay(c) end ==>
begin
  Post(home.client, Grant, Home, home.wanted, home.memory);
  home.lent[home.client] := home.wanted;
  home.task := AwaitsReceipt ? Granted : Free;
  undefine home.client;
  undefine home.wanted;
end;

invariant "a writer is alone"
  forall c: Cache; d: Cache do
    line[c].access = Write & c != d -> line[d].access = None
  end;

invariant "copies are fresh"
  forall c: Cache do line[c].access != None -> line[c].value = latest end;
