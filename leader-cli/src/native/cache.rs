//! The folder of compiled models.
//!
//! An entry is one file, named for its key: its contents, then a hash of the key and the contents.
//! It appears by a rename and never changes, so runs share the folder without locks. Whatever a
//! crash or a full disk leaves behind fails the hash, and is a miss.

use std::cmp::Reverse;
use std::env;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Write};
use std::path::{self, Path, PathBuf};
use std::time::SystemTime;

use super::key::Key;

const EXTENSION: &str = "leader";
const MOST_ENTRIES: usize = 1000;
const MOST_BYTES: u64 = 256 << 20;

/// Why the cache is of no use.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this user has no cache folder\nSet LEADER_CACHE to a folder for compiled models.")]
    Nowhere,
    #[error("cannot use the cache in {}: {cause}\nSet LEADER_CACHE to another folder.", folder.display())]
    Unusable { folder: PathBuf, cause: io::Error },
}

/// A folder that is this user's own. On Unix no other user may write to it, but the folders above it
/// are taken on trust, as its permissions are elsewhere.
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// The cache in `LEADER_CACHE`, or else in the user's cache folder. A cache is disposable, so a
    /// setting that cannot be followed is worth a warning, and does not stop the check.
    pub fn open(warn: impl FnOnce(Error)) -> Result<Cache, Error> {
        let own = || Cache::within(&dirs::cache_dir().ok_or(Error::Nowhere)?.join("leader"));
        let Some(chosen) = env::var_os("LEADER_CACHE").filter(|folder| !folder.is_empty()) else {
            return own();
        };
        Cache::within(Path::new(&chosen)).or_else(|unusable| {
            warn(unusable);
            own()
        })
    }

    fn within(root: &Path) -> Result<Cache, Error> {
        let folder = root.join("compiled");
        match path::absolute(&folder).and_then(make_private) {
            Ok(folder) => Ok(Cache { folder }),
            Err(cause) => Err(Error::Unusable { folder, cause }),
        }
    }

    /// Where an entry is, if it exists.
    pub fn path(&self, key: Key) -> PathBuf {
        self.folder.join(hex::encode(key.0)).with_extension(EXTENSION)
    }

    /// An entry's contents, if it is whole.
    pub fn get(&self, key: Key) -> Option<Vec<u8>> {
        let mut file = File::open(self.path(key)).ok()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        let (contents, &hash) = bytes.split_last_chunk()?;
        if key.and(contents) != Key(hash) {
            return None;
        }
        // A cache that has become read-only still serves, and then nothing is ever removed.
        let _ = file.set_modified(SystemTime::now());
        bytes.truncate(contents.len());
        Some(bytes)
    }

    /// Adds an entry, after making room for it.
    pub fn put(&self, key: Key, contents: &[u8]) -> Result<(), Error> {
        let write = || {
            self.trim()?;
            let mut file =
                tempfile::Builder::new().suffix(&format!(".{EXTENSION}")).tempfile_in(&self.folder)?;
            file.write_all(contents)?;
            file.write_all(&key.and(contents).0)?;
            match file.persist(self.path(key)) {
                // Windows does not replace a library that is loaded. Another run has then made this entry.
                Err(refused) if self.get(key).is_none() => Err(refused.error),
                _ => Ok(()),
            }
        };
        write().map_err(|cause| Error::Unusable { folder: self.folder.clone(), cause })
    }

    /// Removes the entries that were used longest ago. Other runs may be removing them too.
    fn trim(&self) -> io::Result<()> {
        let mut entries: Vec<_> =
            fs::read_dir(&self.folder)?.filter_map(|file| entry(&file.ok()?.path())).collect();
        entries.sort_unstable();
        let mut total = 0;
        for (newer, (_, bytes, path)) in entries.into_iter().enumerate() {
            total += bytes;
            if newer >= MOST_ENTRIES || total > MOST_BYTES {
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

/// The last use, size and path of a file, if it is ours.
fn entry(path: &Path) -> Option<(Reverse<SystemTime>, u64, PathBuf)> {
    let file = fs::metadata(path).ok().filter(|_| path.extension() == Some(EXTENSION.as_ref()))?;
    Some((Reverse(file.modified().ok()?), file.len(), path.to_owned()))
}

/// Entries are run as code, so whoever can write them can act as this user.
#[cfg(unix)]
fn make_private(folder: PathBuf) -> io::Result<PathBuf> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};

    DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
    let found = fs::metadata(&folder)?;
    if found.uid() != rustix::process::geteuid().as_raw() || found.mode() & 0o022 != 0 {
        return Err(io::Error::other("other users can write to it"));
    }
    Ok(folder)
}

#[cfg(not(unix))]
fn make_private(folder: PathBuf) -> io::Result<PathBuf> {
    DirBuilder::new().recursive(true).create(&folder).map(|()| folder)
}
