//! The `rules!` macro.

/// Compiles a Murphi model to a module with a unit struct `Model`, ready for `Checker::new`.
///
/// ```text
/// rules! {
///     /// Attributes and documentation go on the module.
///     pub mod counter(Top = 7);       // overrides of constants are optional
///     const Top: 3;
///     var n: 0 .. Top;
///     startstate begin n := 0; end;
///     rule "step" begin n := (n + 1) % (Top + 1); end;
/// }
///
/// rules! { pub mod ring9(NumNodes = 9) = "models/ring.m"; }
/// ```
///
/// The module also has the model's types and constants as plain Rust, a `State`, a `Rule` and a
/// `Start`, and a trait `Externs` if the model has `EXTERN` functions. `cargo doc` shows them.
///
/// An override such as `NumNodes = [3, 5]` or `NumNodes = 3..=9` makes a module for each size, such as
/// `num_nodes_3`, and a function `sizes()` that gives each value with its model.
///
/// A path is relative to the crate's manifest, as is one that an inline model names in `include "path";`.
/// Editing any of those files rebuilds the crate.
///
/// An inline model must be made of Rust tokens. `//`, `///` and `/* */` are comments, and so is `--`
/// up to the end of its line, provided that Rust can still read the line: brackets must pair up, and
/// a lone quote is an error. A string or `/*` that opens in a `--` comment must close on that line.
/// Keep existing models in files, where none of this applies.
#[macro_export]
macro_rules! rules {
    // Only a declarative macro knows the path to its own crate, which may be renamed or re-exported.
    ($($model:tt)*) => { $crate::compile_model! { $crate $($model)* } };
}
