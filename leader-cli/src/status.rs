//! The progress line, which only a terminal shows.

use std::fmt::Display;
use std::time::Duration;

use bytesize::ByteSize;
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use leader_core::{Engine, Progress};

use crate::output;

/// One line on standard error.
#[derive(Clone)]
pub struct Status(ProgressBar);

impl Status {
    pub fn new() -> Status {
        let style = ProgressStyle::with_template("{elapsed:>4} {wide_msg}").expect("the template is valid");
        Status(ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear))
    }

    pub fn warn(&self, warning: &dyn Display) {
        self.0.suspend(|| output::remark(format_args!("warning: {warning}")));
    }

    pub fn clear(&self) {
        self.0.finish_and_clear();
    }

    pub fn waiting(&self) {
        self.0.set_message("waiting for the other processes");
    }

    pub fn compiling(&self) {
        self.0.set_message("compiling the model");
    }

    pub fn searching(&self, progress: &Progress) {
        if progress.engine == Engine::Symbolic {
            let (states, memory) = (HumanCount(progress.states), ByteSize(progress.bytes));
            return self.0.set_message(format!("symbolic engine: at least {states} states, {memory}"));
        }
        let [states, queued] = [progress.states, progress.queued].map(HumanCount);
        let rate = per_second(progress.states, progress.elapsed);
        let (depth, memory) = (progress.depth, ByteSize(progress.bytes));
        self.0.set_message(format!("{states} states ({rate}/s), {queued} queued, depth {depth}, {memory}"));
    }

    pub fn simulating(&self, progress: &Progress) {
        let (steps, rate) = (HumanCount(progress.states), per_second(progress.states, progress.elapsed));
        self.0.set_message(format!("{steps} random steps ({rate}/s)"));
    }
}

fn per_second(count: u64, elapsed: Duration) -> HumanCount {
    HumanCount((count as f64 / elapsed.as_secs_f64()) as u64)
}
