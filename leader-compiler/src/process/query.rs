//! Connects the rest of the model to the lowered system: `IsIn`, `IsEnded` and the labels in formulas.

use std::collections::HashSet;

use super::family::Family;
use super::static_expr::numbered_alike;
use super::substitute::Substitution;
use super::term::{Modality, Program, Query};
use crate::diagnostic::{Diagnostic, Diagnostics, abridge};
use crate::ir::fold::junction;
use crate::ir::{ActionId, Expr, Formula, Local, Model};

/// A family of processes, and when one of them has ended.
pub(super) struct Group {
    /// What the model calls the processes. Other groups may have the same name.
    pub name: String,
    pub family: Family,
    /// In terms of the family's indices.
    pub has_ended: Expr,
}

/// The expression that a query stands for.
pub(super) fn answer(
    model: &Model,
    program: &Program,
    groups: &[Group],
    query: &Query,
    indices: Vec<Expr>,
) -> Result<Expr, Box<Diagnostic>> {
    let Group { family, has_ended, name } = group_named(groups, query)?;
    let types = &model.types;
    let wanted = family.indices.iter().map(|&index| model.locals[index].ty);
    let fits = |(index, ty): (&Expr, _)| {
        let shares = |(member, _): &_| types.members(ty).iter().any(|(other, _)| other == member);
        numbered_alike(types, index.ty, ty) || types.members(index.ty).iter().any(shares)
    };
    if wanted.len() != indices.len() || !indices.iter().zip(wanted.clone()).all(fits) {
        let form = |&index| {
            let Local { name, ty, .. } = &model.locals[index];
            format!("[{}]", types.0[*ty].name.as_ref().unwrap_or(name))
        };
        let form: String = family.indices.iter().map(form).collect();
        let mistake = Diagnostic::at(query.process, format!("expected `{name}{form}`"));
        return Err(mistake.label(family.span, "it is started here").into());
    }
    let Some(definition) = query.definition else {
        let indices = Substitution::of_locals(family.indices.iter().copied().zip(indices));
        return Ok(indices.of(has_ended));
    };
    let inside = family.wait_points.keys().filter(|&&point| family.graph.stack(point).contains(&definition));
    let cases: Vec<_> = inside.map(|&point| family.is_at(&indices, point)).collect();
    if cases.is_empty() {
        let message = format!("`{name}` never waits in `{}`", program.definitions[definition].name);
        let note = "code that takes no step runs together with a step, so no state shows it";
        return Err(Diagnostic::at(query.span, message).note(note).into());
    }
    Ok(junction(false, cases, query.span))
}

fn group_named<'g>(groups: &'g [Group], query: &Query) -> Result<&'g Group, Box<Diagnostic>> {
    let (name, span) = (&query.name, query.process);
    let mut named = groups.iter().filter(|group| group.name == *name);
    Err(Box::new(match (named.next(), named.next()) {
        (Some(only), None) => return Ok(only),
        (Some(first), Some(second)) => {
            Diagnostic::at(span, format!("more than one process is called `{name}`"))
                .label(first.family.span, "this one")
                .label(second.family.span, "and this one")
                .note("give each a name, as in `Cell(a, b) as first`")
        }
        (None, _) => Diagnostic::at(span, format!("the system has no process called `{name}`"))
            .note(format!("it has {}", abridge(groups.iter().map(|group| format!("`{}`", group.name))))),
    }))
}

/// Adds the steps of processes to each `DIAM` and `BOX` that selects them.
pub(super) fn select_steps(model: &mut Model, modalities: &[Modality], diagnostics: &mut Diagnostics) {
    let Model { equations, rules, actions, .. } = model;
    let known = || actions.values().map(|action| action.name.as_str());
    // A label that names nothing would make a `BOX` true for no reason.
    for (name, span) in modalities.iter().flat_map(|modality| &modality.actions) {
        if !diagnostics.is_full() && !known().any(|action| action == name) {
            let mistake = Diagnostic::at(*span, format!("no step is labelled `{name}`"));
            diagnostics.report(match rules.iter().any(|rule| rule.name.as_ref() == Some(name)) {
                true => mistake.note(format!("a rule's name goes in quotes: \"{name}\"")),
                false => mistake.suggest(name, known()),
            });
        }
    }
    let mut modalities = modalities.iter();
    let mut pending: Vec<_> = equations.values_mut().rev().map(|equation| &mut equation.formula).collect();
    while let Some(formula) = pending.pop() {
        match formula {
            Formula::Atom(_) | Formula::Variable(_) => {}
            Formula::And(parts) | Formula::Or(parts) => pending.extend(parts.iter_mut().rev()),
            Formula::Diamond(selected, body) | Formula::Box(selected, body) => {
                let modality = modalities.next().expect("the checker lists every modality");
                let listed: HashSet<_> = modality.actions.iter().map(|(name, _)| name).collect();
                let selects = |action: ActionId| listed.contains(&actions[action].name) != modality.except;
                selected.extend((0..rules.len()).filter(|&rule| rules[rule].action.is_some_and(selects)));
                pending.push(body);
            }
        }
    }
}
