//! A kernel whose traced form is built only if the symbolic engine asks for it.

use std::sync::{Mutex, OnceLock, PoisonError};

use leader_interface::kernel::{Job, Kernel, Outcome, Tasks};

use crate::native::library::Library;
use crate::problem::Problem;

type Build = dyn Fn() -> Result<Library, Problem> + Sync;

pub struct Kernels {
    ordinary: Library,
    traced: OnceLock<Option<Library>>,
    build_traced: Box<Build>,
    problem: Mutex<Option<Problem>>,
}

impl Kernels {
    pub fn new(ordinary: Library, build_traced: Box<Build>) -> Kernels {
        Kernels { ordinary, traced: OnceLock::new(), build_traced, problem: Mutex::new(None) }
    }

    /// Why the traced form could not be built, if that was tried.
    pub fn take_problem(&self) -> Option<Problem> {
        self.problem.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

impl Kernel for Kernels {
    fn run(&self, job: Job<'_>) -> Outcome {
        match self.traced.get() {
            Some(Some(traced)) if job.tasks.has(Tasks::TRACE) => traced.run(job),
            _ => self.ordinary.run(job),
        }
    }

    fn can_trace(&self) -> bool {
        true
    }

    fn prepare_tracing(&self) -> bool {
        let keep = |problem| *self.problem.lock().unwrap_or_else(PoisonError::into_inner) = Some(problem);
        self.traced.get_or_init(|| (self.build_traced)().map_err(keep).ok()).is_some()
    }
}
