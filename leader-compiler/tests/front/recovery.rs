//! One run reports every independent mistake, and nothing that only follows from one.

use crate::{mistakes, rejected, top_level};

/// Checks that exactly the lines that end in `-- !` get a diagnostic, one each.
#[track_caller]
fn reports_marked_lines(text: &str) {
    let marked: Vec<_> =
        (1..).zip(text.lines()).filter(|(_, line)| line.ends_with("-- !")).map(|it| it.0).collect();
    let reported: Vec<_> = rejected(text).iter().map(|mistake| mistake.span.unwrap().line).collect();
    assert_eq!(reported, marked, "{:#?}", mistakes(text));
}

#[test]
fn mistakes_of_every_stage_are_found_together() {
    reports_marked_lines(&top_level(
        "const Top = 4;                                  -- !
         var list: array [0 .. Top] of boolean;
             lamp: bolean;                               -- !
         procedure p(a: boolean b); begin lamp := a end; -- !
         rule flag & ==> begin                           -- !
           if n < then                                   -- !
             n := true;                                  -- !
           end;
           n := 010;                                     -- !
           p(1); list[Red] := lamp
           n := 1;                                       -- !
           whle flag do n := 1 end;                      -- !
         end;
         rule begin if flag then n := 0; end;
         rule                                            -- !
           color := 1 end;                               -- !
         invarient flag;                                 -- !
         invariant n;                                    -- !",
    ));
}

#[test]
fn a_bad_declaration_is_reported_once_however_much_depends_on_it() {
    reports_marked_lines(
        "const Count: Missing;                           -- !
         type Id: 1 .. Count; Table: array [Id] of record owner: Id end;
         var table: Table;
         function owner(i: Id): Id; begin return table[i].owner end;
         startstate for i: Id do table[i].owner := owner(i) + Missing end end;
         ruleset i: Id do alias t: table[i] do rule \"take\" t.owner = i ==> clear t end end end;
         formula X += diam(\"take\", X); check X;",
    );
}

#[test]
fn a_name_that_is_wrong_at_every_use_is_reported_at_the_first() {
    reports_marked_lines(&top_level(
        "invariant pair.middle = 0;                      -- !
         invariant Small = 0;                            -- !
         invariant pair.middle = Small;",
    ));
}

#[test]
fn a_misspelt_or_missing_keyword_is_reported_once() {
    reports_marked_lines(&top_level(
        "type Mode: enumm { On, Off };                   -- !
         var mode: Mode;
         rule mode = On
           flag ==> begin                                -- !
           iff (flag) then n := 1 else n := 2 end;       -- !
           n := true;                                    -- !
         end;
         invariant rownode] = 0;                         -- !",
    ));
}

#[test]
fn an_end_too_many_is_reported_once() {
    reports_marked_lines(&top_level(
        "ruleset i: Small do
           rule begin
             if flag then n := 1; end; end;
             n := i;                                     -- !
           end;
           rule n := i end;
         end;
         invariant n;                                    -- !",
    ));
}

#[test]
fn a_lost_quote_spoils_only_its_line() {
    reports_marked_lines(&top_level(
        "rule \"first flag ==> n := 1 end;               -- !
         rule \"second\" flag ==> n := 2 end;
         rule \"third\" n ==> n := 3 end;                -- !",
    ));
}

#[test]
fn both_sides_of_an_operator_are_checked() {
    let found = mistakes(&top_level("invariant one + two = row[three];"));
    assert_eq!(found.iter().map(|it| it.1.as_str()).collect::<Vec<_>>(), ["one", "two", "three"]);
}
