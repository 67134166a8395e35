-- `let`, a pattern and a loop over members bind copies, which later writes leave alone.
-- expect: holds; states 3

type Mail: enum { Note(0 .. 3), Done };
var n: 0 .. 9; mail: Mail; bag: multiset [3] of Mail; list: sequence [4] of 0 .. 3; some: set of 0 .. 3;

procedure Receive(mail: Mail);
  bag.remove(mail);
  assert mail = Note(2) & bag.len() = 1 & mail in bag;
end;

procedure Drain(head: 0 .. 3);
  list.clear();
  assert head = 1;
end;

startstate
  n := 1;
  let old := n;
  n := 5;
  let old = old + n;
  let small: 0 .. 6 := old;
  assert small = 6;

  mail := Note(1);
  if mail is Note(text) then mail := Done; assert text = 1; end;
  mail := Note(3);
  while mail is Note(left) & left > 0 do mail := Note(left - 1); n := left; end;
  match mail case Note(text): mail := Done; n := n + text; case Done: end;
  assert n = 1;

  list := [1, 2];
  for x in list do list.push_front(x); end;
  assert list = [2, 1, 1, 2];
  alias head: list[0] do list.pop_front(); assert head = 2; end;
  Drain(list[0]);
  some := {0, 1};
  for x in some do some.insert(x + 1); end;
  assert some = {0, 1, 2};

  mail := Note(0);
  bag := {Note(2), Note(2)};
end;

ruleset m in bag do
  let before := bag.len();
  alias same: m do
    rule before = 2 & mail is Note(text) & text = 0 ==>
      mail := Done;
      Receive(m);
      assert same = Note(2) & text = 0 & before = 2;
    end;
  end;
  rule before = 1 & m is Note(text) ==> bag := {}; assert text = 2 & m = Note(2); end;
end;
final bag.is_empty();
