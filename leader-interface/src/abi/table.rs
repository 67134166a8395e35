//! The boundary between the program and a compiled model.
//!
//! The two may come from different versions of rustc, so only `repr(C)` data and `extern "C"`
//! functions cross it. This file is compiled into both: [`Table::of`] is the model's side, and
//! the [`Kernel`] implementation of [`Table`] is the program's.
//!
//! Nothing unwinds across it. A model is built to abort on a panic, and a panic in the program's
//! sink is held until the model has returned.

use std::any::Any;
use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::AtomicBool;

use crate::kernel::{Fault, Job, Kernel, Lanes, Origin, Outcome, Scalarsets, Sink, Tasks};

/// The name under which a model exports its [`Table`]. Its number is this interface's version.
pub const SYMBOL: &str = "LEADER_KERNEL_V3";

/// A model's entry point.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Table {
    model: *const c_void,
    run: unsafe extern "C" fn(*const c_void, RawJob) -> RawOutcome,
}

// SAFETY: `model` is a shared reference to a `Kernel`, and every `Kernel` is `Sync`.
unsafe impl Sync for Table {}
// SAFETY: as for `Sync`.
unsafe impl Send for Table {}

impl Table {
    /// The entry point of `kernel`.
    pub const fn of<K: Kernel>(kernel: &'static K) -> Table {
        Table { model: (kernel as *const K).cast(), run: run::<K> }
    }
}

impl Kernel for Table {
    fn run(&self, job: Job<'_>) -> Outcome {
        let mut guard = Guard { sink: job.sink, panic: None };
        let job = RawJob {
            tasks: job.tasks,
            watched: job.watched,
            stop: job.stop,
            skipped: Slice::shared(job.skipped),
            asleep: Slice::shared(job.asleep),
            states: Slice::shared(job.states),
            scratch: Slice::exclusive(job.scratch),
            successors: Slice::exclusive(job.successors),
            origins: Slice::exclusive(job.origins),
            firings: Slice::exclusive(job.firings),
            truths: Slice::exclusive(job.truths),
            sink: RawSink { guard: (&raw mut guard).cast(), successors, note },
        };
        // SAFETY: `Table::of` paired the function with `model`, and what `job` points to is
        // borrowed until the call returns.
        let raw = unsafe { (self.run)(self.model, job) };
        if let Some(payload) = guard.panic {
            panic::resume_unwind(payload);
        }
        let RawOutcome { enabled, moved, faulted, in_predicate, site, origin, value } = raw;
        let fault = Fault { in_predicate, origin, site, value: i128::from_le_bytes(value) };
        Outcome { enabled, moved, fault: faulted.then_some(fault) }
    }
}

/// A borrowed slice, without its lifetime.
#[repr(C)]
struct Slice<T> {
    start: *mut T,
    length: usize,
}

impl<T> Slice<T> {
    fn shared(items: &[T]) -> Self {
        Slice { start: items.as_ptr().cast_mut(), length: items.len() }
    }

    fn exclusive(items: &mut [T]) -> Self {
        Slice { start: items.as_mut_ptr(), length: items.len() }
    }

    /// # Safety
    /// The borrow that this was made from must last for `'a`.
    unsafe fn read<'a>(self) -> &'a [T] {
        // SAFETY: the parts are those of a slice that is still borrowed.
        unsafe { std::slice::from_raw_parts(self.start, self.length) }
    }

    /// # Safety
    /// As for [`Slice::read`], and that borrow must be exclusive.
    unsafe fn write<'a>(self) -> &'a mut [T] {
        // SAFETY: the parts are those of a slice that is still borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.length) }
    }
}

#[repr(C)]
struct RawJob {
    tasks: Tasks,
    watched: Scalarsets,
    stop: *const AtomicBool,
    skipped: Slice<bool>,
    asleep: Slice<Lanes>,
    states: Slice<u64>,
    scratch: Slice<u64>,
    successors: Slice<u64>,
    origins: Slice<Origin>,
    firings: Slice<u64>,
    truths: Slice<Lanes>,
    sink: RawSink,
}

#[derive(Default)]
#[repr(C)]
struct RawOutcome {
    enabled: Lanes,
    moved: Lanes,
    faulted: bool,
    in_predicate: bool,
    site: u32,
    origin: Origin,
    value: [u8; 16],
}

/// # Safety
/// `kernel` must point to a `K`, and `job` must come from [`Table::run`], which is still running.
unsafe extern "C" fn run<K: Kernel>(kernel: *const c_void, mut job: RawJob) -> RawOutcome {
    // SAFETY: `Table::run` made each slice and pointer from a borrow of the kind that is taken back here.
    let Outcome { enabled, moved, fault } = unsafe {
        (*kernel.cast::<K>()).run(Job {
            tasks: job.tasks,
            watched: job.watched,
            stop: &*job.stop,
            skipped: job.skipped.read(),
            asleep: job.asleep.read(),
            states: job.states.read(),
            scratch: job.scratch.write(),
            successors: job.successors.write(),
            origins: job.origins.write(),
            firings: job.firings.write(),
            truths: job.truths.write(),
            sink: &mut job.sink,
        })
    };
    let sound = RawOutcome { enabled, moved, ..RawOutcome::default() };
    match fault {
        None => sound,
        Some(Fault { in_predicate, origin, site, value }) => {
            RawOutcome { faulted: true, in_predicate, origin, site, value: value.to_le_bytes(), ..sound }
        }
    }
}

/// The program's sink as a model sees it.
#[repr(C)]
struct RawSink {
    guard: *mut c_void,
    successors: unsafe extern "C" fn(*mut c_void, Slice<u64>, Slice<Origin>),
    note: unsafe extern "C" fn(*mut c_void, Origin, u32, Slice<u64>),
}

impl Sink for RawSink {
    fn successors(&mut self, states: &mut [u64], origins: &[Origin]) {
        // SAFETY: a `RawSink` exists only during the `Table::run` that owns its guard.
        unsafe { (self.successors)(self.guard, Slice::exclusive(states), Slice::shared(origins)) }
    }

    fn note(&mut self, origin: Origin, note: u32, value: &[u64]) {
        // SAFETY: as in `successors`.
        unsafe { (self.note)(self.guard, origin, note, Slice::shared(value)) }
    }
}

/// Holds a sink's panic, after which the sink hears nothing more.
struct Guard<'a> {
    sink: &'a mut dyn Sink,
    panic: Option<Box<dyn Any + Send>>,
}

impl Guard<'_> {
    fn call(&mut self, deliver: impl FnOnce(&mut dyn Sink)) {
        if self.panic.is_none() {
            self.panic = panic::catch_unwind(AssertUnwindSafe(|| deliver(self.sink))).err();
        }
    }
}

/// # Safety
/// Only [`RawSink`] may call it.
unsafe extern "C" fn successors(guard: *mut c_void, states: Slice<u64>, origins: Slice<Origin>) {
    // SAFETY: the caller has the only use of its guard, and borrows both slices for this call.
    unsafe { (*guard.cast::<Guard>()).call(|sink| sink.successors(states.write(), origins.read())) }
}

/// # Safety
/// Only [`RawSink`] may call it.
unsafe extern "C" fn note(guard: *mut c_void, origin: Origin, note: u32, value: Slice<u64>) {
    // SAFETY: as in `successors`.
    unsafe { (*guard.cast::<Guard>()).call(|sink| sink.note(origin, note, value.read())) }
}
