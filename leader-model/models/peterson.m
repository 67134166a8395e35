-- Peterson's mutual exclusion for any number of processes: the filter lock.
--
-- A process climbs through Processes - 1 levels. At each it makes itself the one who waits, and
-- goes on when a later arrival has taken that part or nobody else is as high. So each level holds
-- one process back.

const
  Processes: 3;
  -- Set to false for the classic slip: volunteering to wait before announcing the level.
  AnnouncesFirst: true;
  Top: Processes - 1;

type
  Process: scalarset(Processes);
  Level: 1 .. Top;

var
  place: array [Process] of enum { Idle, Arriving, HalfWritten, Waiting, Critical };
  -- The level that a process is trying to pass, which only it can see, and the one it shows others.
  goal: array [Process] of Level;
  announced: array [Process] of 0 .. Top;
  waiter: array [Level] of Process;

-- One of the two writes that enter a level.
procedure Write(p: Process; announcement: boolean);
begin
  if announcement then announced[p] := goal[p]; else waiter[goal[p]] := p; end;
end;

startstate "all idle"
begin
  for p: Process do
    place[p] := Idle;
    announced[p] := 0;
  end;
end;

ruleset p: Process do
  -- A process need never ask.
  rule unfair "want" place[p] = Idle ==>
  begin
    goal[p] := 1;
    place[p] := Arriving;
  end;

  rule "first write" place[p] = Arriving ==>
  begin
    Write(p, AnnouncesFirst);
    place[p] := HalfWritten;
  end;

  rule "second write" place[p] = HalfWritten ==>
  begin
    Write(p, !AnnouncesFirst);
    place[p] := Waiting;
  end;

  rule "pass"
    place[p] = Waiting
    & (waiter[goal[p]] != p | forall q: Process do q = p | announced[q] < goal[p] end)
  ==> begin
    if goal[p] = Top then
      place[p] := Critical;
    else
      goal[p] := goal[p] + 1;
      place[p] := Arriving;
    end;
  end;

  rule "leave" place[p] = Critical ==>
  begin
    undefine goal[p];
    announced[p] := 0;
    place[p] := Idle;
  end;
end;

invariant "mutual exclusion"
  forall p: Process do
    forall q: Process do place[p] = Critical & place[q] = Critical -> p = q end
  end;

ruleset p: Process do
  liveness "starvation freedom"
    always place[p] = Arriving -> eventually place[p] = Critical;
end;
