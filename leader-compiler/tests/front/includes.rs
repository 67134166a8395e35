//! Models that are made of several files.

use std::fs;
use std::path::Path;

use leader_compiler::{Source, Style, analyze, ir, limits};

/// Writes some files, and analyses the first. Mistakes are given as text.
fn analyzed(files: &[(&str, &str)]) -> Result<ir::Model, String> {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let source = Source::read(folder.path().join(files[0].0)).unwrap();
    let source = source.shown_as(files[0].0.to_owned()).with_includes(Path::new("unused"));
    analyze(&source, &[]).map_err(|mistakes| mistakes.render(&source, Style::Plain).replace('\\', "/"))
}

#[test]
fn a_file_is_found_beside_its_includer_and_is_read_once() {
    let model = analyzed(&[
        ("main.m", "var own: boolean\ninclude \"lib/left.m\"; INCLUDE \"lib/right.m\" invariant shared"),
        ("lib/left.m", "\u{feff}include \"shared.m\";\r\nrule \"left\" shared := true end"),
        ("lib/right.m", "include \"../lib/shared.m\"; rule \"right\" own := shared end"),
        ("lib/shared.m", "var shared: boolean; startstate end -- no line end"),
    ]);
    let rules: Vec<_> = model.unwrap().rules.into_iter().map(|it| (it.name.unwrap(), it.span.file)).collect();
    assert_eq!(rules, [("left".to_owned(), 1), ("right".to_owned(), 2)]);
}

#[test]
fn a_mistake_names_each_file_that_explains_it() {
    let shown = analyzed(&[
        ("main.m", "var n: boolean; startstate end;\ninclude \"more.m\""),
        ("more.m", "\n\nvar n: 0 .. 1"),
    ]);
    let shown = shown.unwrap_err();
    assert!(shown.contains("--> more.m:3:5") && shown.contains("::: main.m:1:5"), "{shown}");
}

#[test]
fn what_cannot_be_included_is_the_only_mistake() {
    let large = format!("--{}", "x".repeat(limits::SOURCE_BYTES - 10));
    let cases = [
        ("include \"main.m\"", "`main.m` includes itself: main.m -> a.m -> main.m"),
        ("include \"./a.m\"", "`a.m` includes itself: a.m -> a.m"),
        ("include \"lost.m\"", "cannot read `lost.m`"),
        ("include \".\"", "it is not a file"),
        ("ruleset i: boolean do include \"lost.m\" end", "`include` cannot stand inside `ruleset`"),
        ("/* var n: boolean;", "this comment is never closed"),
        (&large, "the model is larger than 8 MiB"),
    ];
    for (included, message) in cases {
        let main = "include \"a.m\"; startstate n := true end";
        let shown = analyzed(&[("main.m", main), ("a.m", included)]).unwrap_err();
        assert!(shown.contains(message) && shown.matches("error: ").count() == 1, "{shown}");
    }
}

#[test]
fn a_block_ends_in_the_file_that_opens_it() {
    let files =
        [("main.m", "startstate end; include \"a.m\" end"), ("a.m", "ruleset i: boolean do rule end;")];
    assert!(analyzed(&files).unwrap_err().contains("found the end of the text"));
}

#[test]
fn include_is_still_a_name_where_a_model_declares_it() {
    let model = analyzed(&[("main.m", "var include: boolean; startstate end; invariant include \"lost.m\"")]);
    assert_eq!(model.unwrap().predicates.len(), 1);
}
