-- Names are declared once and before use, ranges have a value, and constants are constant.
-- expect: rejected

const Early: Late; -- mistake
const Late: 1;
const Late: 2; -- mistake
type Colour: enum { Red, Green };
type Signal: enum { Amber, Red }; -- mistake
type Pair: record
  left: boolean;
  left: boolean; -- mistake
end;
type Empty: 1 .. 0; -- mistake
var n: 0 .. 3;
function Three(): 0 .. 3; begin return 3; end;
const FromVariable: n; -- mistake
const FromCall: Three(); -- mistake
const NotSkipped: false | n = 0; -- mistake
type TooWide: 0 .. 18446744073709551616; -- mistake
procedure Twice(a: boolean; a: boolean); begin end; -- mistake
procedure Hidden(size: 0 .. 1; b: 0 .. size); begin end; -- mistake
startstate
  N := 0; -- mistake
  for i: Colour do end;
  assert i = Green; -- mistake
end;
