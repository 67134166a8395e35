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
  Access: enum { Read, Write };
  Copy: record access: Access; value: Value; end;
  ToHome: enum { Request(Cache, Access), Release(Cache, option of Copy), Receipt(Cache) };
  ToCache: enum { Recall, Grant(Copy) };

var
  cache: array [Cache] of record
    inbox: multiset [2] of ToCache;
    line: option of Copy;
    asking: boolean;
  end;
  home: record
    inbox: multiset [2 * Caches] of ToHome;
    task: enum { Free, Recalling(Cache, Access), Granted };
    lent: array [Cache] of option of Access;
    memory: Value;
  end;
  -- What a read should return. The protocol never looks at it.
  latest: Value;

function InTheWay(c: Cache; wanted: Access): boolean;
  return home.lent[c] is Some(held) & Write in {held, wanted};
end;

ruleset v: Value do
  startstate "only memory has the line"
    for c: Cache do cache[c].asking := false; end;
    home.task := Free;
    home.memory := v;
    latest := v;
  end;
end;

ruleset c: Cache do alias me: cache[c] do
  ruleset wanted: Access do
    rule "ask" !me.asking & (me.line is Some(copy) -> copy.access = Read & wanted = Write) ==>
      home.inbox.insert(Request(c, wanted));
      me.asking := true;
    end;
  end;

  ruleset value: Value do
    rule "store" me.line is Some(Copy { access: Write }) ==>
      me.line := Some(Copy { access: Write, value });
      latest := value;
    end;
  end;

  rule "evict a clean copy" me.line is Some(Copy { access: Read }) ==> me.line := None; end;

  ruleset message in me.inbox do
    rule "deliver to a cache"
      me.inbox.remove(message);
      match message
      case Recall:
        home.inbox.insert(Release(c, me.line));
        me.line := None;
      case Grant(copy):
        me.line := Some(copy);
        me.asking := false;
        if AwaitsReceipt then home.inbox.insert(Receipt(c)); end;
      end;
    end;
  end;
end; end;

ruleset message in home.inbox do
  rule "deliver to the home" message is Request -> home.task = Free ==>
    home.inbox.remove(message);
    match message
    case Request(client, wanted):
      home.task := Recalling(client, wanted);
      for c: Cache where InTheWay(c, wanted) do cache[c].inbox.insert(Recall); end;
    case Release(c, line):
      home.lent[c] := None;
      if line is Some(Copy { access: Write, value }) then home.memory := value; end;
    case Receipt:
      home.task := Free;
    end;
  end;
end;

rule "grant" home.task is Recalling(client, access) & !exists c: Cache do InTheWay(c, access) end ==>
  cache[client].inbox.insert(Grant(Copy { access, value: home.memory }));
  home.lent[client] := Some(access);
  home.task := AwaitsReceipt ? Granted : Free;
end;

invariant "a writer is alone"
  forall c, d: Cache where c != d do
    cache[c].line is Some(Copy { access: Write }) -> cache[d].line = None
  end;

invariant "copies are fresh"
  forall c: Cache do cache[c].line is Some(copy) -> copy.value = latest end;
