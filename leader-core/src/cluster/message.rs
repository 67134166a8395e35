//! What processes send each other.

use std::fmt::{self, Formatter};

use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Limit;
use crate::engine::Counts;

/// A process's part of a round, for one other.
#[derive(Clone, Serialize, Deserialize)]
pub enum Message {
    /// A small value as JSON, and who says it. In each round every process sends one to every process.
    Note(usize, String),
    StateBlock(StateBlock),
}

/// What travels outside the rounds.
#[derive(Clone, Serialize, Deserialize)]
pub enum Signal {
    Heartbeat,
    FinalMessage(FinalMessage),
}

/// The last message from a process. It sends one, however it ends.
#[derive(Clone, Serialize, Deserialize)]
pub struct FinalMessage {
    /// With none, the process came to the end at which all arrive together.
    pub abort: Option<Abort>,
    pub counts: Option<Counts>,
}

/// Why every process must give up.
#[derive(Clone, Serialize, Deserialize)]
pub struct Abort {
    pub limit: Limit,
    /// What happened to which process.
    pub reason: String,
}

/// Packed states for their owner. They are serialized as bytes, which is a plain copy.
#[derive(Clone)]
pub struct StateBlock(pub Vec<u64>);

impl Serialize for StateBlock {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(&self.0))
    }
}

impl<'de> Deserialize<'de> for StateBlock {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<StateBlock, D::Error> {
        deserializer.deserialize_bytes(Words)
    }
}

struct Words;

impl Visitor<'_> for Words {
    type Value = StateBlock;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("packed states")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<StateBlock, E> {
        Ok(StateBlock(bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes).collect()))
    }
}
