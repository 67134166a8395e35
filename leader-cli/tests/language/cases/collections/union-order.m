-- Loops and quantifiers take a union's members as their types were declared, but `clear` takes the member
-- that is written first.
-- expect: holds; states 1

type Cache: enum { Near, Far };
     Node: union { enum { Memory }, Cache };
     Wide: union { enum { Disk }, Node };
var last, cleared: Node; wide: Wide; parts: array [0 .. 99] of record owner: Node; end;
    ready: array [Node] of boolean;

startstate
  for n: Node do last := n; end;
  clear cleared; clear wide; clear parts;
  ready[Near] := true;
end;

final true;
invariant last = Memory & cleared = Memory & wide = Disk & parts[99].owner = Memory;
invariant "stops before it reads an undefined element" exists n: Node do ready[n] end;
