-- Bounds are inclusive and evaluated once, and a loop whose end lies before its start is skipped.
-- expect: holds

var digits: 0 .. 999999; last: 0 .. 9; step: -9 .. 9;

procedure Note(digit: 0 .. 9); begin digits := digits * 10 + digit; end;
procedure Expect(wanted: 0 .. 999999); begin assert digits = wanted; digits := 0; end;

startstate
  digits := 0;
  for i := 1 to 3 do Note(i); end; Expect(123);
  for i := 1 to 6 by 2 do Note(i); end; Expect(135);
  for i := 5 to 1 by -2 do Note(i); end; Expect(531);
  for i := 3 to 1 do Note(i); end; Expect(0);
  for i := 1 to 3 by -1 do Note(i); end; Expect(0);
  for i: 1 .. 2; j := i to 2 do Note(j); end; Expect(122);

  last := 5; step := 2;
  for i := 1 to last by step do last := 1; step := -1; Note(i); end; Expect(135);
  for i := 3 to last by step do Note(i); end; Expect(321);
  for i := 18446744073709551614 to 18446744073709551615 do Note(i % 10); end; Expect(45);

  while last < 4 do Note(last); last := last + 1; end; Expect(123);
  assert (forall i := 1 to 0 do false end) & !(exists i := 1 to 0 do true end);
end;
final true;
