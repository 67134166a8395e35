//! What rules out a reduction even if the model is symmetric.

use super::canonical::{MOST_MEMBERS, ROW_BITS};
use super::size;
use crate::description::{Claim, Description, Fairness, Obstacle, Parameter, Role, Rule, Shape, Type};
use crate::kernel::Scalarsets;
use crate::settings::Settings;

/// Why no search can reduce by the scalarset at this position, if none can.
pub fn obstacle(description: &Description, settings: &Settings, position: usize) -> Option<Obstacle> {
    let ty = description.scalarsets[position].ty;
    let is_wide_union = |union: &Type| union.bits > ROW_BITS && unites(union, ty);
    let (line, reason) = if settings.keep_graph {
        (0, "the state graph is kept whole".to_owned())
    } else if position >= Scalarsets::BITS as usize {
        (0, format!("only the first {} scalarsets are", Scalarsets::BITS))
    } else if size(description, ty) > MOST_MEMBERS {
        (0, format!("it has more than {MOST_MEMBERS} members"))
    } else if description.types.iter().any(is_wide_union) {
        (0, format!("it is in a union of more than {ROW_BITS} bits"))
    } else {
        tracked(description, ty).map(|(line, reason)| (line, reason.to_owned()))?
    };
    Some(Obstacle { line, reason, predicate: None })
}

/// A temporal property that follows one member along a run, which the orbits cannot show. Any
/// other has the same value on the orbits, since a state is bisimilar to its permutations.
fn tracked(description: &Description, ty: usize) -> Option<(u32, &'static str)> {
    let varies = |one: &Parameter| {
        // A subset varies as the members that it may have do.
        let own = match description.subsets(one.ty).map(|set| &description.types[set].shape) {
            Some(&Shape::Array { index, .. }) => index,
            _ => one.ty,
        };
        one.chosen || own == ty || unites(&description.types[own], ty)
    };
    let mut atoms = description.predicates.iter().filter(|predicate| matches!(predicate.role, Role::Atom(_)));
    if let Some(atom) = atoms.find(|atom| atom.parameters.iter().any(varies)) {
        return Some((atom.line, "a temporal property is stated for each member"));
    }
    description.liveness.iter().find(|property| matches!(property.claim, Claim::Ltl(_)))?;
    let tells_apart = |rule: &&Rule| match &rule.actors[..] {
        [] => rule.fairness != Fairness::Unfair && rule.parameters.iter().any(varies),
        actors => {
            let mut positions = actors.iter().flat_map(|actor| &actor.parameters);
            positions.any(|&position| rule.parameters.get(position).is_some_and(varies))
        }
    };
    description
        .rules
        .iter()
        .find(tells_apart)
        .map(|rule| (rule.line, "a rule is fair to each of its instances"))
}

fn unites(union: &Type, member: usize) -> bool {
    matches!(&union.shape, Shape::Union(members) if members.contains(&member))
}
