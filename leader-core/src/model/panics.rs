//! Calls of users' code that may fail.

use std::any::Any;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What a panic said.
pub(crate) fn panic_text(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
    text.unwrap_or("a panic with no message").to_owned()
}

/// The texts of faults, which a fault refers to by number, and the inputs that caused panics.
///
/// The checker runs a failing step several times to make its trace. Code that is pure would only
/// panic again, and the panic hook would print each time, so it is not called again.
#[derive(Default)]
pub(super) struct Panics {
    any: AtomicBool,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    texts: Vec<String>,
    inputs: HashMap<(u32, Vec<u64>), usize>,
}

impl Panics {
    fn lock(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs the code at `site` on `input`, or gives the number of its panic's text.
    pub fn guard<T>(&self, site: u32, input: &[&[u64]], code: impl FnOnce() -> T) -> Result<T, usize> {
        let key = || (site, input.concat());
        if self.any.load(Relaxed)
            && let Some(&number) = self.lock().inputs.get(&key())
        {
            return Err(number);
        }
        catch_unwind(AssertUnwindSafe(code)).map_err(|payload| {
            let number = self.keep(panic_text(&*payload));
            self.lock().inputs.insert(key(), number);
            self.any.store(true, Relaxed);
            number
        })
    }

    /// Gives a text a number.
    pub fn keep(&self, text: String) -> usize {
        let texts = &mut self.lock().texts;
        texts.push(text);
        texts.len() - 1
    }

    pub fn text(&self, number: usize) -> Option<String> {
        self.lock().texts.get(number).cloned()
    }
}
