//! Reading and writing packed states, as trees of [`Value`]s and as Rust types.

mod data;
mod decode;
mod json;
mod reader;
mod tree;
mod writer;

pub use data::{Data, Simple, Variables};
pub use reader::{Fields, Reader};
pub use tree::{Change, Value};
pub use writer::Writer;
