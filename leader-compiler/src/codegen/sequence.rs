//! Long runs of statements, arms or operands. The time that rustc takes grows much faster than a
//! function's size, so past a point the rest of a run goes into closures that are never inlined.

use proc_macro2::TokenStream;
use quote::quote;

use super::emitter::{Emitter, Label};

/// The size, as the emitter counts it, of the part that stays inline and of each closure.
pub const CHUNK: usize = 800;

/// The ways out of a run, besides its end and a failure.
#[derive(Clone, Copy)]
pub struct Exits<'a> {
    /// The block that an item may leave.
    pub stop: Option<&'a Label>,
    /// Whether an item may hold a `return`.
    pub returns: bool,
}

impl Emitter<'_> {
    /// Emits each item in a scope of its own. `write` is given the label that stands for `stop`.
    pub fn sequence<T>(&mut self, items: &[T], exits: Exits, write: impl Fn(&mut Self, &T, Option<&Label>)) {
        let mut items = items.iter().peekable();
        let mut fill = |this: &mut Self, stop: Option<&Label>, most: usize| {
            let start = this.size;
            while let Some(item) = items.next_if(|_| this.size - start < most && !this.unreachable) {
                this.scoped(|this| write(this, item, stop));
            }
            items.peek().is_some() && !this.unreachable
        };
        let mut more = fill(self, exits.stop, if self.escape.is_none() { CHUNK } else { usize::MAX });
        while more {
            more = self.outlined(exits, |this, stop| fill(this, Some(stop), CHUNK));
        }
    }

    /// Emits code as a closure, whose status says which way it left.
    fn outlined<T>(&mut self, exits: Exits, write: impl FnOnce(&mut Self, &Label) -> T) -> T {
        let (stop, exit, size) = (self.label(), self.label(), self.size);
        let outer = (std::mem::replace(&mut self.exit, exit.clone()), self.catch.take());
        let (code, result) = self.capture(|this| write(this, &stop));
        (self.exit, self.catch) = outer;
        self.size = size;
        let stopped = exits.stop.map(|stop| quote!(STOPPED => break #stop,));
        let outer_exit = &self.exit;
        let returned = exits.returns.then(|| quote!(RETURNED => break #outer_exit,));
        let (failed, ()) = self.capture(|this| this.leave(quote!(status)));
        self.emit(quote! {
            match outlined(|| { #exit: { #stop: { #code return rt::DONE; } return STOPPED; } RETURNED }) {
                rt::DONE => {}
                #stopped
                #returned
                status => { #failed }
            }
        });
        result
    }
}

/// The items that outlined code needs.
pub fn support() -> TokenStream {
    quote! {
        const STOPPED: rt::Status = rt::Status::MAX;
        const RETURNED: rt::Status = rt::Status::MAX - 1;

        #[inline(never)]
        fn outlined(code: impl FnOnce() -> rt::Status) -> rt::Status {
            code()
        }
    }
}
