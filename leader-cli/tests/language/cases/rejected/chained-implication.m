-- `->` does not chain.
-- expect: rejected

startstate end;
invariant true -> true -> true; -- mistake
