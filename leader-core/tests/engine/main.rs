//! The engine, tested through models that are written by hand.

mod cases;
mod failures;
mod hint;
mod limits;
mod random;
mod reports;
mod simulation;
mod storage;
