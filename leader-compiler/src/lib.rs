//! Compiles Murphi models to Rust: source, tokens, AST, typed IR, bit layout, code.

#![forbid(unsafe_code)]

pub mod codegen;
pub mod ir;
pub mod layout;
pub mod span;
