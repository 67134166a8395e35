//! The symbolic engine, and the choice between engines.

mod agreement;
mod choice;
mod large;

use leader_core::{Checker, Engine, Model};

fn symbolic<M: Model>(model: M) -> Checker<M> {
    Checker::new(model).engine(Engine::Symbolic)
}
