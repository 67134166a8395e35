//! The root package's build script. It derives changed elections from `ring_ccs.m`, so that the
//! tests need no copies of it, and writes some random systems for `rules!` to compile.

#[path = "random/generate.rs"]
mod generate;
#[path = "random/syntax.rs"]
mod syntax;

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

const ORIGINAL: &str = "leader-model/models/ring_ccs.m";

/// The random systems that are compiled: the first so many with a text of such a length.
const COMPILED: usize = 12;
const LENGTHS: std::ops::Range<usize> = 500..1200;

/// A module's name, and each piece of text with what replaces it.
const CHANGES: &[(&str, &[(&str, &str)])] = &[
    ("repeated_id", &[("GreatestId - p)", "p = 2 ? GreatestId : GreatestId - p)")]),
    (
        "id_too_great",
        &[
            ("Id: 0 .. GreatestId", "Id: 0 .. NumNodes"),
            ("GreatestId - p)", "p = 0 ? NumNodes : GreatestId - p)"),
        ],
    ),
    ("wrong_comparison", &[("near > own", "near < own")]),
    ("announced_twice", &[("action leader;", "action leader; action leader;")]),
    ("winner_runs_again", &[("action leader;", "action leader; out(right, Near, own);")]),
    (
        "idling_relays",
        &[
            ("in(left, var distance", "select action idle; or in(left, var distance"),
            ("out(right, distance, id);", "out(right, distance, id); end;"),
        ],
    ),
    (
        "lossy_links",
        &[
            ("own, undefined)", "own, 0)"),
            ("await count > 0;", "await count < BufferSize; in(inlet, var d, var i); or await count > 0;"),
        ],
    ),
];

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed={ORIGINAL}");
    let (original, folder) =
        (fs::read_to_string(ORIGINAL)?, env::var("OUT_DIR").expect("cargo sets OUT_DIR"));
    let mut modules = String::new();
    for (name, edits) in CHANGES {
        let edit = |text: String, (old, new): &(&str, &str)| {
            assert_eq!(text.matches(old).count(), 1, "{ORIGINAL} should have `{old}` once");
            text.replace(old, new)
        };
        let path = Path::new(&folder).join(format!("{name}.m"));
        fs::write(&path, edits.iter().fold(original.clone(), edit))?;
        writeln!(modules, "rules! {{ mod {name}(NumNodes = 4) = {path:?}; }}")
            .expect("a string takes any text");
    }
    fs::write(Path::new(&folder).join("changed_elections.rs"), modules)?;
    write_random_systems(Path::new(&folder))
}

fn write_random_systems(folder: &Path) -> std::io::Result<()> {
    let texts = (0..).map(|seed| generate::model(&mut fastrand::Rng::with_seed(seed)).to_string());
    let mut calls = Vec::new();
    for (number, text) in texts.filter(|text| LENGTHS.contains(&text.len())).take(COMPILED).enumerate() {
        let path = folder.join(format!("random_{number}.m"));
        fs::write(&path, text)?;
        calls.push(format!(
            "{{ rules! {{ mod system = {path:?}; }} compare(system::Model, include_str!({path:?})) }}"
        ));
    }
    fs::write(folder.join("random_systems.rs"), format!("[{}]", calls.join(",\n")))
}
