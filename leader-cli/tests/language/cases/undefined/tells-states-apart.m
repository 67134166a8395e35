-- Undefined is one more value of each leaf, even of one whose values fill their bits.
-- expect: holds; states 15; transitions 105

var b: boolean; n: 0 .. 3;
startstate end;
ruleset value: 0 .. 3 do rule n := value; end; end;
rule b := isundefined(b) | !b; end;
rule undefine b; end;
rule undefine n; end;
