-- Variants, options and records are built by literals, and taken apart by `match` and `is`.
-- expect: holds

type
  Small: 0 .. 3;
  Colour: enum { Red, Green };
  Pair: record left, right: Small end;
  Shape: enum { Dot, Line(Small), Box { wide, high: Small; colour: Colour }, Nest(option of Pair, boolean) };
  Mail: enum { Ask { from: Small }, Tell { text: Colour, from: Small } };
var
  shape, other: Shape; pair: Pair; mail: Mail;
  maybe: option of Small; wider: option of 0 .. 9; twice: option of option of Colour;

function Area(shape: Shape): 0 .. 9;
  return match shape
    case Dot, Nest(None, _): 0
    case Line(length): length
    case Box { wide, high: 0 }: wide
    case Box { wide, high, .. } where wide = high: 9
    case Box { wide, high }: wide * high
    case Nest(Some(Pair { left }), _): left
  end;
end;

startstate
  assert isundefined(shape) & maybe = None & maybe.is_none() & maybe.unwrap_or(7) = 7;
  let left := 1;
  pair := Pair { left, right: 2 };
  pair := Pair { left: pair.right, ..pair };
  assert pair.left = 2 & pair.right = 2;
  pair := Pair { left: 3, right: undefined };
  assert isundefined(pair.right);

  assert Area(Dot) = 0 & Area(Line(2)) = 2 & Area(Nest(Some(pair), true)) = 3;
  assert Area(Box { wide: 2, high: 3, colour: Red }) = 6 & Area(Box { high: 0, wide: 1, colour: Red }) = 1;
  assert Area(Box { wide: 1, high: 1, colour: Green }) = 9;

  -- What a variant held before leaves no trace.
  shape := Box { wide: 2, high: 3, colour: Green }; shape := Line(1); other := Line(1);
  assert shape = other & shape != Dot & shape != Line(2) & shape is Line & !shape is Dot;
  clear shape;
  assert shape = Dot;

  mail := Tell { text: Red, from: 2 };
  assert mail.from = 2 & (mail is Tell { text } -> text = Red) & (mail is Ask { from } ? from : 3) = 3;

  maybe := Some(3); wider := maybe;
  assert maybe is Some(n) & n = 3 & maybe.unwrap() = 3 & wider = maybe & maybe != Some(8) & maybe != None;
  twice := Some(None);
  assert twice != None & twice is Some(None) & twice != Some(Some(Red));
  twice := maybe.is_some() ? Some(Some(Green)) : None;
  match twice
  case None, Some(None): error "empty";
  case Some(Some(Red)): error "red";
  case Some(Some(Green)): twice := None;
  endmatch;
  assert twice = None;
  clear maybe;
  assert maybe = None;
end;
final true;
