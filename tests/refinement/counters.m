-- One counter against many abstract models. Each is checked by itself, and its name says how it ends.
type Count: 0 .. 3;
var n: Count; half: boolean;
startstate n := 0; half := false end;
rule "prepare" !half & n < 3 ==> half := true end;
rule "count" half ==> n := n + 1; half := false end;
final n = 3;

refines "holds"
  var n: Count; spare: boolean;
  ruleset first: Count do startstate n := first end end;
  rule n := n + 1 end;
with n; spare := undefined endwith;

refines "start" var n: Count; startstate n := 1 end; rule n := n + 1 end; with n end;
refines "guard" var n: Count; startstate n := 0 end; rule n < 2 ==> n := n + 1 end; with n end;
refines "two at once" var n: Count; startstate n := 0 end; rule n := n + 1 end; with n := n = 0 ? 0 : 2 end;
refines "undefined differs" var n: Count; startstate end; with n end;

refines "priority"
  var n: Count; startstate n := 0 end;
  rule 1 n = 1 ==> n := 0 end;
  rule 2 n := n + 1 end;
with n end;

refines "abandoned priority"
  var n: Count; startstate n := 0 end;
  rule 1 n := 0; assume false end;
  rule 2 n := n + 1 end;
with n end;

refines "assumption" var n: Count; startstate n := 0 end; rule n := n + 1 end; assume n != 2; with n end;
refines "bound" var n: Count; startstate n := 0 end; rule bound n < 1; n := n + 1 end; with n end;
refines "fault" var n: Count; startstate n := 0 end; rule assert n < 1 "small"; n := n + 1 end; with n end;
refines "range" var n: 0 .. 1; startstate n := 0 end; rule n := 1 end; with n end;
