//! The `leader` program, run as a user runs it.
#![cfg(unix)]

mod browser;
mod cache;
mod check;
mod cluster;
mod engine;
mod files;
mod graph;
mod include;
mod inspect;
mod limits;
mod refinement;
mod signals;
mod simulate;
mod support;
mod toolchain;
mod traces;
