//! What temporal properties mean, whichever engine checks them: normal forms, automata, fairness,
//! systems of equations, and the words in which a report speaks of them.

pub(crate) mod automaton;
pub(crate) mod equations;
pub(crate) mod fairness;
pub(crate) mod lasso;
pub(crate) mod normal;
pub(crate) mod schema;
pub(crate) mod tableau;
mod validate;
pub(crate) mod wording;

pub(crate) use schema::has_ltl;
pub(crate) use validate::{validate, validate_references};
pub(crate) use wording::{state_fairness, warn_of_idle_premises};
