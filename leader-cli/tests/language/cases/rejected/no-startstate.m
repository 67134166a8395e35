-- A model needs a start state.
-- expect: rejected; mentions no start state

var b: boolean;
rule b := true; end;
