-- The sieve of Eratosthenes as a pipeline.
--
-- A source counts up from 2. Each stage keeps the first number that reaches it, which is a prime,
-- and passes on those that its prime does not divide. What passes every stage is announced at the
-- far end. That is a prime too, but only if there are enough stages: with Stages = 2 it finds 25.

const
  Limit: 100;
  Stages: 4;

type
  Number: 2 .. Limit;
  Stage: 1 .. Stages;
  -- A pipe carries numbers, and then word that there are no more.
  Item: enum { More, Done };
  Pipe: port(Item, Number);

function IsPrime(n: Number): boolean;
begin
  return forall d := 2 to n - 1 do n % d != 0 end;
end;

process Announce(prime: Number);
begin
  assert IsPrime(prime) "only primes are announced";
  action prime(prime);
end;

process Source(onward: Pipe; n: Number);
begin
  out(onward, More, n);
  if n < Limit then Source(onward, n + 1); else out(onward, Done, undefined); end;
end;

process Vacant(inward, onward: Pipe);
begin
  select
    in(inward, More, var prime);
    Announce(prime);
    Filter(inward, onward, prime);
  or
    in(inward, Done, var nothing);
    out(onward, Done, undefined);
  end;
end;

process Filter(inward, onward: Pipe; prime: Number);
begin
  in(inward, var item, var n);
  if item = Done | n % prime != 0 then out(onward, item, n); end;
  if item = More then Filter(inward, onward, prime); end;
end;

process Sink(inward: Pipe);
begin
  in(inward, var item, var n);
  if item = More then
    Announce(n);
    Sink(inward);
  end;
end;

system
var pipe: array [0 .. Stages] of Pipe;
begin
  parallel
    Source(pipe[0], 2);
  and
    parallel s: Stage do Vacant(pipe[s - 1], pipe[s]) as stage; end;
  and
    Sink(pipe[Stages]);
  end;
end;

invariant "stages fill in order"
  forall s := 2 to Stages do IsIn(stage[s], Filter) -> !IsIn(stage[s - 1], Vacant) end;

liveness "the pipeline drains" eventually IsEnded(Sink);
