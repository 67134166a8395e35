//! The engine, tested through models that are written by hand.

mod random;
mod storage;
