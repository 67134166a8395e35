use std::panic::{self, AssertUnwindSafe};

use super::Table;
use crate::kernel::{Fault, Job, Kernel, Origin, Outcome, Sink, Tasks};

const FAULT: Fault =
    Fault { in_predicate: true, origin: Origin::new(1, 2, 3), site: 4, value: i128::MIN + 5 };

/// Uses every part of a job.
struct Echo;

impl Kernel for Echo {
    fn run(&self, job: Job<'_>) -> Outcome {
        job.successors.copy_from_slice(job.states);
        job.origins[0] = FAULT.origin;
        (job.scratch[0], job.firings[0], job.truths[0]) = (6, 7, job.watched);
        job.sink.note(FAULT.origin, 8, &[9]);
        job.sink.successors(job.successors, job.origins);
        Outcome { enabled: 10, moved: 11, fault: job.tasks.has(Tasks::INSPECT).then_some(FAULT) }
    }
}

#[derive(Default)]
struct Listener {
    heard: Vec<String>,
    panics: bool,
}

impl Sink for Listener {
    fn successors(&mut self, states: &mut [u64], origins: &[Origin]) {
        self.heard.push(format!("{states:?} from {origins:?}"));
    }

    fn note(&mut self, origin: Origin, note: u32, value: &[u64]) {
        assert!(!self.panics, "a faulty sink");
        self.heard.push(format!("{note} = {value:?} from {origin:?}"));
    }
}

fn run(kernel: &dyn Kernel, tasks: Tasks, sink: &mut Listener) -> (Outcome, [[u64; 1]; 3]) {
    let mut buffers = [[0]; 3];
    let [scratch, firings, truths] = &mut buffers;
    let (successors, origins) = (&mut [0; 2], &mut [Origin(0)]);
    let stop = &Default::default();
    let job = Job {
        tasks,
        watched: 12,
        stop,
        skipped: &[],
        asleep: &[],
        states: &[13, 14],
        scratch,
        successors,
        origins,
        firings,
        truths,
        sink,
    };
    (kernel.run(job), buffers)
}

#[test]
fn a_kernel_behaves_the_same_behind_the_boundary() {
    let table = Table::of(&Echo);
    for tasks in [Tasks::FIRE, Tasks::INSPECT] {
        let (mut direct, mut across) = (Listener::default(), Listener::default());
        assert_eq!(run(&table, tasks, &mut across), run(&Echo, tasks, &mut direct));
        assert_eq!(across.heard, direct.heard);
    }
}

#[test]
fn a_panic_in_the_sink_resumes_on_this_side() {
    let mut sink = Listener { panics: true, ..Listener::default() };
    let result = panic::catch_unwind(AssertUnwindSafe(|| run(&Table::of(&Echo), Tasks::FIRE, &mut sink)));
    assert_eq!(result.unwrap_err().downcast_ref(), Some(&"a faulty sink"));
    assert!(sink.heard.is_empty());
}
