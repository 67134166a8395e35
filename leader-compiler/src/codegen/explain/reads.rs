//! Tells the values that a part of a condition reads, each with a term that says where from.
//!
//! Lowering gives its expressions the text of other things, so a place is spelt from its parts, and
//! other text is used only for calls and indices.

use leader_interface::description::{Clue, Form, Piece, Purpose};

use super::Scope;
use crate::codegen::emitter::Emitter;
use crate::codegen::unit::one_line;
use crate::ir::fold::read;
use crate::ir::{Expr, ExprKind, LocalId, Place, Position, Root, Selector, TypeKind};
use crate::span::Span;

impl Emitter<'_> {
    pub(super) fn tell_reads(&mut self, expression: &Expr, scope: &Scope) {
        use ExprKind::*;
        match &expression.kind {
            Read(place) | IsUndefined(place) => self.tell_place(place, scope, &|_| true),
            Previous(_) => self.tell(self.spelling(expression, scope), expression),
            Checked(checked) => self.tell_reads(&checked.value, scope),
            Arithmetic(..) | Compare(..) | IsMember(..) | Defined(_) | Call(_) => {
                if let Call(call) = &expression.kind
                    && (self.plan.text)(expression.span)
                        .starts_with(&self.plan.model.routines[call.routine].name)
                {
                    self.tell(self.spelling(expression, scope), expression);
                }
                expression.operands().into_iter().for_each(|operand| self.tell_reads(operand, scope));
            }
            _ => self.tell_variables(expression, scope),
        }
    }

    /// For an expression with names and branches of its own, tells the parts of the state that it
    /// may read, as far as they can be found without those.
    fn tell_variables(&mut self, expression: &Expr, scope: &Scope) {
        let is_known = |index: &Expr| {
            matches!(index.kind, ExprKind::Constant(_))
                || local_of(index).is_some_and(|it| scope.names.contains(&it))
        };
        let place = match &expression.kind {
            ExprKind::Previous(_) => return,
            ExprKind::Read(place) | ExprKind::IsUndefined(place) => Some(place),
            ExprKind::MultisetCount(test) => Some(&test.multiset),
            _ => None,
        };
        if let Some(place @ Place { root: Root::Variable(_), .. }) = place {
            self.tell_place(place, scope, &is_known);
        }
        expression.operands().into_iter().for_each(|operand| self.tell_variables(operand, scope));
    }

    /// Tells a place, or else the part around it up to the first index that is not known.
    fn tell_place(&mut self, place: &Place, scope: &Scope, is_known: &dyn Fn(&Expr) -> bool) {
        let (model, text) = (self.plan.model, |text: &str| Piece::Text(text.to_owned()));
        let (mut term, mut ty) = match &place.root {
            Root::Local(local) if scope.names.contains(local) || scope.slots.contains(local) => return,
            Root::Local(local) => (vec![text(&model.locals[*local].name)], model.locals[*local].ty),
            Root::Variable(id) => (vec![text(&model.variables[*id].name)], model.variables[*id].ty),
            Root::Value(value) => return self.tell_reads(value, scope),
        };
        let is_item = |selector: &Selector| matches!(selector, Selector::Slot(slot) if local_of(slot).is_some_and(|it| scope.slots.contains(&it)));
        if place.path.iter().any(is_item) || matches!(model.types.0[ty].form, Form::Positions(_)) {
            return;
        }
        let mut rest = &place.path[..];
        loop {
            // The parts of an option, a variant or a set have no names in the model.
            let (index, element, after) = match (&model.types.0[ty].form, &model.types[ty], rest) {
                (Form::Plain, TypeKind::Record(fields), [Selector::Field(position), after @ ..]) => {
                    term.push(text(&format!(".{}", fields[*position].name)));
                    (ty, rest) = (fields[*position].ty, after);
                    continue;
                }
                (Form::Plain, _, [Selector::Index(index) | Selector::Slot(index), after @ ..]) => {
                    (index, self.plan.element(ty), after)
                }
                (
                    Form::Sequence,
                    TypeKind::Record(fields),
                    [Selector::Field(items), Selector::Index(index), after @ ..],
                ) if local_of(index).is_some() && is_known(index) => {
                    (index, self.plan.element(fields[*items].ty), after)
                }
                _ => break,
            };
            if !is_known(index) {
                break;
            }
            self.tell_reads(index, scope);
            term.extend([vec![text("[")], self.spelling(index, scope), vec![text("]")]].concat());
            (ty, rest) = (element, after);
        }
        let path = place.path[..place.path.len() - rest.len()].to_vec();
        self.tell(term, &read(Place { path, ty, ..place.clone() }));
    }

    /// An expression's text, with a gap for each quantified name whose value is known.
    fn spelling(&self, expression: &Expr, scope: &Scope) -> Vec<Piece> {
        let known = |part: &Expr| local_of(part).filter(|local| scope.names.contains(local));
        if let Some(local) = known(expression) {
            return vec![Piece::Name(local.index())];
        }
        let (whole, text) = (expression.span, self.plan.text);
        let (mut gaps, mut pending) = (Vec::new(), vec![expression]);
        while let Some(part) = pending.pop() {
            pending.extend(part.operands());
            let written = known(part).filter(|&local| text(part.span) == self.plan.model.locals[local].name);
            gaps.extend(written.map(|local| (part.span, local)));
        }
        gaps.sort_unstable_by_key(|(span, _)| span.start);
        let (mut pieces, mut start) = (Vec::new(), whole.start);
        for (gap, local) in gaps {
            if gap.file == whole.file && start <= gap.start && gap.end <= whole.end {
                pieces.push(Piece::Text(one_line(&text(Span { start, end: gap.start, ..whole }))));
                pieces.push(Piece::Name(local.index()));
                start = gap.end;
            }
        }
        pieces.push(Piece::Text(one_line(&text(Span { start, ..whole }))));
        pieces
    }

    fn tell(&mut self, term: Vec<Piece>, value: &Expr) {
        let term = self.unit.terms.insert_full(term).0;
        self.output_value(Purpose::Clue(Clue::Read(term)), value);
    }
}

/// The local name that an expression is, if it is just that.
fn local_of(expression: &Expr) -> Option<LocalId> {
    match &expression.kind {
        ExprKind::Read(Place { root: Root::Local(local), path, .. }) if path.is_empty() => Some(*local),
        ExprKind::Checked(checked) => local_of(&checked.value),
        _ => None,
    }
}
