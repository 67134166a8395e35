-- The queue lock of Mellor-Crummey and Scott (1991).
--
-- A thread swaps itself into the tail of a queue, links itself to the thread ahead, and spins on a
-- flag of its own. The holder hands the lock to the thread behind it. An undefined pointer is nil.

const
  Threads: 3;
  -- Set to false and a holder that sees nobody behind it empties the queue with a plain store,
  -- losing a thread that has swapped itself in and not yet linked.
  ComparesTail: true;

type
  Thread: scalarset(Threads);

var
  tail: Thread;
  thread: array [Thread] of record
    at: enum { Outside, Swapped, Linking, Spinning, Holding, Emptying, HandingOver };
    ahead: Thread;
    behind: Thread;
    blocked: boolean;
  end;

startstate "lock free"
begin
  for t: Thread do
    thread[t].at := Outside;
    thread[t].blocked := false;
  end;
end;

ruleset t: Thread do
  alias me: thread[t] do
    rule "swap into tail" me.at = Outside ==>
    begin
      if !isundefined(tail) then me.ahead := tail; end;
      tail := t;
      me.at := Swapped;
    end;

    rule "look ahead" me.at = Swapped ==>
    begin
      me.blocked := !isundefined(me.ahead);
      me.at := me.blocked ? Linking : Holding;
    end;

    rule "link" me.at = Linking ==>
    begin
      thread[me.ahead].behind := t;
      undefine me.ahead;
      me.at := Spinning;
    end;

    rule "stop spinning" me.at = Spinning & !me.blocked ==>
    begin
      me.at := Holding;
    end;

    rule "look behind" me.at = Holding ==>
    begin
      me.at := isundefined(me.behind) ? Emptying : HandingOver;
    end;

    rule "empty the queue" me.at = Emptying ==>
    begin
      if ComparesTail & tail != t then
        me.at := HandingOver;
      else
        undefine tail;
        me.at := Outside;
      end;
    end;

    rule "hand over" me.at = HandingOver & !isundefined(me.behind) ==>
    begin
      thread[me.behind].blocked := false;
      undefine me.behind;
      me.at := Outside;
    end;
  end;
end;

invariant "one holder"
  forall t: Thread do
    thread[t].at = Holding -> forall u: Thread do u = t | thread[u].at != Holding end
  end;

invariant "an empty queue has no waiter"
  isundefined(tail) -> forall t: Thread do thread[t].at = Outside end;
