-- Records and arrays match by shape, and any two ranges mix.
-- expect: holds

type Point: record x, y: 0 .. 3; end; Row: array [1 .. 2] of Point;
var
  row: Row;
  twin: array [1 .. 2] of record x, y: 0 .. 3; end;
  low: -5 .. 2; high: 2 .. 900;

function Last(points: Row): Point; begin return points[2]; end;

startstate
  clear twin;
  twin[2].y := 3;
  row := twin;
  assert row = twin & Last(twin) = row[2] & row[1] != twin[2];
  high := 2; low := high; row[low].x := high;
  assert low = high & row != twin;
end;
final true;
