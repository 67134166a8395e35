//! What the processes of a cluster must have in common.

use std::fmt::Display;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::description::Description;
use crate::settings::Settings;

/// Named values that must be the same in every process, such as the model's text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Terms(Vec<(String, String)>);

impl Terms {
    /// Adds a value that is short enough to show in a message. A name may have several.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Display) -> Terms {
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some((_, earlier)) => *earlier = format!("{earlier} {value}"),
            None => self.0.push((name.to_owned(), value.to_string())),
        }
        self
    }

    /// Adds a long value, by its hash.
    #[must_use]
    pub fn with_hash(self, name: &str, value: impl AsRef<[u8]>) -> Terms {
        let hash: String = Sha256::digest(value)[..12].iter().map(|byte| format!("{byte:02x}")).collect();
        self.with(name, format_args!("hash {hash}"))
    }

    /// Adds what decides whether processes can understand each other at all.
    pub(super) fn with_platform(self, processes: usize) -> Terms {
        self.with("version of Leader", env!("CARGO_PKG_VERSION"))
            .with("number of hosts", processes)
            .with("byte order", if cfg!(target_endian = "big") { "big-endian" } else { "little-endian" })
    }

    /// What decides which states a search meets, and what it makes of them.
    pub(super) fn of_search(description: &Description, settings: &Settings) -> Terms {
        Terms::default()
            .with("deadlock setting", format!("{:?}", settings.deadlock).to_lowercase())
            .with("symmetry setting", format!("{:?}", settings.symmetry).to_lowercase())
            .with("choice of properties", format_args!("only {:?}, skip {:?}", settings.only, settings.skip))
            .with("depth limit", settings.max_depth.map_or("none".to_owned(), |most| most.to_string()))
            .with("compiled model", format_args!("hash {:016x}", description.fingerprint()))
    }

    /// How another process's terms differ from these, if they do.
    pub(super) fn difference(&self, theirs: &Terms) -> Option<String> {
        let only_theirs = theirs.0.iter().filter(|(name, _)| self.get(name).is_none());
        let describe = |(name, _): &(String, String)| {
            let [there, here] = [theirs, self].map(|terms| terms.get(name).unwrap_or("none"));
            (there != here).then(|| format!("the {name} ({} there, {here} here)", there.escape_debug()))
        };
        let differences: Vec<String> = self.0.iter().chain(only_theirs).filter_map(describe).collect();
        (!differences.is_empty()).then(|| differences.join(" and "))
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_difference_is_named() {
        let ours =
            Terms::default().with("version", 1).with("size", 2).with("size", 3).with_hash("model", "a");
        assert_eq!(ours.difference(&ours.clone()), None);
        let theirs = Terms::default().with("version", 2).with_hash("model", "a").with("mood", "ill");
        let expected = "the version (2 there, 1 here) and the size (none there, 2 3 here) \
                        and the mood (ill there, none here)";
        assert_eq!(ours.difference(&theirs).unwrap(), expected);
    }
}
