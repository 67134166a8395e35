//! Expressions, other than operators, places and calls.

use super::Checker;
use super::scope::Symbol;
use crate::ast::{self, Name};
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::fold::{boolean, conditional, number, read, truth, value_of};
use crate::ir::{Expr, ExprKind, Place, Root, TypeId, Types};
use crate::limits;
use crate::span::Span;

pub(super) fn is_undefined(expr: &ast::Expr) -> bool {
    matches!(expr.unbracketed().kind, ast::ExprKind::Undefined)
}

impl<'a> Checker<'a> {
    pub(super) fn expr(&mut self, expr: &'a ast::Expr) -> Outcome<Expr> {
        if self.sizes.depth > limits::EXPRESSION_HEIGHT {
            return self.too_high(expr.span);
        }
        let siblings = std::mem::take(&mut self.sizes.height);
        self.sizes.depth += 1;
        let checked = self.unlimited_expr(expr.unbracketed());
        self.sizes.depth -= 1;
        self.sizes.height = siblings.max(self.sizes.height);
        checked
    }

    fn unlimited_expr(&mut self, expr: &'a ast::Expr) -> Outcome<Expr> {
        use ast::ExprKind::*;
        let span = expr.span;
        match &expr.kind {
            Integer(value) => Ok(number(*value, span)),
            Boolean(value) => Ok(truth(*value, span)),
            Undefined => {
                self.fail(span, "`undefined` can only be stored, passed, returned or compared with `=`")
            }
            Name(name) => self.named_value(name),
            Bracketed(inner) => self.expr(inner),
            Select(base, selectors) => self.selection(base, selectors, span),
            Call(name, arguments) => self.function_call(name, arguments, span),
            Prefix(prefix, operand) => self.prefix(*prefix, operand, span),
            Chain(chain) => self.chain(chain, span),
            Conditional(parts) => self.conditional(parts, span),
            Quantified { all, quantifiers, body } => self.quantified(*all, quantifiers, body, span),
            IsUndefined(operand) => self.is_undefined(operand, span),
            IsMember(value, ty) => self.is_member(value, ty, span),
            MultisetCount(test) => self.multiset_count(test, span),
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
        let value = self.expr(expr)?;
        self.require_compatible(value, wanted?)
    }

    pub(super) fn condition(&mut self, expr: &'a ast::Expr) -> Outcome<Expr> {
        self.defined_value_for(expr, Ok(Types::BOOLEAN))
    }

    pub(super) fn integer(&mut self, expr: &'a ast::Expr) -> Outcome<Expr> {
        self.defined_value_for(expr, Ok(Types::INTEGER))
    }

    fn named_value(&mut self, name: &'a Name) -> Outcome<Expr> {
        let (root, ty) = match self.resolve(name, "name")? {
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

    fn conditional(&mut self, [condition, first, second]: &'a [ast::Expr; 3], span: Span) -> Outcome<Expr> {
        let (condition, arms) = (self.condition(condition), self.alike(first, second, "choose between"));
        let (condition, (first, second)) = (condition?, arms?);
        let ty = self.common_type(first.ty, second.ty, span)?;
        Ok(conditional(condition, [first, second], ty, span))
    }

    /// Two compatible values, of which one may be `undefined`.
    pub(super) fn alike(
        &mut self,
        left: &'a ast::Expr,
        right: &'a ast::Expr,
        verb: &str,
    ) -> Outcome<(Expr, Expr)> {
        if is_undefined(left) != is_undefined(right) {
            let (defined, undefined) = if is_undefined(left) { (right, left) } else { (left, right) };
            let value = self.expr(defined)?;
            let undefined = Expr { kind: ExprKind::Undefined, ty: value.ty, span: undefined.span };
            return Ok(if is_undefined(left) { (undefined, value) } else { (value, undefined) });
        }
        let (first, second) = (self.expr(left), self.expr(right));
        let (first, second) = (first?, second?);
        if self.compatible(first.ty, second.ty) {
            return Ok((first, second));
        }
        Err(self.incompatible(first.ty, second.ty, left.span.to(right.span), verb))
    }

    fn incompatible(&mut self, left: TypeId, right: TypeId, span: Span, verb: &str) -> Reported {
        let message = format!("cannot {verb} `{}` and `{}`", self.type_name(left), self.type_name(right));
        self.report(self.explain_mismatch(Diagnostic::at(span, message), left, right))
    }

    /// A type that holds the values of two compatible types.
    fn common_type(&mut self, left: TypeId, right: TypeId, span: Span) -> Outcome<TypeId> {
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

    fn quantified(
        &mut self,
        all: bool,
        quantifiers: &'a [ast::Quantifier],
        body: &'a ast::Expr,
        span: Span,
    ) -> Outcome<Expr> {
        let (quantifiers, body) = self.under(quantifiers, |this| this.condition(body));
        let kind = if all { ExprKind::Forall } else { ExprKind::Exists };
        let wrap = |body, quantifier| boolean(kind(Box::new(quantifier), Box::new(body)), span);
        Ok(quantifiers?.into_iter().rfold(body?, wrap))
    }

    fn is_undefined(&mut self, operand: &'a ast::Expr, span: Span) -> Outcome<Expr> {
        match self.expr(operand)?.kind {
            ExprKind::Read(place) if !matches!(place.root, Root::Value(_)) => {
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
