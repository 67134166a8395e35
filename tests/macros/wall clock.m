-- A clock that doesn't stop. Rust could not read this line: "
const Hours: 12;
var hour: 1 .. Hours;
startstate begin hour := 1; end;
rule "tick" begin hour := hour % Hours + 1; end;
