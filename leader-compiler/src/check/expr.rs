//! Expressions, other than operators, places and calls.

use super::Checker;
use super::data::Hint;
use super::scope::Symbol;
use crate::ast::{self, Name};
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::fold::{boolean, conditional, number, read, truth, value_of};
use crate::ir::{Expr, ExprKind, Form, Place, Root, TypeId, Types};
use crate::limits;
use crate::span::Span;

pub(super) fn is_undefined(expr: &ast::Expr) -> bool {
    matches!(expr.unbracketed().kind, ast::ExprKind::Undefined)
}

impl<'a> Checker<'a> {
    pub(super) fn expr(&mut self, expr: &'a ast::Expr) -> Outcome<Expr> {
        self.expr_for(expr, None)
    }

    /// Checks an expression that should have a type, but does not require that.
    pub(super) fn expr_for(&mut self, expr: &'a ast::Expr, hint: Hint) -> Outcome<Expr> {
        if self.sizes.depth > limits::EXPRESSION_HEIGHT {
            return self.too_high(expr.span);
        }
        let siblings = std::mem::take(&mut self.sizes.height);
        self.sizes.depth += 1;
        let checked = self.unlimited_expr(expr.unbracketed(), hint);
        self.sizes.depth -= 1;
        self.sizes.height = siblings.max(self.sizes.height);
        checked
    }

    fn unlimited_expr(&mut self, expr: &'a ast::Expr, hint: Hint) -> Outcome<Expr> {
        use ast::ExprKind::*;
        let span = expr.span;
        match &expr.kind {
            Integer(value) => Ok(number(*value, span)),
            Boolean(value) => Ok(truth(*value, span)),
            Undefined => {
                self.fail(span, "`undefined` can only be stored, passed, returned or compared with `=`")
            }
            Name(name) => self.named_value(name, hint),
            Bracketed(inner) => self.expr(inner),
            Select(base, selectors) => self.selection(base, selectors, span),
            Call(name, arguments) => self.function_call(name, arguments, hint, span),
            Prefix(prefix, operand) => self.prefix(*prefix, operand, span),
            Chain(chain) => self.chain(expr, chain, hint),
            Conditional(parts) => self.conditional(parts, hint, span),
            Quantified { all, quantifiers, body } => self.quantified(*all, quantifiers, body, span),
            IsUndefined(operand) => self.is_undefined(operand, span),
            IsMember(value, ty) => self.is_member(value, ty, span),
            MultisetCount(test) => self.multiset_count(test, span),
            Data(data) => self.data_expr(expr, data, hint),
            Modal { .. } => {
                self.fail(span, "`DIAM` and `BOX` belong in a `FORMULA`, joined only by `&` and `|`")
            }
            Invalid => Err(Reported),
        }
    }

    /// A value that is stored in, or compared with, something of a known type.
    pub(super) fn value_for(&mut self, expr: &'a ast::Expr, wanted: Outcome<TypeId>) -> Outcome<Expr> {
        if is_undefined(expr) {
            return Ok(Expr { kind: ExprKind::Undefined, ty: wanted?, span: expr.span });
        }
        self.defined_value_for(expr, wanted)
    }

    pub(super) fn defined_value_for(
        &mut self,
        expr: &'a ast::Expr,
        wanted: Outcome<TypeId>,
    ) -> Outcome<Expr> {
        let value = self.expr_for(expr, wanted.ok())?;
        self.require_compatible(value, wanted?)
    }

    pub(super) fn condition(&mut self, expr: &'a ast::Expr) -> Outcome<Expr> {
        self.defined_value_for(expr, Ok(Types::BOOLEAN))
    }

    pub(super) fn integer(&mut self, expr: &'a ast::Expr) -> Outcome<Expr> {
        self.defined_value_for(expr, Ok(Types::INTEGER))
    }

    pub(super) fn named_value(&mut self, name: &'a Name, hint: Hint) -> Outcome<Expr> {
        if self.is_option_word(name, "None") {
            return self.none(hint, name.span);
        }
        if let Some(member) = self.abstract_member(name, hint) {
            return Ok(member);
        }
        let (root, ty) = match self.resolve(name, "name")? {
            Symbol::Copy(number) => return Ok(self.copied(number, name.span)),
            Symbol::Variant(..) => return self.variant_literal(name, &[], name.span),
            Symbol::Type(ty) if hint.is_some_and(|hint| *self.model.types.form(hint) == Form::Set) => {
                return self.all_values(ty, name.span);
            }
            Symbol::Constant(ty, value) => {
                return Ok(Expr { kind: ExprKind::Constant(value), ty, span: name.span });
            }
            Symbol::Variable(variable) => (Root::Variable(variable), self.model.variables[variable].ty),
            Symbol::Local(local, _, aliases) => {
                self.sizes.alias_chain = self.sizes.alias_chain.max(aliases);
                (Root::Local(local), self.model.locals[local].ty)
            }
            other => return Err(self.misused(name, other, "a value")),
        };
        Ok(read(Place { root, path: Vec::new(), ty, span: name.span }))
    }

    fn conditional(
        &mut self,
        [condition, first, second]: &'a [ast::Expr; 3],
        hint: Hint,
        span: Span,
    ) -> Outcome<Expr> {
        let mut test = Err(Reported);
        // The first arm sees the names that the condition binds.
        let arms = self.alike([first, second], hint, "choose between", |this, at, hint| match at {
            0 => {
                let (condition, value) = this.given(condition, |this| this.expr_for(first, hint));
                test = condition;
                value
            }
            _ => this.expr_for(second, hint),
        });
        if is_undefined(first) && !is_undefined(second) {
            test = self.condition(condition);
        }
        let (test, (first, second)) = (test?, arms?);
        let (first, second) = self.unified(first, second)?;
        let ty = self.common_type(first.ty, second.ty, span)?;
        Ok(conditional(test, [first, second], ty, span))
    }

    /// Two convertible values, of which one may be `undefined`. `check` is given the position of each other.
    pub(super) fn alike(
        &mut self,
        [left, right]: [&'a ast::Expr; 2],
        hint: Hint,
        verb: &str,
        mut check: impl FnMut(&mut Self, usize, Hint) -> Outcome<Expr>,
    ) -> Outcome<(Expr, Expr)> {
        if is_undefined(left) != is_undefined(right) {
            let (defined, undefined) = if is_undefined(left) { (1, left) } else { (0, right) };
            let value = check(self, defined, hint)?;
            let undefined = Expr { kind: ExprKind::Undefined, ty: value.ty, span: undefined.span };
            return Ok(if is_undefined(left) { (undefined, value) } else { (value, undefined) });
        }
        let mut values = self.hinting(&[left, right], hint, check)?;
        let (second, first) = (values.remove(1), values.remove(0));
        if self.convertible(first.ty, second.ty) {
            return Ok((first, second));
        }
        Err(self.incompatible(first.ty, second.ty, left.span.to(right.span), verb))
    }

    pub(super) fn incompatible(&mut self, left: TypeId, right: TypeId, span: Span, verb: &str) -> Reported {
        let message = format!("cannot {verb} `{}` and `{}`", self.type_name(left), self.type_name(right));
        self.report(self.explain_mismatch(Diagnostic::at(span, message), left, right))
    }

    /// A type that holds the values of two compatible types.
    pub(super) fn common_type(&mut self, left: TypeId, right: TypeId, span: Span) -> Outcome<TypeId> {
        if self.model.types.identical(left, right) {
            return Ok(left);
        }
        if self.is_integer(left) {
            return Ok(Types::INTEGER);
        }
        if !self.is_symbolic(left) {
            return Err(self.incompatible(left, right, span, "choose between"));
        }
        let (mut members, others) = (self.member_types(left), self.member_types(right));
        let missing: Vec<_> = others.iter().copied().filter(|other| !members.contains(other)).collect();
        if missing.is_empty() {
            return Ok(left);
        }
        members.extend(missing);
        if members.len() == others.len() {
            return Ok(right);
        }
        self.union_of(members, span)
    }

    fn is_undefined(&mut self, operand: &'a ast::Expr, span: Span) -> Outcome<Expr> {
        match self.expr(operand)?.kind {
            ExprKind::Read(place) if !matches!(place.root, Root::Value(_)) => {
                let place =
                    if self.model.types.variants(place.ty).is_empty() { place } else { self.part(&place, 0) };
                self.require_simple(place.ty, place.span, "`isundefined`")?;
                Ok(boolean(ExprKind::IsUndefined(place), span))
            }
            _ => {
                self.fail(operand.span, "`isundefined` takes a variable, a field, an element or a parameter")
            }
        }
    }

    fn is_member(&mut self, value: &'a ast::Expr, written: &'a ast::Type, span: Span) -> Outcome<Expr> {
        let (value, ty) = (self.expr(value), self.ty(written));
        let (value, ty) = (value?, ty?);
        if !self.is_symbolic(value.ty) {
            let found = self.type_name(value.ty);
            return self.fail(value.span, format!("`ismember` takes a value of a union, not of `{found}`"));
        }
        if !self.compatible(value.ty, ty) {
            let (member, union) = (self.type_name(ty), self.type_name(value.ty));
            return self.fail(written.span, format!("`{member}` is not a member of `{union}`"));
        }
        // A constant is a value of an enum, and that enum is among the members.
        Ok(match value_of(&value) {
            Some(_) => truth(true, span),
            None => boolean(ExprKind::IsMember(Box::new(value), ty), span),
        })
    }

    fn multiset_count(&mut self, test: &'a ast::SlotTest, span: Span) -> Outcome<Expr> {
        let test = Box::new(self.slot_test(test, Self::place)?);
        Ok(Expr { kind: ExprKind::MultisetCount(test), ty: Types::INTEGER, span })
    }
}
