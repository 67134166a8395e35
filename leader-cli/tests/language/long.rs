//! Code that is too long for one function, in which every way out still has to work.

use leader_compiler::codegen::partition;
use leader_compiler::{Source, compile};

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
fn a_model_that_is_built_in_parts_calls_across_them() {
    let procedure = |name, step| {
        let arms = repeated(|k| format!("case {k}: n := Next(n); sum := sum + {step};"));
        format!("procedure {name}(); begin switch n {arms} end; end;")
    };
    let model = format!(
        "var n: 0 .. {LENGTH}; sum: 0 .. 999;
         function Next(k: 0 .. {LENGTH}): 0 .. {LENGTH}; begin return k + 1; end;
         {} {}
         startstate n := 0; sum := 0; end;
         rule One(); Two(); end;
         invariant sum = n / 2 * 3;
         invariant \"last\" n < {LENGTH};",
        procedure("One", 1),
        procedure("Two", 2),
    );
    let kernel = compile(&Source::from_bytes("parts.m", model.as_bytes()), &[]).unwrap().kernel;
    assert_eq!(partition(kernel, 2).len(), 2);
    let facts = facts_of_text(&model, &[]);
    assert_eq!((&*facts["name"], &*facts["steps"]), ("last", &*(LENGTH / 2).to_string()), "{facts:?}");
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
