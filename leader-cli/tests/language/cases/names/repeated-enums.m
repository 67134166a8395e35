-- Enums with the same members are one type, and those in a routine's header are its own.
-- expect: holds; states 2

var light: enum { Off, On }; Left: boolean;

function IsOn(given: enum { Off, On }): boolean; begin return given = On; end;
function IsOff(given: enum { Off, On }): boolean; begin return !IsOn(given); end;
function Side(): enum { Left, Right }; begin return Right; end;

startstate light := Off; Left := Side() = Side(); end;
ruleset wanted: enum { Off, On } do rule light := wanted; end; end;
invariant Left & IsOff(light) = (light = Off);
