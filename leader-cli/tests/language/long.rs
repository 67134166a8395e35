//! Code that is too long for one function, in which every way out still has to work.

use crate::driver::facts_of_text;

const LENGTH: usize = 400;

fn repeated(piece: impl Fn(usize) -> String) -> String {
    (0..LENGTH).map(piece).collect()
}

#[test]
fn long_blocks_arms_and_conditions_end_where_they_should() {
    let model = format!(
        "var n: 0 .. {LENGTH};
         function by_block(): 0 .. {LENGTH}; begin {} return {LENGTH}; end;
         function by_arms(): 0 .. {LENGTH}; var r: 0 .. {LENGTH};
         begin switch n {} else r := {LENGTH}; end; return r; end;
         startstate n := 0; end;
         rule n < {LENGTH} ==> n := n + 1; end;
         invariant by_block() = n & by_arms() = n;
         invariant {} n = {LENGTH};
         invariant \"last\" {} n != {LENGTH} - 1;",
        repeated(|k| format!("if n <= {k} then return {k}; end;")),
        repeated(|k| format!("case {k}: r := {k};")),
        repeated(|k| format!("n = {k} |")),
        repeated(|k| format!("n + {k} != {} &", 2 * LENGTH)),
    );
    let facts = facts_of_text(&model, &[]);
    assert_eq!((&*facts["name"], &*facts["steps"]), ("last", &*(LENGTH - 1).to_string()), "{facts:?}");
}

#[test]
fn a_failure_late_in_a_long_block_is_reported() {
    let body = repeated(|_| "n := n + 1;".to_owned());
    let model = format!("var n: 0 .. {LENGTH} - 1; startstate n := 0; end; rule {body} end;");
    assert_eq!(facts_of_text(&model, &[])["result"], "range");
}

#[test]
fn an_endless_loop_shows_only_the_start_of_what_it_puts() {
    let facts = facts_of_text(r#"startstate end; rule while true do put "x"; end; end;"#, &[]);
    assert_eq!((&*facts["result"], facts["last output"].matches('x').count()), ("runtime", 10_000));
}
