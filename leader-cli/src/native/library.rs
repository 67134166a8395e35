//! A kernel as a shared library: the source of one, and loading it.

use std::path::Path;

use leader_core::kernel::{self, Job, Kernel, Outcome};

use super::abi::{SYMBOL, Table};

/// The whole source of a crate that exports the generated `kernel`.
pub fn source(kernel: &str) -> String {
    let (runtime, abi) = (kernel::SOURCE, include_str!("abi.rs"));
    format!(
        "mod rt {{\n{runtime}\n}}\n\
         mod abi {{\n{abi}\n}}\n\
         #[unsafe(no_mangle)]\n\
         pub static {SYMBOL}: abi::Table = abi::Table::of(&model::Kernel);\n\
         mod model {{\nuse super::rt;\n{kernel}\n}}\n"
    )
}

/// A loaded kernel.
pub struct Library {
    table: Table,
    /// Keeps the code that `table` points to in memory.
    _code: libloading::Library,
}

impl Library {
    /// Loads a kernel.
    ///
    /// # Safety
    /// The file must be what rustc made of a [`source`], for this processor.
    pub unsafe fn load(path: &Path) -> Result<Library, libloading::Error> {
        // SAFETY: such a library does nothing when it is loaded, and its symbol is a `Table`.
        unsafe {
            let code = libloading::Library::new(path)?;
            let table = **code.get::<*const Table>(SYMBOL)?;
            Ok(Library { table, _code: code })
        }
    }
}

impl Kernel for Library {
    fn run(&self, job: Job<'_>) -> Outcome {
        self.table.run(job)
    }
}
