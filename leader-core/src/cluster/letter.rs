//! What processes send each other.

use std::fmt::{self, Formatter};

use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Limit;
use crate::search::Tally;

/// A process's part of a round, for one other.
#[derive(Clone, Serialize, Deserialize)]
pub enum Letter {
    /// A small value as JSON, and who says it. In each round every process sends one to every process.
    Note(usize, String),
    Parcel(Parcel),
}

/// What travels outside the rounds.
#[derive(Clone, Serialize, Deserialize)]
pub enum Signal {
    Heartbeat,
    Farewell(Farewell),
}

/// A process's last word. It sends one, however it ends.
#[derive(Clone, Serialize, Deserialize)]
pub struct Farewell {
    /// With none, the process came to the end at which all arrive together.
    pub trouble: Option<Trouble>,
    pub tally: Option<Tally>,
}

/// Why every process must give up.
#[derive(Clone, Serialize, Deserialize)]
pub struct Trouble {
    pub limit: Limit,
    /// What happened to which process.
    pub story: String,
}

/// Packed states for their owner. They are serialized as bytes, which is a plain copy.
#[derive(Clone)]
pub struct Parcel(pub Vec<u64>);

impl Serialize for Parcel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(&self.0))
    }
}

impl<'de> Deserialize<'de> for Parcel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Parcel, D::Error> {
        deserializer.deserialize_bytes(Words)
    }
}

struct Words;

impl Visitor<'_> for Words {
    type Value = Parcel;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("packed states")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Parcel, E> {
        Ok(Parcel(bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes).collect()))
    }
}
