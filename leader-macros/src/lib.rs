//! The `rules!` macro. Use it through `leader-core`.
