//! From a model's source to native code in this process.
//!
//! The cache has two kinds of entry. A library's key is its Rust source, so a new comment in the
//! model costs no build. A recipe's key is the text of the model's files, and it holds the library's
//! key and the description, so an unchanged model is not even parsed.

use std::sync::Arc;
use std::{panic, thread};

use leader_compiler::codegen::partition;
use leader_compiler::{Override, Source};
use leader_core::Compiled;
use leader_core::description::Description;

use crate::native::cache::Cache;
use crate::native::crates::Crates;
use crate::native::key::Key;
use crate::native::library::Library;
use crate::native::rustc;
use crate::native::stop::Stop;
use crate::problem::Problem;
use crate::status::Status;

/// The most runs of rustc at one time. Each takes memory, and builds its own copy of small routines.
const MOST_PARTS: usize = 8;
/// The stack that the compiler needs for the deepest model, with room to spare.
const COMPILER_STACK: usize = 16 << 20;

/// A model that is ready to run.
pub struct Native {
    library: Library,
    description: Arc<Description>,
}

impl Native {
    /// Finds a model in the cache, or compiles it.
    pub fn load(
        source: &Source,
        constants: &[Override],
        stop: &Stop,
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
        let (crates, json) = generate(source, constants, stop)?;
        let sources = crates.stages.iter().flatten().map(|it| &it.source);
        let (cache, key) = (cache?, sources.fold(machine.and(&crates.root), Key::and));
        let library = match open(&cache, key) {
            Some(library) => library,
            None => {
                cache.put(key, &rustc::build(&crates, stop)?)?;
                // SAFETY: the entry has just been made from `Crates`, in a folder that is trusted.
                unsafe { Library::load(&cache.path(key)) }?
            }
        };
        cache.put(inputs, &[&key.0, json.as_bytes()].concat())?;
        Ok(Native { library, description: Arc::new(crate::model::describe(&json)) })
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

/// A model's crates and its description. The compiler cannot be stopped, so it runs on a thread that
/// the program need not wait for.
fn generate(source: &Source, constants: &[Override], stop: &Stop) -> Result<(Crates, String), Problem> {
    let (source, constants) = (source.clone(), constants.to_vec());
    let work = move || {
        let generated = crate::model::generate(&source, &constants)?;
        let cores = thread::available_parallelism().map_or(1, usize::from);
        Ok((Crates::new(&partition(generated.kernel, cores.min(MOST_PARTS))), generated.description))
    };
    let compiler =
        thread::Builder::new().stack_size(COMPILER_STACK).spawn(work).map_err(rustc::Error::NoThread)?;
    stop.wait(|| compiler.is_finished().then_some(())).map_err(rustc::Error::Stopped)?;
    compiler.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
}

fn open(cache: &Cache, library: Key) -> Option<Library> {
    cache.get(library)?;
    // SAFETY: the entry is whole and its key covers the processor. Its hash shows damage, not forgery:
    // whoever can write the cache, or replace a folder above it, is trusted as this user is.
    unsafe { Library::load(&cache.path(library)) }.ok()
}
