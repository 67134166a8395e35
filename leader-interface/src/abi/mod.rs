//! A kernel as a shared library, which is built with `rustc` alone and called through a C interface.

mod table;
#[cfg(test)]
mod tests;

pub use table::{SYMBOL, Table};

/// The items that generated code depends on. They stand at the root of its crate, or are imported there.
pub fn support_source() -> String {
    let (runtime, table) = (crate::kernel::SOURCE, include_str!("table.rs"));
    format!("pub mod kernel {{\n{runtime}\n}}\npub mod abi {{\n{table}\n}}\n")
}

/// The items of a crate that holds a generated `kernel`, or a part of one.
pub fn model_source(kernel: &str) -> String {
    format!("mod model {{\nuse crate::kernel as rt;\n{kernel}\n}}\n")
}

/// The item that exports the kernel of the crate that it stands in, as a [`Table`].
pub fn export_source() -> String {
    format!("#[unsafe(no_mangle)]\npub static {SYMBOL}: abi::Table = abi::Table::of(&model::Kernel);\n")
}
