//! The values that a refinement gives to an abstract model's variables.

use std::collections::HashMap;

use super::Checker;
use super::data::Hint;
use super::scope::{Access, Symbol};
use crate::ast::{Mapping, Name, Part};
use crate::diagnostic::{Diagnostic, Outcome};
use crate::ir::fold::read;
use crate::ir::{
    Block, Body, Expr, ExprKind, Field, Form, Local, Model, Place, Quantifier, Root, Selector, Statement,
    StatementKind, TypeId, TypeKind,
};
use crate::span::Span;

impl<'a> Checker<'a> {
    /// The state of an abstract model, as a record of its variables.
    pub(super) fn abstract_state(
        &mut self,
        model: &Model,
        entries: &[&'a Mapping],
        span: Span,
    ) -> Outcome<Expr> {
        let fields = model.variables.values().map(|it| Field { name: it.name.clone(), ty: it.ty });
        let ty = self.add_type(TypeKind::Record(fields.collect()), span)?;
        let local = self.model.locals.alloc(Local { name: "state".to_owned(), ty, span });
        let state = Place { root: Root::Local(local), path: Vec::new(), ty, span };
        self.is_mapping = true;
        let statements = self.each(entries, |this, entry| this.scoped(|this| this.mapping(entry, &state)));
        self.is_mapping = false;
        let body = Body { variables: vec![local], statements: statements? };
        let paths = entries.iter().map(|entry| (&entry.name, &entry.path[..]));
        self.require_each_field("", ty, paths, span)?;
        Ok(Expr { kind: ExprKind::Block(Box::new(Block { body, value: read(state) })), ty, span })
    }

    /// An assignment, within a loop for each array on the way.
    fn mapping(
        &mut self,
        Mapping { name, path, value, span }: &'a Mapping,
        state: &Place,
    ) -> Outcome<Statement> {
        let (mut place, mut loops) = (Place { span: *span, ..state.clone() }, Vec::new());
        let mut step = self.field(place.ty, name)?;
        for part in path {
            place.path.push(step.0);
            let (ty, is_plain) = (step.1, *self.model.types.form(step.1) == Form::Plain);
            step = match (part, &self.model.types[ty]) {
                (Part::Field(field), _) if is_plain => self.field(ty, field)?,
                (Part::Element(name), &TypeKind::Array { index, element }) if is_plain => {
                    let local = self.declare_local(name, Ok(index), Access::Quantified)?;
                    loops.push(Quantifier { local, steps: None });
                    (Selector::Index(self.named_value(name, None)?), element)
                }
                (Part::Field(name) | Part::Element(name), _) => {
                    let message = format!("`{}` has no such part, so it needs one value", self.type_name(ty));
                    return self.fail(name.span, message);
                }
            };
        }
        place.path.push(step.0);
        place.ty = step.1;
        let value = self.value_for(value, Ok(place.ty))?;
        self.require_no_writes(&value);
        let statement = |kind| Statement { kind, span: *span };
        let assignment = statement(StatementKind::Assign(place, value));
        Ok(loops
            .into_iter()
            .rfold(assignment, |inner, each| statement(StatementKind::For(each, vec![inner]))))
    }

    /// Requires one value for all of a record. Each path comes with the field at which it starts.
    fn require_each_field(
        &mut self,
        prefix: &str,
        record: TypeId,
        paths: impl Iterator<Item = (&'a Name, &'a [Part])>,
        span: Span,
    ) -> Outcome<()> {
        let mut by_field: HashMap<&str, Vec<_>> = HashMap::new();
        paths.for_each(|(name, rest)| by_field.entry(&name.text).or_default().push((name, rest)));
        let checked = self.each(self.model.types.fields(record).to_vec(), |this, Field { name, ty }| {
            let paths = by_field.remove(name.as_str()).unwrap_or_default();
            this.require_one_value(&format!("{prefix}{name}"), ty, &paths, span)
        });
        checked.map(drop)
    }

    /// Requires one value for all of a part. Each path comes with the name that it has passed last.
    fn require_one_value(
        &mut self,
        part: &str,
        ty: TypeId,
        paths: &[(&'a Name, &'a [Part])],
        span: Span,
    ) -> Outcome<()> {
        let is_whole = paths.iter().any(|(_, path)| path.is_empty());
        let inner = paths.iter().filter_map(|(_, path)| {
            let (Part::Field(name) | Part::Element(name), rest) = path.split_first()?;
            Some((name, rest))
        });
        match (paths, &self.model.types[ty]) {
            ([], _) => self.fail(span, format!("the abstract model's `{part}` is given no value")),
            ([_], _) if is_whole => Ok(()),
            ([first, .., last], _) if is_whole => {
                let mistake = Diagnostic::at(last.0.span, format!("`{part}` is given two values"));
                Err(self.report(mistake.label(first.0.span, "the first is here")))
            }
            (_, &TypeKind::Array { element, .. }) => {
                let part = format!("{part}[{}]", inner.clone().next().map_or("", |(index, _)| &index.text));
                self.require_one_value(&part, element, &Vec::from_iter(inner), span)
            }
            _ => self.require_each_field(&format!("{part}."), ty, inner, span),
        }
    }

    /// Both models may have an enum's member of one name. Where the abstract one is wanted, it is meant.
    pub(super) fn abstract_member(&self, name: &Name, hint: Hint) -> Option<Expr> {
        let ty = hint.filter(|_| self.is_mapping)?;
        let (TypeKind::Enum(members), Symbol::Constant(own, _) | Symbol::Variant(own, _)) =
            (&self.model.types[ty], self.scopes.get(&name.text)?)
        else {
            return None;
        };
        let ordinal = members.iter().position(|member| *member == name.text).filter(|_| own != ty)?;
        Some(Expr { kind: ExprKind::Constant(ordinal as i128), ty, span: name.span })
    }
}
