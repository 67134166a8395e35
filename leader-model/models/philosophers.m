-- Dijkstra's dining philosophers.
--
-- A fork lies between each two seats, and eating takes both. Everyone reaches for the fork with the
-- lower number first, so no circle of waiting can form.

const
  Seats: 5;
  -- Set to false and everyone reaches left first, which can starve the whole table.
  OrdersForks: true;

type
  Seat: 0 .. Seats - 1;

var
  diner: array [Seat] of enum { Thinking, Hungry, HasOneFork, Eating };
  -- Fork s lies to the left of seat s.
  taken: array [Seat] of boolean;

startstate "table laid"
begin
  for s: Seat do
    diner[s] := Thinking;
    taken[s] := false;
  end;
end;

ruleset s: Seat do
  alias
    right: (s + 1) % Seats;
    rightFirst: OrdersForks & right < s;
    firstFork: taken[rightFirst ? right : s];
    secondFork: taken[rightFirst ? s : right]
  do
    rule "get hungry" diner[s] = Thinking ==>
    begin
      diner[s] := Hungry;
    end;

    rule "take first fork" diner[s] = Hungry & !firstFork ==>
    begin
      firstFork := true;
      diner[s] := HasOneFork;
    end;

    rule "take second fork" diner[s] = HasOneFork & !secondFork ==>
    begin
      secondFork := true;
      diner[s] := Eating;
    end;

    rule "put forks down" diner[s] = Eating ==>
    begin
      firstFork := false;
      secondFork := false;
      diner[s] := Thinking;
    end;
  end;
end;

invariant "neighbours never eat together"
  forall s: Seat do diner[s] = Eating -> diner[(s + 1) % Seats] != Eating end;
