//! The system as a whole: its start, its end, and what properties can ask about it.

use super::build::Names;
use super::ending::has_ended;
use super::family::Family;
use super::network::components;
use super::rules::add_rules;
use super::side::Side;
use super::substitute::Substitution;
use super::term::DefinitionId;
use super::{Lowering, Refusal};
use crate::ir::fold::{boolean, junction, value_of};
use crate::ir::{Body, Expr, ExprKind, LocalId, Predicate, Quantifier, Role, Statement, StatementKind};
use crate::span::Span;

/// A system that has been lowered.
pub(crate) struct System {
    pub groups: Vec<Group>,
    /// What starts its processes. It reads none of the model's variables.
    pub start: Body,
}

/// The processes that one branch of a composition starts.
pub(crate) struct Group {
    /// What the model calls them. Other groups may have the same name.
    pub name: String,
    family: Family,
    has_ended: Expr,
}

impl System {
    pub(super) fn new(lowering: &mut Lowering, system: DefinitionId) -> Result<System, Refusal> {
        let mut names = Names::default();
        lowering.model.variables.items().iter().for_each(|variable| drop(names.unique(&variable.name)));
        let components = components(lowering, system)?;
        let families = (components.iter().zip(0..))
            .map(|(component, number)| {
                Family::new(lowering, component, number, names.unique(&component.name))
            })
            .collect::<Result<Vec<_>, _>>()?;
        add_rules(lowering, &families)?;
        let mut lowered = System { groups: Vec::new(), start: Body::default() };
        for (component, family) in components.into_iter().zip(families) {
            lowered.add_start(lowering, &family)?;
            lowered.groups.push(Group {
                name: component.name,
                has_ended: has_ended(lowering, &family)?,
                family,
            });
        }
        lowered.add_final(lowering, lowering.definitions[system].span);
        Ok(lowered)
    }

    fn add_start(&mut self, lowering: &mut Lowering, family: &Family) -> Result<(), Refusal> {
        let mut side = Side::new(lowering.model, family);
        let one = side.settle(lowering, family.graph.entry, 0)?;
        self.start.variables.extend(side.temporaries);
        self.start.statements.extend(side.parameters.into_iter().rfold(one, |body, local| {
            vec![Statement {
                kind: StatementKind::For(Quantifier { local, steps: None }, body),
                span: family.span,
            }]
        }));
        Ok(())
    }

    fn add_final(&self, lowering: &mut Lowering, span: Span) {
        if self.groups.iter().any(|group| value_of(&group.has_ended) == Some(0)) {
            return;
        }
        let all_of = |group: &Group| {
            group.family.indices.iter().rfold(group.has_ended.clone(), |ended, &local| {
                boolean(ExprKind::Forall(Box::new(Quantifier { local, steps: None }), Box::new(ended)), span)
            })
        };
        lowering.model.predicates.add(Predicate {
            name: Some("every process has ended".to_owned()),
            role: Role::Final,
            context: Vec::new(),
            condition: Some(junction(true, self.groups.iter().map(all_of).collect(), span)),
            span,
        });
    }
}

impl Group {
    /// The indices that tell its processes apart.
    pub(crate) fn indices(&self) -> &[LocalId] {
        &self.family.indices
    }

    /// Where it is started.
    pub(crate) fn span(&self) -> Span {
        self.family.span
    }

    /// Whether the process with these indices is in a definition, or in one that it called and
    /// will come back from; `None` if it never waits there.
    pub(crate) fn is_in(&self, indices: &[Expr], definition: DefinitionId, span: Span) -> Option<Expr> {
        let family = &self.family;
        let inside = family.rests.keys().filter(|&&rest| family.graph.stack(rest).contains(&definition));
        let cases: Vec<_> = inside.map(|&rest| family.is_at(indices, rest)).collect();
        (!cases.is_empty()).then(|| junction(false, cases, span))
    }

    /// Whether the process with these indices is at its end.
    pub(crate) fn has_ended(&self, indices: Vec<Expr>, span: Span) -> Expr {
        Expr {
            span,
            ..Substitution(self.indices().iter().copied().zip(indices).collect()).of(&self.has_ended)
        }
    }
}
