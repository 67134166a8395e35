-- The backslash takes the quote with it.
-- expect: rejected

startstate end;
invariant true "a\" -- mistake
