-- Arithmetic is exact, whether it is done on variables or on constants.
-- expect: holds

var
  seven, two: 0 .. 7; minus: -7 .. -7; count: -99 .. 99;
  top: 0 .. 0xFFFFFFFFFFFFFFFF; bottom: -9223372036854775808 .. 9223372036854775807;

startstate
  seven := 7; two := 2; minus := -7; top := 18446744073709551615; clear bottom;
  seven := (two - seven) * 1000 + 5007;
  assert seven = 7;
  assert top + 1 > top & (top + top) / two = top & bottom - 1 < bottom & bottom < top;
  assert -bottom = 9223372036854775808 & bottom / -1 = -bottom & bottom * bottom / bottom = bottom;

  assert minus / two = -3 & seven / -two = -3 & minus / -two = 3;
  assert minus % two = -1 & seven % -two = 1 & minus % -two = -1;
  assert -7 / 2 = -3 & -7 % 2 = -1 & 7 % -2 = 1;

  assert (seven & two) = 2 & (seven | 8) = 15 & (seven ^ two) = 5 & ~seven = -8;
  assert (minus & 0xff) = 249 & (minus | two) = -5 & (top ^ minus) = 6 - top - 1;

  assert seven >> 1 = 3 & minus >> 1 = -4 & -7 >> 1 = -4 & seven << two = 28;
  count := -1; assert seven << count = 3 & seven >> count = 14 & 7 << -1 = 3;
  count := 63; assert two << count = top + 1 & top >> count = 1;
  count := 64; assert seven << count = 0 & top * 4 >> count = 0 & minus >> count = -1;
  count := -64; assert minus << count = -1 & minus >> count = 0;
  assert 1 << 64 = 0 & -1 >> 64 = -1;
end;
final true;
