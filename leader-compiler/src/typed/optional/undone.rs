//! What code may have undefined.

use std::collections::HashSet;
use std::rc::Rc;

use super::facts::Path;

/// An entry in the log of a body. A call shares its routine's log, so it costs the same however
/// much the routine and those below it undefine.
pub enum Undone {
    Leaf(Path),
    Call(Rc<Vec<Undone>>),
}

/// The leaves in a log and in those of its calls. A log that several calls share is read once.
pub fn leaves<'a>(log: &'a [Undone], work: &mut usize) -> Vec<&'a Path> {
    let (mut found, mut pending, mut seen) = (Vec::new(), vec![log], HashSet::new());
    while let Some(log) = pending.pop() {
        *work += log.len();
        for entry in log {
            match entry {
                Undone::Leaf(path) => found.push(path),
                Undone::Call(inner) if seen.insert(Rc::as_ptr(inner)) => pending.push(inner),
                Undone::Call(_) => {}
            }
        }
    }
    found
}
