//! How the states of a model written by hand become words.

use std::fmt::Debug;

use super::Packed;
use crate::Value;

/// The functions for one type of state, so that a [`Definition`](super::Definition) needs no bound on it.
pub(super) struct Encoding<S> {
    /// The words that a state starts out with.
    pub words: fn(&S) -> usize,
    /// Writes a state to words that start as zeros.
    pub pack: fn(&S, &mut [u64]) -> Result<(), Unstorable>,
    pub unpack: fn(&[u64]) -> Result<S, Unstorable>,
    /// Makes sure that the words of a state unpack as that state, if the type can be compared.
    pub verify: Option<Verify<S>>,
    /// A state's variables.
    pub show: fn(&S) -> Vec<(String, Value)>,
}

type Verify<S> = fn(&S, &[u64]) -> Result<(), Unstorable>;

/// Why a state could not be stored.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Unstorable {
    /// It needs so many words, and a search with wider states can take it.
    TooWide(usize),
    /// Its encoding fails, or loses something.
    Inexact(Box<str>),
}

impl<S: Packed + Debug> Encoding<S> {
    pub fn packed() -> Self {
        Encoding {
            words: |_| S::WORDS,
            pack: |state, words| {
                state.pack(words);
                Ok(())
            },
            unpack: |words| Ok(S::unpack(words)),
            verify: None,
            show: |state| vec![("state".to_owned(), Value::Name(format!("{state:?}")))],
        }
    }
}
