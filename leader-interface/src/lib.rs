//! What the compiler, the engines and the program of the Leader model checker agree on.
//!
//! A model is a [`kernel`], which is its code, and a [`description`], which is everything else.
//! [`value`] reads packed states by way of the description, and [`abi`] puts a kernel in a shared
//! library.

pub mod abi;
pub mod description;
pub mod kernel;
pub mod numbers;
pub mod value;
