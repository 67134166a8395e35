-- Refinements that hold for one member of a scalarset, and fail for the others.
type Id: scalarset(3);
var owner: Id;
ruleset id: Id do rule isundefined(owner) ==> owner := id end end;
startstate end;
final !isundefined(owner);

function IsLast(id: Id): boolean; var last: Id;
begin for other: Id do last := other end; return id = last end;

refines "in the mapping"
  var flag: boolean; startstate flag := false end;
with flag := !isundefined(owner) & !IsLast(owner) end;

refines "in an abstract loop"
  var owner: Id; startstate end; rule for id: Id do owner := id end end;
with owner end;

refines "in an abstract clear" var owner: Id; startstate end; rule clear owner end; with owner end;

refines "nowhere" var owner: Id; startstate end; ruleset id: Id do rule owner := id end end; with owner end;
