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
    /// A state's variables.
    pub show: fn(&S) -> Vec<(String, Value)>,
}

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
            show: |state| vec![("state".to_owned(), Value::Name(format!("{state:?}")))],
        }
    }
}
