//! A kernel as a shared library, which is built with `rustc` alone and called through a C interface.

mod table;
#[cfg(test)]
mod tests;

pub use table::{SYMBOL, Table};

/// The whole source of a crate that exports the generated `kernel` as a [`Table`].
pub fn library_source(kernel: &str) -> String {
    let (runtime, table) = (crate::kernel::SOURCE, include_str!("table.rs"));
    format!(
        "mod kernel {{\n{runtime}\n}}\n\
         mod abi {{\n{table}\n}}\n\
         #[unsafe(no_mangle)]\n\
         pub static {SYMBOL}: abi::Table = abi::Table::of(&model::Kernel);\n\
         mod model {{\nuse crate::kernel as rt;\n{kernel}\n}}\n"
    )
}
