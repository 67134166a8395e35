-- Comments hide what they hold, block comments do not nest, and a form feed is white space.
-- expect: holds; states 2

var n: 0 .. 3; -- invariant false; "an open string, /* an open comment
// invariant false; and bytes that are not UTF-8: ÿé
/* invariant false; -- /* still the same comment
   invariant false; */ startstate n := 0; end;

rule n := /* 3 */ 1 - n --1
; end;
invariant n < 2;
