-- CMurphi's functions in C are named as unsupported.
-- expect: rejected; mentions extern

externfun Twice(n: 0 .. 3): 0 .. 6 "twice.h"; -- mistake
startstate end;
