//! Compiles Murphi models to Rust: source, tokens, AST, typed IR, bit layout, code.

#![forbid(unsafe_code)]

pub mod ir;
pub mod span;
