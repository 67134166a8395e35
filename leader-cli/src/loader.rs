//! From a model's source to native code in this process.
//!
//! The cache has two kinds of entry. A library's key is its Rust source, so a new comment in the
//! model costs no build. A recipe's key is the text of the model's files, and it holds the library's
//! key and the description, so an unchanged model is not even parsed.

use std::sync::Arc;
use std::{panic, thread};

use leader_compiler::codegen::{Generated, partition};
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
use crate::traced::Kernels;

/// The most runs of rustc at one time. Each takes memory, and builds its own copy of small routines.
const MOST_PARTS: usize = 8;
/// The stack that the compiler needs for the deepest model, with room to spare.
const COMPILER_STACK: usize = 16 << 20;

/// A model that is ready to run.
pub struct Native {
    pub kernels: Kernels,
    description: Arc<Description>,
}

/// The two forms of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Ordinary,
    Traced,
}

/// All that a build starts from.
#[derive(Clone)]
struct Request {
    source: Source,
    constants: Vec<Override>,
    stop: Stop,
    status: Status,
}

impl Native {
    /// Finds a model in the cache, or compiles it.
    pub fn load(
        source: &Source,
        constants: &[Override],
        stop: &Stop,
        status: &Status,
    ) -> Result<Native, Problem> {
        let request = Request {
            source: source.clone(),
            constants: constants.to_vec(),
            stop: stop.clone(),
            status: status.clone(),
        };
        let (library, json) = request.load(Form::Ordinary)?;
        let kernels = Kernels::new(library, Box::new(move || Ok(request.load(Form::Traced)?.0)));
        Ok(Native { kernels, description: Arc::new(crate::model::describe(&json)) })
    }

    /// The model as the checker takes it.
    pub fn model(&self) -> Compiled<'_> {
        Compiled::new(&self.kernels, Arc::clone(&self.description))
    }
}

impl Request {
    /// A kernel, and the JSON of its description if it is the ordinary one.
    fn load(&self, form: Form) -> Result<(Library, String), Problem> {
        let machine = Key::of_machine().map_err(Problem::NoIdentity)?;
        let inputs = self.source.files().iter().fold(machine, |key, file| key.and(file.identity()));
        let inputs = inputs.and(format!("{:?}", (&self.constants, form)));
        // What is wrong with the model matters more than what is wrong with the cache.
        let cache = Cache::open(|unusable| self.status.warn(&unusable));
        if let Some(loaded) = cache.as_ref().ok().and_then(|cache| recall(cache, inputs)) {
            return Ok(loaded);
        }

        self.status.compiling();
        let (crates, json) = self.generate(form)?;
        let sources = crates.stages.iter().flatten().map(|it| &it.source);
        let (cache, key) = (cache?, sources.fold(machine.and(&crates.root), Key::and));
        let library = match open(&cache, key) {
            Some(library) => library,
            None => {
                cache.put(key, &rustc::build(&crates, &self.stop)?)?;
                // SAFETY: the entry has just been made from `Crates`, in a folder that is trusted.
                unsafe { Library::load(&cache.path(key)) }?
            }
        };
        cache.put(inputs, &[&key.0, json.as_bytes()].concat())?;
        Ok((library, json))
    }

    /// A kernel's crates, and any description. The compiler cannot be stopped, so it runs on a thread
    /// that the program need not wait for.
    fn generate(&self, form: Form) -> Result<(Crates, String), Problem> {
        let (source, constants) = (self.source.clone(), self.constants.clone());
        let work = move || {
            let Generated { kernel, description } = match form {
                Form::Ordinary => crate::model::generate(&source, &constants)?,
                Form::Traced => crate::model::generate_traced(&source, &constants)?,
            };
            let cores = thread::available_parallelism().map_or(1, usize::from);
            // The traced kernel runs only on what is new, so optimising it would never repay the time.
            let is_unoptimised = form == Form::Traced;
            Ok((
                Crates { is_unoptimised, ..Crates::new(&partition(kernel, cores.min(MOST_PARTS))) },
                description,
            ))
        };
        let compiler =
            thread::Builder::new().stack_size(COMPILER_STACK).spawn(work).map_err(rustc::Error::NoThread)?;
        self.stop.wait(|| compiler.is_finished().then_some(())).map_err(rustc::Error::Stopped)?;
        compiler.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    }
}

fn recall(cache: &Cache, inputs: Key) -> Option<(Library, String)> {
    let recipe = cache.get(inputs)?;
    let (&key, json) = recipe.split_first_chunk()?;
    Some((open(cache, Key(key))?, str::from_utf8(json).ok()?.to_owned()))
}

fn open(cache: &Cache, library: Key) -> Option<Library> {
    cache.get(library)?;
    // SAFETY: the entry is whole and its key covers the processor. Its hash shows damage, not forgery:
    // whoever can write the cache, or replace a folder above it, is trusted as this user is.
    unsafe { Library::load(&cache.path(library)) }.ok()
}
