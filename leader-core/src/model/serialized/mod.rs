//! States of any size, such as those with vectors and maps, stored through serde.
//!
//! A state is its bytes, padded with zeros to the width of the search. The bytes are its values in
//! order, with no names or types. An integer takes seven bits to a byte, and a sequence starts with
//! its length and ends on a whole word: as it grows, what follows it then seldom moves, and the
//! store can share that part between states. A state that is too wide makes the checker begin again
//! with wider ones.
//!
//! serde may leave something out, as `#[serde(skip)]` does, and two states would then pass for one.
//! So every state is read back and compared. Nothing cheaper is exact: only `Eq` says which states
//! are the same, and `Hash` may leave out what serde does.

mod read;
mod show;
mod write;

use std::fmt::{self, Debug, Display, Formatter};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::encoding::{Encoding, Unstorable};
use crate::Value;

/// A state that the checker can store through serde. Derive all these traits.
///
/// serde must keep every field, and must not need to look ahead, as it does for `untagged`, `tag`,
/// `flatten` and `skip_serializing_if`. Otherwise the verdict is `Incomplete`, and says why.
pub trait SerdeState: Serialize + DeserializeOwned + Eq + Debug + 'static {}

impl<S: Serialize + DeserializeOwned + Eq + Debug + 'static> SerdeState for S {}

impl<S: SerdeState> Encoding<S> {
    pub fn serialized() -> Self {
        Encoding {
            words: |state| room_for(write::write(state, &mut []).unwrap_or(0)),
            pack,
            unpack,
            show: |state| match state.serialize(show::ToValue) {
                Ok(Value::Record(fields)) => fields,
                other => vec![("state".to_owned(), other.unwrap_or_else(|_| format!("{state:?}").into()))],
            },
        }
    }
}

/// The width of a search that has met a state of so many words. Spare words cost little, and a
/// search that begins again costs much.
pub(crate) fn room_for(words: usize) -> usize {
    (2 * words).max(8)
}

fn pack<S: SerdeState>(state: &S, words: &mut [u64]) -> Result<(), Unstorable> {
    let used = write::write(state, words)?;
    if used > words.len() {
        return Err(Unstorable::TooWide(used));
    }
    let unpacked: S = read::read(words)?;
    if unpacked == *state { Ok(()) } else { Err(lost(&unpacked)) }
}

pub(crate) fn unpack<S: SerdeState>(words: &[u64]) -> Result<S, Unstorable> {
    Ok(read::read(words)?)
}

/// What to say of a state that was unpacked as another.
#[cold]
fn lost(unpacked: &dyn Debug) -> Unstorable {
    let text = format!("serde loses part of a state, as `#[serde(skip)]` does, and gave back {unpacked:?}");
    Unstorable::Inexact(text.into())
}

/// What serde or the format has against a value. It is one word, to be cheap to return.
#[derive(Debug)]
pub struct Error(Box<Box<str>>);

impl Error {
    #[cold]
    fn new(message: impl Display) -> Error {
        Error(Box::new(message.to_string().into()))
    }

    fn needs_names() -> Error {
        Error::new("the attributes `untagged`, `tag`, `flatten` and `skip_serializing_if` are not supported")
    }
}

impl From<Error> for Unstorable {
    fn from(error: Error) -> Unstorable {
        Unstorable::Inexact(format!("serde cannot write a state and read it back: {error}").into())
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl serde::ser::Error for Error {
    fn custom<T: Display>(message: T) -> Error {
        Error::new(message)
    }
}

impl serde::de::Error for Error {
    fn custom<T: Display>(message: T) -> Error {
        Error::new(message)
    }
}
