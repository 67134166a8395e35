//! Some of the cases again, compiled by `rules!`. In a debug build that also checks generated code
//! for overflow, and every build checks it for warnings.

use std::path::Path;

use leader_core::{Checker, Model, rules};

use crate::{driver, expectations};

/// Holds a model to the first expectation of its case, whose arguments must be the defaults.
fn check(model: impl Model, case: &str) {
    let facts = driver::facts(&Checker::new(model).run().to_json());
    assert_eq!(expectations(Path::new(case))[0].judge(&facts), Ok(()));
}

macro_rules! cases {
    ($($name:ident = $path:tt;)*) => {$(
        rules! { mod $name = $path; }

        #[test]
        fn $name() {
            check($name::Model, $path);
        }
    )*};
}

cases! {
    spelling = "tests/language/cases/syntax/spelling.m";
    comments = "tests/language/cases/syntax/comments.m";
    unicode = "tests/language/cases/syntax/unicode.m";
    parameters = "tests/language/cases/names/parameters.m";
    out_of_range = "tests/language/cases/names/out-of-range.m";
    passed_on = "tests/language/cases/undefined/passed-on.m";
    arithmetic = "tests/language/cases/evaluation/arithmetic.m";
    loops = "tests/language/cases/evaluation/loops.m";
    limits = "tests/language/cases/evaluation/limits.m";
    put = "tests/language/cases/evaluation/put.m";
    nested_multisets = "tests/language/cases/collections/nested-multisets.m";
    priorities = "tests/language/cases/search/priorities.m";
    cover = "tests/language/cases/search/cover.m";
}
