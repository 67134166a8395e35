-- Keywords, built-in names and booleans ignore case, and other names do not. Any name may be a
-- keyword of Rust. Each block has a closer of its own.
-- expect: holds; states 2; transitions 2

CONST Size: 2;
TyPe
  Side: ENUM { self, Self };
  crate: UNION { Side, enum { super } };
  impl: RECORD fn: BOOLEAN; mut: 0 .. Size; ENDRECORD;
VAR
  match, Match, MATCH: Boolean;
  struct: ARRAY [Side] OF impl;
  loop: MULTISET [1] OF crate;
  async: crate;

FUNCTION unsafe(ref: Side): BOOLEAN; BEGIN RETURN ref = self; ENDFUNCTION;
PROCEDURE move(VAR dyn: boolean); BEGIN dyn := !dyn; ENDPROCEDURE;

STARTSTATE BEGIN
  match := TRUE; Match := False; MATCH := tRuE;
  FOR use: Side DO CLEAR struct[use]; ENDFOR;
  async := UNDEFINED;
  MULTISETADD(super, loop);
  IF !ISUNDEFINED(async) THEN ERROR "undefined"; ELSIF Match THEN ERROR "case"; ELSE move(MATCH); ENDIF;
  SWITCH match CASE FALSE: ERROR "switch"; ENDSWITCH;
  WHILE struct[self].mut < Size DO struct[self].mut := struct[self].mut + 1; ENDWHILE;
  ALIAS let: struct[Self] DO let.fn := unsafe(self); ENDALIAS;
ENDSTARTSTATE;

RULESET trait: 1 .. 1 DO
  CHOOSE where: loop DO
    RULE "flip" ismember(loop[where], crate) ==> BEGIN move(match); ENDRULE;
  ENDCHOOSE;
ENDRULESET;

INVARIANT !Match & !MATCH & struct[self].mut = 2 & struct[Self].fn & multisetcount(i: loop, true) = 1;
INVARIANT FORALL s: Side DO EXISTS t: Side DO s != t ENDEXISTS ENDFORALL;
