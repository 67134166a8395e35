//! The language, sentence by sentence. Each file under `cases` is a model whose header says what
//! checking it gives:
//!
//! ```text
//! -- expect: holds; states 6; transitions 20
//! -- expect with --const Trial=2 --deadlock off: range; steps 1
//! ```
//!
//! The result comes first: `holds`, `rejected` or a kind of failure. Each further claim is a fact
//! of the report (see `driver::facts`), or `mentions` and some words. A rejected model ends each
//! line that has a mistake with `-- mistake`. `LEADER_CASES=word` runs only paths with that word.

#[path = "../driver/mod.rs"]
mod driver;
mod election;
mod expectation;
mod long;
mod through_macro;

use std::path::{Path, PathBuf};

use expectation::Expectation;

#[test]
fn every_case_gives_what_its_header_says() {
    let word = std::env::var("LEADER_CASES").unwrap_or_default();
    let cases: Vec<_> =
        entries(Path::new("tests/language/cases")).flat_map(|topic| entries(&topic)).collect();
    let wanted = cases.iter().filter(|case| case.to_string_lossy().contains(&word));
    let runs =
        wanted.flat_map(|case| expectations(case).into_iter().map(move |expectation| (case, expectation)));
    driver::judge_all(runs, |(case, expectation)| {
        let arguments: Vec<_> = expectation.arguments.iter().map(String::as_str).collect();
        let facts = driver::facts_of_file(case, &arguments);
        expectation.judge(&facts).map_err(|complaint| format!("{} {complaint}", case.display()))
    });
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().expect("a folder of cases").map(|entry| entry.expect("a readable folder").path())
}

fn expectations(case: &Path) -> Vec<Expectation> {
    let bytes = std::fs::read(case).expect("a readable case");
    let expectations = Expectation::all_in(&String::from_utf8_lossy(&bytes));
    assert!(!expectations.is_empty(), "{} expects nothing", case.display());
    expectations
}
