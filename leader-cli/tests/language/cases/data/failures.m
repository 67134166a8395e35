-- What does not fit, or is not there, is a failure.
-- expect with --const Trial=1: range; steps 1; mentions `list` has no element at the index `n`
-- expect with --const Trial=2: range; steps 1
-- expect with --const Trial=3: runtime; steps 1; mentions the sequence `list` is full
-- expect with --const Trial=4: runtime; steps 1; mentions the sequence `list` is empty
-- expect with --const Trial=5: runtime; steps 1; mentions the set `few` is full
-- expect with --const Trial=6: runtime; steps 1; mentions `maybe` is `None`
-- expect with --const Trial=7: runtime; steps 1; mentions has no value to choose from
-- expect with --const Trial=8: undefined; steps 1
-- expect with --const Trial=9: undefined; steps 1
-- expect with --const Trial=10: undefined; steps 1
-- expect with --const Trial=11: undefined; steps 1
-- expect with --const Trial=12: range; steps 1
-- expect with --const Trial=13: range; steps 1
-- expect with --const Trial=14: runtime; steps 1
-- expect with --const Trial=15: range; steps 1
-- expect with --const Trial=16: undefined; steps 1

const Trial: 0;
type Id: scalarset(2); Mail: enum { Note(0 .. 3), Done };
var
  n: 0 .. 3; list: sequence [2] of 0 .. 3; few: set [1] of 0 .. 3; some: set of 0 .. 3;
  maybe: option of Id; nobody: Id; mail: Mail; mails: sequence [1] of Mail; unset: 0 .. 3;

startstate n := 1; list := [0]; few := {0} end;
rule
  switch Trial
    case 1: n := list[n];
    case 2: list[n] := 0;
    case 3: list.push(1); list.push_front(1);
    case 4: list.pop(); list.pop_front();
    case 5: few.insert(0); few.insert(1);
    case 6: nobody := maybe.unwrap();
    case 7: n := max(some);
    case 8: maybe := Some(nobody);
    case 9: match mail case Done: case Note: end;
    case 10: mails.push(mail);
    case 11: list[0] := unset;
    case 12: some := {n + 3};
    case 13: mail := Note(n + 3);
    case 14: list := list + list + list;
    case 15: list := list.take(n - 2);
    case 16: if maybe = Some(nobody) then n := 0 end;
  end;
end;
