//! The narrow interface between a model and the algorithms: packed states, a batch at a time.
//!
//! Most users never need it. The hidden items are the run-time support of generated code.

/// Declares the support modules, and joins their text for models that are built without cargo.
macro_rules! support {
    ($($name:ident),*) => {
        $(mod $name; #[doc(hidden)] pub use $name::*;)*

        /// This module as dependency-free Rust, for a model that is built with `rustc` alone.
        pub(crate) const SOURCE: &str = concat!(
            include_str!("interface.rs"),
            $(
                "mod ", stringify!($name), " {\n", include_str!(concat!(stringify!($name), ".rs")), "}\n",
                "pub use ", stringify!($name), "::*;\n",
            )*
        );
    };
}

mod interface;
#[cfg(test)]
mod tests;

pub use interface::*;

support!(bag, batch, context, planes, sliced, traced, watch, words);
