//! Compiles Murphi models to Rust: source, tokens, AST, typed IR, bit layout, code.
//!
//! ```
//! use leader_compiler::{Source, Style, analyze};
//!
//! let source = Source::from_bytes("lamp.m", b"var lit: boolean; startstate lti := true end");
//! let mistakes = analyze(&source, &[]).unwrap_err();
//! assert!(mistakes.render(&source, Style::Plain).contains("did you mean `lit`?"));
//! ```

#![forbid(unsafe_code)]

mod ast;
mod check;
pub mod codegen;
mod declarations;
mod diagnostic;
mod driver;
mod include;
mod independence;
pub mod ir;
pub mod layout;
mod lexer;
pub mod limits;
mod overrides;
mod parser;
mod premise;
mod process;
mod source;
pub mod span;
mod stale;
mod symmetry;
mod typed;

pub use diagnostic::{Diagnostic, Diagnostics, Label, Style};
pub use driver::{Module, analyze, compile, compile_module, compile_traced};
pub use overrides::Override;
pub use source::{File, Source};
