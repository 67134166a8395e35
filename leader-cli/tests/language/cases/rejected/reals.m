-- CMurphi's reals are named as unsupported.
-- expect: rejected; mentions real

var x: real(4, 99); -- mistake
startstate end;
