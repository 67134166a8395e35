//! Finds a value that no arm of a `match` covers, as in Maranget's "Warnings for pattern matching".

use std::collections::BTreeSet;

use crate::check::Checker;
use crate::diagnostic::{Diagnostic, Outcome};
use crate::ir::{Form, TypeId, TypeKind};
use crate::span::Span;

/// The patterns that the search may look at. Past that, the `match` needs an `else`.
const BUDGET: usize = 1_000_000;
/// The most parts of a value that it may follow in a row.
const DEEPEST: usize = 500;

/// The values that a pattern covers.
#[derive(Clone)]
pub(super) enum Shape {
    Any,
    /// A constant, or a variant with its fields. `None` is 0 and `Some` is 1, and a record is 0.
    Case(i128, Vec<Shape>),
}

/// Patterns for several values, the first of them last.
type Row<'s> = Vec<&'s Shape>;

struct TooHard;

impl Checker<'_> {
    pub(super) fn require_exhaustive(&mut self, ty: TypeId, arms: &[Shape], span: Span) -> Outcome<()> {
        let rows = arms.iter().map(|shape| vec![shape]).collect();
        let mistake = match self.uncovered(vec![ty], rows, &mut { BUDGET }, 0) {
            Ok(None) => return Ok(()),
            Ok(Some(values)) => Diagnostic::at(span, format!("this `match` has no case for `{}`", values[0]))
                .note("add one with no `where`, or an `else`"),
            Err(TooHard) => {
                Diagnostic::at(span, "this `match` is too large to tell whether it covers every value")
                    .note("add an `else`")
            }
        };
        Err(self.report(mistake))
    }

    /// A value for each type, the first last, such that no row covers them all.
    fn uncovered(
        &self,
        mut types: Vec<TypeId>,
        rows: Vec<Row>,
        budget: &mut usize,
        depth: usize,
    ) -> Result<Option<Vec<String>>, TooHard> {
        *budget =
            budget.checked_sub(rows.len() * types.len() + 1).filter(|_| depth < DEEPEST).ok_or(TooHard)?;
        if rows.iter().any(|row| row.iter().all(|shape| matches!(shape, Shape::Any))) {
            return Ok(None);
        }
        let Some(ty) = types.pop() else { return Ok(Some(Vec::new())) };
        let case = |row: &Row| if let Some(&&Shape::Case(case, _)) = row.last() { Some(case) } else { None };
        let named: BTreeSet<i128> = rows.iter().filter_map(case).collect();
        let (first, last) = self.cases(ty);
        // If some case is not named, it stands for all, since only the rows that cover any value cover it.
        let unnamed = (first..=last).find(|case| !named.contains(case));
        for chosen in unnamed.map_or(first..=last, |case| case..=case) {
            let fields = if unnamed.is_some() { Vec::new() } else { self.case_fields(ty, chosen) };
            let narrow = |row: &Row<'_>| case(row).is_none_or(|case| case == chosen);
            let rows = rows.iter().filter(|row| narrow(row)).map(|row| opened(row, fields.len())).collect();
            let inner = types.iter().chain(fields.iter().rev()).copied().collect();
            if let Some(mut values) = self.uncovered(inner, rows, budget, depth + 1)? {
                let parts: Vec<_> = values.drain(types.len()..).rev().collect();
                let is_any = named.is_empty() && (depth > 0 || ty == crate::ir::Types::INTEGER);
                values.push(if is_any { "_".to_owned() } else { self.spell_case(ty, chosen, &parts) });
                return Ok(Some(values));
            }
        }
        Ok(None)
    }

    /// The first and the last case of a type.
    fn cases(&self, ty: TypeId) -> (i128, i128) {
        match self.model.types.form(ty) {
            Form::Option => (0, 1),
            Form::Variants(variants) => (0, variants.len() as i128 - 1),
            _ => self.model.types.bounds(ty).unwrap_or((0, 0)),
        }
    }

    fn case_fields(&self, ty: TypeId, case: i128) -> Vec<TypeId> {
        let fields = self.model.types.fields(ty);
        match self.model.types.form(ty) {
            Form::Option => Vec::from_iter((case == 1).then(|| fields[0].ty)),
            Form::Variants(variants) => {
                variants[case as usize].fields.iter().map(|&(_, at)| fields[at].ty).collect()
            }
            _ => fields.iter().map(|field| field.ty).collect(),
        }
    }

    /// A case as a pattern. `parts` is empty if its fields do not matter.
    fn spell_case(&self, ty: TypeId, case: i128, parts: &[String]) -> String {
        let types = &self.model.types;
        let with_fields = |name: &str, fields: Vec<&str>| {
            let telling = fields.iter().zip(parts).filter(|(_, part)| *part != "_");
            let telling: Vec<_> = telling.map(|(field, part)| format!("{field}: {part}")).collect();
            match fields.first() {
                _ if telling.is_empty() => name.to_owned(),
                Some(&"0") => format!("{name}({})", parts.join(", ")),
                _ => format!("{name} {{ {} }}", telling.join(", ")),
            }
        };
        match (types.form(ty), &types[ty]) {
            (Form::Option, _) if case == 0 => "None".to_owned(),
            (Form::Option, _) => format!("Some({})", parts.first().map_or("_", String::as_str)),
            (Form::Variants(variants), _) => {
                let variant = &variants[case as usize];
                with_fields(&variant.name, variant.fields.iter().map(|(name, _)| &**name).collect())
            }
            (Form::Plain, TypeKind::Record(fields)) => {
                with_fields(&self.type_name(ty), fields.iter().map(|field| &*field.name).collect())
            }
            (_, TypeKind::Boolean) => (case == 1).to_string(),
            (_, TypeKind::Range { .. }) => case.to_string(),
            (_, TypeKind::Enum(members)) => members[case as usize].clone(),
            (_, TypeKind::Union(_)) => {
                let member = types.members(ty).into_iter().rfind(|&(_, first)| first <= case);
                member.map_or("_".to_owned(), |(member, first)| self.spell_case(member, case - first, &[]))
            }
            _ => "_".to_owned(),
        }
    }
}

/// A row with so many fields in the place of its first pattern.
fn opened<'s>(row: &Row<'s>, fields: usize) -> Row<'s> {
    let mut row = row.clone();
    match row.pop() {
        Some(Shape::Case(_, parts)) => row.extend(parts.iter().rev()),
        _ => row.extend(std::iter::repeat_n(&Shape::Any, fields)),
    }
    row
}
