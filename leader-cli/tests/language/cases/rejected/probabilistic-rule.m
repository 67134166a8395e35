-- CMurphi's probabilistic rules are named as unsupported.
-- expect: rejected; mentions probabilistic

var b: boolean;
startstate b := true; end;
rule "toss" 0.5 ==> begin b := !b; end; -- mistake
