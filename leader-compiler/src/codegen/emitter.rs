//! The function that is being written: its blocks, its names and its ways to fail.

use std::collections::HashMap;

use proc_macro2::{Ident, Punct, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

use super::describe::Site;
use super::expression::Operand;
use super::integer::{Condition, Int, Width};
use super::location::{Location, Memory};
use super::unit::{Plan, Unit};
use crate::ir::{LocalId, TypeId};

/// A function that does at most this much work leaves its short loops uncounted.
const LIGHT_WORK: u64 = 4096;

/// Writes one function. Generated code calls its context `cx`, and the state `s`.
pub struct Emitter<'a> {
    pub plan: &'a Plan<'a>,
    pub unit: &'a mut Unit,
    /// What each local name stands for.
    pub bindings: HashMap<LocalId, Operand>,
    /// Where a function's result goes.
    pub result: Option<Location>,
    /// The block that `return` leaves.
    pub exit: Label,
    /// The block that a failure leaves, where it is no fault.
    pub escape: Option<Label>,
    /// The block that a fault leaves with its status, in a loop whose order is watched.
    pub catch: Option<Label>,
    /// How many times it has emitted a way to leave with a status, or to give up an attempt.
    pub exits: usize,
    /// Whether no path leads to the current point.
    pub unreachable: bool,
    /// The unchanging words that every path to the current point has found defined.
    pub defined: Vec<Ident>,
    /// Whether a job may ask for the instances of this code that are refused.
    pub notes_refusals: bool,
    /// Whether every loop uses fuel.
    pub heavy: bool,
    /// The words of local memory.
    pub frame_words: usize,
    /// How many pieces of code it has emitted, but for those in closures.
    pub size: usize,
    /// In traced code, each mutable variable's place in the order of declaration, and its memory.
    pub mutables: HashMap<String, (usize, Option<Memory>)>,
    names: usize,
    code: TokenStream,
}

/// The label of a block or a loop.
#[derive(Clone)]
pub struct Label(Ident);

impl ToTokens for Label {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        Punct::new('\'', Spacing::Joint).to_tokens(tokens);
        self.0.to_tokens(tokens);
    }
}

impl<'a> Emitter<'a> {
    /// Starts a function that does so much work, as [`crate::ir::Effects`] counts it.
    pub fn new(plan: &'a Plan<'a>, unit: &'a mut Unit, work: u64) -> Self {
        Emitter {
            plan,
            unit,
            bindings: HashMap::new(),
            result: None,
            exit: Label(format_ident!("exit")),
            escape: None,
            catch: None,
            exits: 0,
            unreachable: false,
            defined: Vec::new(),
            notes_refusals: false,
            heavy: work > LIGHT_WORK,
            frame_words: 0,
            size: 0,
            mutables: HashMap::new(),
            names: 0,
            code: TokenStream::new(),
        }
    }

    /// The code of a function that may be on the stack `activations` times.
    pub fn into_body(self, activations: usize) -> (&'a mut Unit, TokenStream) {
        // Unoptimised code keeps every temporary, and a second copy of each array.
        let frame = 256 + 64 * (self.names + self.size) + 16 * self.frame_words;
        self.unit.stack_bytes = self.unit.stack_bytes.saturating_add(frame.saturating_mul(activations));
        (self.unit, self.code)
    }

    /// Adds the function to the unit.
    pub fn finish(self, signature: TokenStream, activations: usize) {
        let (unit, body) = self.into_body(activations);
        unit.functions.push(quote!(#signature { #body }));
    }

    pub fn emit(&mut self, code: TokenStream) {
        self.size += 1;
        self.code.extend(code);
    }

    /// Exchanges the code of the current block.
    pub fn replace_code(&mut self, code: TokenStream) -> TokenStream {
        std::mem::replace(&mut self.code, code)
    }

    /// The code that `write` emits, kept out of the current block. It is taken to be code that may
    /// not run to its end.
    pub fn capture<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (TokenStream, T) {
        let (unreachable, defined) = (self.unreachable, self.defined.len());
        let captured = self.nested(write);
        self.unreachable = unreachable;
        self.defined.truncate(defined);
        captured
    }

    fn nested<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (TokenStream, T) {
        let outer = self.replace_code(TokenStream::new());
        self.unit.nesting += 1;
        let result = write(self);
        self.unit.nesting -= 1;
        (self.replace_code(outer), result)
    }

    /// Emits code in a block of its own, so that long sequences do not nest scopes.
    pub fn scoped(&mut self, write: impl FnOnce(&mut Self)) {
        let (code, ()) = self.nested(write);
        self.emit_scoped(code);
    }

    pub fn emit_scoped(&mut self, code: TokenStream) {
        let declares =
            code.clone().into_iter().any(|token| matches!(token, TokenTree::Ident(word) if word == "let"));
        self.emit(if declares { quote!({ #code }) } else { code });
    }

    /// Emits code in a block that it can leave.
    pub fn labelled(&mut self, write: impl FnOnce(&mut Self, &Label)) {
        let label = self.label();
        let (code, ()) = self.capture(|this| write(this, &label));
        self.emit(quote!(#label: { #code }));
    }

    pub fn when(&mut self, condition: Condition, write: impl FnOnce(&mut Self)) {
        match condition {
            Condition::Known(false) => {}
            Condition::Known(true) => self.scoped(write),
            Condition::Code(condition) => {
                let (code, ()) = self.capture(write);
                self.emit(quote!(if #condition { #code }));
            }
        }
    }

    pub fn either(
        &mut self,
        condition: Condition,
        first: impl FnOnce(&mut Self),
        second: impl FnOnce(&mut Self),
    ) {
        match condition {
            Condition::Known(true) => self.scoped(first),
            Condition::Known(false) => self.scoped(second),
            Condition::Code(condition) => {
                let (first, second) = (self.capture(first).0, self.capture(second).0);
                let second = (!second.is_empty()).then(|| quote!(else { #second }));
                self.emit(quote!(if #condition { #first } #second));
            }
        }
    }

    pub fn name(&mut self) -> Ident {
        self.names += 1;
        format_ident!("t{}", self.names)
    }

    pub fn label(&mut self) -> Label {
        Label(self.name())
    }

    /// Evaluates code now.
    pub fn bind(&mut self, code: impl ToTokens) -> Ident {
        let name = self.name();
        self.emit(quote!(let #name = #code;));
        name
    }

    pub fn bind_code(&mut self, code: TokenStream) -> TokenStream {
        self.bind(code).into_token_stream()
    }

    pub fn bind_mutable(&mut self, code: impl ToTokens) -> Ident {
        let name = self.name();
        self.emit(quote!(let mut #name = #code;));
        self.declare_mutable(&name, None);
        name
    }

    pub fn bind_integer(&mut self, local: LocalId, value: &Int) {
        self.bindings.insert(local, Operand::Defined(value.clone(), self.plan.model.locals[local].ty));
    }

    /// Emits code in which a failure is no fault, but skips the rest of it.
    pub fn attempt(&mut self, write: impl FnOnce(&mut Self)) {
        self.labelled(|this, label| {
            let outer = this.escape.replace(label.clone());
            write(this);
            this.escape = outer;
        });
    }

    /// Ends the function with a status, or else the current attempt.
    pub fn leave(&mut self, status: TokenStream) {
        let code = match (&self.escape, &self.catch) {
            (Some(label), _) => quote!(break #label;),
            (None, Some(label)) => quote!(break #label #status;),
            (None, None) => quote!(return #status;),
        };
        self.exits += 1;
        self.jump(code);
    }

    /// Leaves the current attempt.
    pub fn give_up(&mut self) {
        self.leave(TokenStream::new());
    }

    /// Emits a `break` or a `return`.
    pub fn jump(&mut self, code: TokenStream) {
        self.emit(code);
        self.unreachable = true;
    }

    /// Evaluates a status, and leaves with it unless it is `DONE`.
    pub fn propagate(&mut self, status: TokenStream) {
        let (leave, ()) = self.capture(|this| this.leave(quote!(status)));
        self.emit(quote!(match #status { rt::DONE => {} status => { #leave } }));
    }

    pub fn fail(&mut self, site: impl FnOnce(&Plan) -> Site) {
        let number = if self.escape.is_none() { self.unit.sites.insert_full(site(self.plan)).0 } else { 0 };
        self.leave(Unit::status(number).into_token_stream());
    }

    pub fn fail_if(&mut self, condition: Condition, site: impl FnOnce(&Plan) -> Site) {
        self.when(condition, |this| this.fail(site));
    }

    /// Fails in a way that shows the offending value.
    pub fn fail_showing(&mut self, value: &Int, ty: TypeId, site: impl FnOnce(&Plan) -> Site) {
        if self.escape.is_none() {
            let value = value.at(Width::I128);
            self.emit(quote!(cx.value = #value;));
        }
        self.fail(|plan| Site { value_type: Some(ty), ..site(plan) });
    }
}
