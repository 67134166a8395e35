//! Spares the instances of a temporal property whose parameters alone decide it.
//!
//! In `i < 3 & lit[i] -> eventually lit[i + 1]`, the instance with `i = 3` is true whatever its state
//! expressions give, so `lit[4]` must not fail. This pass rewrites them to `i < 3 & ...`. The added
//! condition has one value for a whole run, and is false only where the expression cannot matter.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};

use crate::ir::fold::{junction, not, truth, value_of};
use crate::ir::{
    Binder, Claim, Expr, ExprKind, LocalId, Ltl, Model, Operator, Position, PredicateId, RoutineEffects,
    Storage,
};
use crate::span::Span;

/// Makes each state expression of a `LIVENESS` property false in the instances that do not need it.
pub(crate) fn guard_atoms(model: &mut Model) {
    let mut finder = GuardFinder { model, effects: OnceCell::new(), guards: Vec::new() };
    for property in &model.liveness {
        match &property.claim {
            Claim::Ltl(formula) => finder.walk(formula, &[]),
            Claim::CanGetTo { from: Some(from), to } => {
                finder.walk(&Ltl::Implies(Box::new(Ltl::Atom(*from)), Box::new(Ltl::Atom(*to))), &[]);
            }
            Claim::CanGetTo { from: None, .. } => {}
        }
    }
    let (guards, premises) = (finder.guards, model.premises.iter().copied().collect::<HashSet<_>>());
    for (atom, guard) in guards {
        for id in with_premise(atom, &premises) {
            let predicate = &mut model.predicates[id];
            let operands = guard.iter().cloned().chain(predicate.condition.take()).collect();
            predicate.condition = Some(junction(true, operands, predicate.span));
        }
    }
    (0..model.liveness.len()).for_each(|position| simplify_if_constant(model, position, &premises));
}

/// An atom and, if it is itself an implication, its premise, which is the predicate before it.
fn with_premise(atom: PredicateId, premises: &HashSet<PredicateId>) -> impl Iterator<Item = PredicateId> {
    let premise = atom.index().checked_sub(1).map(PredicateId::new).filter(|id| premises.contains(id));
    premise.into_iter().chain([atom])
}

/// A property that is true by its constants keeps its name, but needs no instances, graph or
/// fairness, any of which could cost the symmetry reduction.
fn simplify_if_constant(model: &mut Model, position: usize, premises: &HashSet<PredicateId>) {
    let (mut atoms, atom) = (Vec::new(), |id| Box::new(Ltl::Atom(id)));
    let formula = match model.liveness[position].claim.clone() {
        Claim::Ltl(formula) => formula,
        Claim::CanGetTo { from: Some(from), to } => Ltl::Implies(atom(from), atom(to)),
        Claim::CanGetTo { from: None, to } => Ltl::Atom(to),
    };
    if constant_value(model, &formula, &mut atoms) != Some(true) {
        return;
    }
    for &(atom, _) in &atoms {
        for id in with_premise(atom, premises) {
            if constant_atom(model, id).is_some() {
                model.predicates[id].context.clear();
            }
        }
    }
    // A false atom as the premise keeps the warning that the property asks nothing.
    let from = atoms.iter().find(|(_, value)| !value).map(|&(atom, _)| atom);
    model.liveness[position].claim = Claim::CanGetTo { from, to: from.unwrap_or(atoms[0].0) };
}

fn constant_atom(model: &Model, atom: PredicateId) -> Option<bool> {
    Some(value_of(model.predicates[atom].condition.as_ref()?)? != 0)
}

/// The value of a formula whose atoms are all constants. It lists those with their values.
fn constant_value(model: &Model, formula: &Ltl, atoms: &mut Vec<(PredicateId, bool)>) -> Option<bool> {
    let mut value = |operand| constant_value(model, operand, atoms);
    match formula {
        &Ltl::Atom(atom) => constant_atom(model, atom).inspect(|&value| atoms.push((atom, value))),
        Ltl::Not(a) => value(a).map(|a| !a),
        Ltl::Always(a) | Ltl::Eventually(a) => value(a),
        Ltl::Forall(count, a) => Some(value(a)? || *count == 0),
        Ltl::And(a, b) => Some(value(a)? & value(b)?),
        Ltl::Or(a, b) => Some(value(a)? | value(b)?),
        Ltl::Implies(a, b) => Some(!value(a)? | value(b)?),
        Ltl::Until(a, b) => value(a).and(value(b)),
    }
}

struct GuardFinder<'m> {
    model: &'m Model,
    effects: OnceCell<RoutineEffects>,
    /// Atoms, each with the conditions on parameters under which it is needed.
    guards: Vec<(PredicateId, Vec<Expr>)>,
}

impl GuardFinder<'_> {
    /// Visits a formula that matters only if all of `guard` holds.
    fn walk(&mut self, formula: &Ltl, guard: &[Expr]) {
        let (left, right, undecided) = match formula {
            Ltl::Atom(_) if guard.is_empty() => return,
            Ltl::Atom(atom) => return self.guards.push((*atom, guard.to_vec())),
            Ltl::Not(operand) | Ltl::Always(operand) | Ltl::Eventually(operand) | Ltl::Forall(_, operand) => {
                return self.walk(operand, guard);
            }
            Ltl::Until(left, right) => return [left, right].iter().for_each(|side| self.walk(side, guard)),
            Ltl::Implies(left, right) | Ltl::And(left, right) => (left, right, true),
            Ltl::Or(left, right) => (left, right, false),
        };
        let needed = Some(self.formula_can_be(undecided, left)).filter(|it| value_of(it) != Some(1));
        let stronger: Vec<_> = guard.iter().cloned().chain(needed).collect();
        // A premise that cannot hold is false already, so it loses nothing by the same guard.
        self.walk(left, if undecided && matches!(**left, Ltl::Atom(_)) { &stronger } else { guard });
        self.walk(right, &stronger);
    }

    /// A condition on parameters that holds wherever a formula has this value.
    fn formula_can_be(&self, value: bool, formula: &Ltl) -> Expr {
        let join = |all, sides: [(bool, &Ltl); 2]| {
            let operands = sides.map(|(value, side)| self.formula_can_be(value, side));
            let span = operands[0].span;
            junction(all, operands.into(), span)
        };
        match formula {
            Ltl::Atom(atom) => {
                let predicate = &self.model.predicates[*atom];
                let varying = self.varying_names(&predicate.context);
                let can_be = |condition| self.expr_can_be(value, condition, &varying, &mut true);
                predicate.condition.as_ref().map_or(truth(true, Span::default()), can_be)
            }
            // Its atoms speak of a parameter that those outside it do not have.
            Ltl::Forall(..) => truth(true, Span::default()),
            Ltl::Not(operand) => self.formula_can_be(!value, operand),
            Ltl::Always(operand) | Ltl::Eventually(operand) | Ltl::Until(_, operand) => {
                self.formula_can_be(value, operand)
            }
            Ltl::And(left, right) => join(value, [(value, left), (value, right)]),
            Ltl::Or(left, right) => join(!value, [(value, left), (value, right)]),
            Ltl::Implies(left, right) => join(!value, [(!value, left), (value, right)]),
        }
    }

    /// The same for a state expression. `unguarded` is cleared at the first operand that is left out:
    /// it may be what keeps a later one from failing.
    fn expr_can_be(
        &self,
        value: bool,
        expr: &Expr,
        varying: &BTreeSet<LocalId>,
        unguarded: &mut bool,
    ) -> Expr {
        match &expr.kind {
            ExprKind::Not(operand) => self.expr_can_be(!value, operand, varying, unguarded),
            ExprKind::And(operands) | ExprKind::Or(operands) => {
                let all = matches!(expr.kind, ExprKind::And(_)) == value;
                let parts = operands.iter().map(|it| self.expr_can_be(value, it, varying, unguarded));
                junction(all, parts.collect(), expr.span)
            }
            _ if (*unguarded || !may_fail(expr)) && !self.depends_on_state(expr, varying) => {
                if value {
                    expr.clone()
                } else {
                    not(expr.clone(), expr.span)
                }
            }
            _ => {
                *unguarded = false;
                truth(true, expr.span)
            }
        }
    }

    /// The aliases around a property whose values depend on the state.
    fn varying_names(&self, context: &[Binder]) -> BTreeSet<LocalId> {
        let mut varying = BTreeSet::new();
        for binder in context {
            if let Binder::Alias(alias) = binder
                && self.depends_on_state(&alias.value, &varying)
            {
                varying.insert(alias.local);
            }
        }
        varying
    }

    fn depends_on_state(&self, expr: &Expr, varying: &BTreeSet<LocalId>) -> bool {
        let effects = self.effects.get_or_init(|| RoutineEffects::new(self.model)).of_expr(self.model, expr);
        effects.assumes
            || effects.reads.iter().chain(&effects.writes).any(|storage| match storage {
                Storage::State | Storage::Variable(_) => true,
                Storage::Local(local) => varying.contains(local),
            })
    }
}

/// Whether an expression of parameters can fail.
fn may_fail(expr: &Expr) -> bool {
    let fails = match &expr.kind {
        ExprKind::Arithmetic(Operator::Divide | Operator::Remainder, _, divisor) => {
            value_of(divisor).is_none_or(|divisor| divisor == 0)
        }
        ExprKind::Call(_) | ExprKind::Undefined => true,
        ExprKind::Read(place) => !place.path.is_empty(),
        _ => false,
    };
    fails || expr.operands().into_iter().any(may_fail)
}
