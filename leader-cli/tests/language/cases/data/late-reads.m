-- An item of a multiset goes undefined when it is removed, and the report warns of a read after that.
-- expect: undefined; mentions late-reads.m:10 reads an item; mentions late-reads.m:12 reads an item; mentions late-reads.m:19 reads an item; mentions late-reads.m:22 reads an item

type Bag: multiset [2] of boolean;
var net, other: Bag; last: boolean;

procedure Drop(m: boolean); MultisetRemovePred(i: net, net[i] = m); end;
procedure Note(m: boolean); last := m; end;
procedure Early(m: boolean); Note(m); Drop(m); end;
procedure Late(m: boolean); Drop(m); last := m; end;
procedure Empty(var bag: Bag); undefine bag; end;
procedure Through(var bag: Bag; m: boolean); Empty(bag); last := m; end;

startstate last := false; end;
rule "send" net.send(true); end;
choose k: net do
  rule Late(net[k]); end;
  rule Through(net, net[k]); end;
  alias m: net[k] do rule MultisetRemove(k, net); last := m; end; end;
  alias m: net[k] do
    rule
      for i: boolean do last := m; undefine net; end;
    end;
  end;

  rule Early(net[k]); end;
  rule Through(other, net[k]); end;
  alias m: net[k] do
    rule last := m; MultisetRemove(k, net); end;
    rule if net.len() = 1 then MultisetRemove(k, net); else last := m; end; end;
    rule if net.len() = 1 then MultisetRemove(k, net); return; end; last := m; end;
  end;
end;
ruleset m in net do rule Late(m); end; end;
