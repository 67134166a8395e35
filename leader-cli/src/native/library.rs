//! Loading a kernel from a shared library.

use std::path::Path;

use leader_interface::abi::{SYMBOL, Table};
use leader_interface::kernel::{Job, Kernel, Outcome};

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
    /// The file must be what rustc made of some [`Crates`](super::crates::Crates), for this processor.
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
