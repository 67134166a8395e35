//! Calls in a sieve, of functions that only test and return.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::LARGEST;
use crate::codegen::emitter::Emitter;
use crate::codegen::expression::Operand;
use crate::ir::{Call, Expr, ExprKind, Parameter, Statement, StatementKind, TypeId, Types};

/// The most calls that one sieve expands, and the most arms of an `if` in one.
const MOST_CALLS: usize = 32;

impl<'a> Emitter<'a> {
    /// The result of a function that begins with its `return`.
    pub(super) fn sifted_result(&mut self, call: &Call, ty: TypeId) -> Option<Operand> {
        let StatementKind::Return(Some(result)) = &self.expand(call)?.first()?.kind else { return None };
        let value = self.returned(result, ty);
        Some(Operand::Packed(self.converted(value, ty, result.span)))
    }

    /// Adds to `verdict` what a boolean function returns in the `live` lanes.
    pub(super) fn sift_call(&mut self, call: &Call, verdict: &Ident) {
        if let Some(statements) = self.expand(call) {
            self.sift_returns(statements, verdict);
        }
    }

    /// Follows statements for as long as they do nothing but decide what to return.
    fn sift_returns(&mut self, mut statements: &[Statement], verdict: &Ident) {
        while let [first, rest @ ..] = statements
            && self.size <= LARGEST
        {
            statements = rest;
            match &first.kind {
                StatementKind::Return(Some(result)) => {
                    let result = self.sift(result);
                    return self.emit(quote!(#verdict.extend(#result);));
                }
                StatementKind::If(arms, otherwise) if arms.len() <= MOST_CALLS => {
                    for (condition, body) in arms {
                        let test = self.sift(condition);
                        self.sift_branch(&test, body, verdict);
                    }
                    if !otherwise.is_empty() {
                        statements = otherwise;
                    }
                }
                StatementKind::For(quantifier, body) => {
                    let Some((condition, found)) = search(body) else { return };
                    let test = self.gather(|this, _| this.sift_quantified(true, quantifier, condition));
                    self.sift_branch(&test, found, verdict);
                }
                _ => return,
            }
        }
    }

    /// Follows `body` where a test holds, and leaves live the lanes where it does not.
    fn sift_branch(&mut self, test: &TokenStream, body: &[Statement], verdict: &Ident) {
        let (code, ()) = self.capture(|this| this.sift_returns(body, verdict));
        self.emit(quote!({ let live = #test.yes; #code } let live = #test.no;));
    }

    /// Binds a function's parameters and gives its statements, if it is simple enough.
    fn expand(&mut self, call: &Call) -> Option<&'a [Statement]> {
        let plan = self.plan;
        let routine = &plan.model.routines[call.routine];
        let needs_no_copy = |(parameter, argument): (&Parameter, &Expr)| {
            let ty = plan.model.locals[parameter.local].ty;
            plan.model.types.identical(ty, argument.ty)
                || plan.model.types.is_simple(ty) && plan.layout[argument.ty].is_narrow()
                || argument.ty == Types::INTEGER
        };
        if !routine.body.variables.is_empty()
            || plan.effects.of_routine(call.routine).recursive
            || self.sifting().calls >= MOST_CALLS
            || !routine.parameters.iter().zip(&call.arguments).all(needs_no_copy)
        {
            return None;
        }
        self.sifting().calls += 1;
        for (parameter, argument) in routine.parameters.iter().zip(self.arguments(call)) {
            self.bindings.insert(parameter.local, Operand::Packed(argument));
        }
        Some(&routine.body.statements)
    }
}

/// The condition and the arm of a loop's body that is `if condition then return constant; end`.
fn search(body: &[Statement]) -> Option<(&Expr, &[Statement])> {
    let [Statement { kind: StatementKind::If(arms, otherwise), .. }] = body else { return None };
    let ([(condition, found)], []) = (&arms[..], &otherwise[..]) else { return None };
    let StatementKind::Return(Some(result)) = &found.first()?.kind else { return None };
    matches!(result.kind, ExprKind::Constant(_)).then_some((condition, found))
}
