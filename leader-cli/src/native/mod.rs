//! From a model's source to native code in this process.
//!
//! The cache has two kinds of entry. A library's key is its Rust source, so a new comment in the
//! model costs no build. A recipe's key is the text of the model's files, and it holds the library's key and
//! the description, so an unchanged model is not even parsed.

pub mod cache;
mod key;
mod library;
pub mod rustc;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use leader_compiler::{Override, Source};
use leader_core::Compiled;
use leader_core::description::Description;
use leader_interface::abi::library_source;

use self::cache::Cache;
use self::key::Key;
use self::library::Library;
use crate::problem::Problem;
use crate::status::Status;

/// A model that is ready to run.
pub struct Native {
    library: Library,
    description: Arc<Description>,
}

impl Native {
    /// Finds a model in the cache, or compiles it. Setting `stop` ends a build.
    pub fn load(
        source: &Source,
        constants: &[Override],
        stop: &AtomicBool,
        status: &Status,
    ) -> Result<Native, Problem> {
        let machine = Key::of_machine().map_err(Problem::NoIdentity)?;
        let inputs = source.files().iter().fold(machine, |key, file| key.and(file.identity()));
        let inputs = inputs.and(format!("{constants:?}"));
        // What is wrong with the model matters more than what is wrong with the cache.
        let cache = Cache::open(|unusable| status.warn(&unusable));
        if let Some(native) = cache.as_ref().ok().and_then(|cache| Native::recall(cache, inputs)) {
            return Ok(native);
        }

        status.compiling();
        let generated = crate::model::generate(source, constants)?;
        let rust = library_source(&generated.kernel.to_string());
        let (cache, key) = (cache?, machine.and(&rust));
        let library = match open(&cache, key) {
            Some(library) => library,
            None => {
                cache.put(key, &rustc::build(&rust, stop)?)?;
                // SAFETY: the entry has just been made from a `library_source`.
                unsafe { Library::load(&cache.path(key)) }?
            }
        };
        cache.put(inputs, &[&key.0, generated.description.as_bytes()].concat())?;
        Ok(Native { library, description: Arc::new(crate::model::describe(&generated)) })
    }

    fn recall(cache: &Cache, inputs: Key) -> Option<Native> {
        let recipe = cache.get(inputs)?;
        let (&key, json) = recipe.split_first_chunk()?;
        let description = Description::from_json(str::from_utf8(json).ok()?).ok()?;
        Some(Native { library: open(cache, Key(key))?, description: Arc::new(description) })
    }

    /// The model as the checker takes it.
    pub fn model(&self) -> Compiled<'_> {
        Compiled::new(&self.library, Arc::clone(&self.description))
    }
}

fn open(cache: &Cache, library: Key) -> Option<Library> {
    cache.get(library)?;
    // SAFETY: the entry is whole, only this user can write it, and its key covers the processor.
    unsafe { Library::load(&cache.path(library)) }.ok()
}
