//! Lowers the system as a whole: its processes, its start and its end.

use super::assertions::add_assertion_checks;
use super::build::{Names, quantified};
use super::ending::has_ended;
use super::family::Family;
use super::network::components;
use super::participant::Participant;
use super::query::Group;
use super::rules::add_rules;
use super::term::DefinitionId;
use super::{Lowering, LoweringError};
use crate::diagnostic::Diagnostic;
use crate::ir::fold::{junction, value_of};
use crate::ir::{Body, ExprKind, Predicate, Quantifier, Role, Statement, StatementKind};

/// Adds a system's variables, rules and predicates to the model. Gives its processes, and the code that
/// starts them, which reads none of the model's variables.
pub(super) fn lower_system(
    lowering: &mut Lowering,
    system: DefinitionId,
) -> Result<(Vec<Group>, Body), LoweringError> {
    let (mut names, span) = (Names::default(), lowering.definitions[system].span);
    lowering.model.variables.values().for_each(|variable| drop(names.unique(&variable.name)));
    let components = components(lowering, system)?;
    if components.is_empty() {
        return Err(Diagnostic::at(span, "the system has no process").into());
    }
    let families = (components.iter().zip(0..))
        .map(|(component, number)| Family::new(lowering, component, number, names.unique(&component.name)))
        .collect::<Result<Vec<_>, _>>()?;
    add_rules(lowering, &families)?;
    let (mut groups, mut start) = (Vec::new(), Body::default());
    for (component, family) in components.into_iter().zip(families) {
        add_start(lowering, &family, &mut start)?;
        groups.push(Group { name: component.name, has_ended: has_ended(lowering, &family)?, family });
    }
    groups.iter().for_each(|group| add_assertion_checks(lowering, &group.family));
    if groups.iter().all(|group| value_of(&group.has_ended) != Some(0)) {
        let all_ended = |it: &Group| quantified(ExprKind::Forall, &it.family.indices, it.has_ended.clone());
        lowering.model.predicates.alloc(Predicate {
            name: Some("every process has ended".to_owned()),
            role: Role::Final,
            context: Vec::new(),
            condition: Some(junction(true, groups.iter().map(all_ended).collect(), span)),
            span,
        });
    }
    Ok((groups, start))
}

fn add_start(lowering: &mut Lowering, family: &Family, start: &mut Body) -> Result<(), LoweringError> {
    let mut participant = Participant::new(lowering.model, family);
    let one = participant.advance(lowering, family.graph.entry, 0)?;
    start.variables.extend(participant.temporaries);
    start.statements.extend(participant.parameters.into_iter().rfold(one, |body, local| {
        vec![Statement {
            kind: StatementKind::For(Quantifier { local, steps: None }, body),
            span: family.span,
        }]
    }));
    Ok(())
}
