-- A number up to 7 is the same in decimal and octal, so it may start with zeros.
-- expect: holds; states 2

var digit: 00 .. 007;
startstate digit := 01; end;
rule digit := 07 - digit; end;
invariant digit = 1 | digit = 6;
