//! The `leader` program.

fn main() {}
