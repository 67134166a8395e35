-- An operand that is skipped need not be constant, and an alias of a constant is one. `--const`
-- replaces an expression before its names are resolved, and derived constants follow.
-- expect: rejected
-- expect with --const Size=2: holds; states 5
-- expect with --const Size=5: holds; states 11

var n: 0 .. 20;
function Never(): boolean; begin error "called"; end;
const
  Size: ToBeChosen; -- mistake
  Double: 2 * Size;
  Picked: true ? 3 : n;
  Skipped: (false & Never()) | (true | n = 0) & (false -> Never());

startstate
  n := 0;
  assert Picked = 3 & Skipped;
  alias last: Picked - 1 do for i: 0 .. last do assert i < Picked; end; end;
end;
rule n := (n + 1) % (Double + 1); end;
