-- Each line would be false or ill-typed if its two operators bound the other way round.
-- expect: holds

var t, f: boolean; one, two: 0 .. 9;
startstate
  t := true; f := false; one := 1; two := 2;
  assert (f -> f ? one : two) = 1;
  assert (t ? one : f ? two : 3) = 1;
  assert !(t || f -> f);
  assert t || f && f;
  assert !(f && f | t);
  assert (one | two ^ 3) = 1;
  assert (one ^ 3 & two) = 3;
  assert t | f & f;
  assert !(!f & f);
  assert !one = 2;
  assert t = !f;
  assert one << two = 4 & 4 == 0x4;
  assert one << one + one = 4;
  assert one + two * two = 5;
  assert 7 - two - one = 4 & 8 / two / two = 2 & 7 % 4 * two = 6;
  assert ~one * two = -4 & -one + two = 1;
end;
final true;
