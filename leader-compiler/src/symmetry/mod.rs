//! Finds where the order of a scalarset's members could matter.
//!
//! A search may store one state for each orbit if renaming members and then taking a step is the
//! same as taking the renamed step. Renaming changes only three things that code can notice: which
//! member is the first, the order in which a loop goes through the members, and the order of a
//! multiset's slots. Code that names the first member is an [`Obstacle`]. [`loops`] and [`slots`]
//! each give the argument for their part. Whatever those arguments do not cover is checked as the
//! search runs, or is an obstacle. Start states need none of this: they may be any states at all.
//!
//! Each routine is judged once, for all its calls together.

mod loops;
mod sends;
mod slots;

use std::collections::{HashMap, HashSet};

use self::sends::Sends;
use crate::ir::access::{Aliases, Effect, Footprint, Liveness, Node, Origin, Summaries, Term, visit};
use crate::ir::*;
use crate::span::Span;

/// A set of scalarsets, one bit for each position in [`Order::scalarsets`].
pub type Scalarsets = u64;

/// What is known about the order of a model's scalarsets. Statements are known by their source, so
/// the copies that a process makes of one are all treated as the most doubtful of them.
#[derive(Debug, Default)]
pub struct Order {
    /// The scalarsets that a permutation could change the state by.
    pub scalarsets: Vec<Scalarset>,
    /// The loops to watch, by the name that each binds.
    watches: HashMap<LocalId, Watch>,
    /// The statements that count for [`Watch::Conflicts`].
    conflicting: HashSet<Span>,
    /// The statements that update a flag, with the scalarsets of the loops around each.
    flags: HashMap<Span, Scalarsets>,
    /// The positions of the rules that can meet a loop with [`Watch::Conflicts`].
    reordered: HashSet<usize>,
    /// For each type, the scalarsets that it is, is indexed by or can hold.
    involved: Vec<Scalarsets>,
    /// For each type, the scalarsets whose first members `clear` stores in it.
    cleared: Vec<Scalarsets>,
}

/// A scalarset with several members, which occurs in the state.
#[derive(Debug)]
pub struct Scalarset {
    /// Its type.
    pub ty: TypeId,
    /// The reasons not to reduce by it: the first in the rules, and then the first in each predicate.
    pub obstacles: Vec<Obstacle>,
}

/// Code that may depend on the order of a scalarset.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    /// Where it is.
    pub span: Span,
    /// What it does, as a sentence with no full stop.
    pub reason: &'static str,
    /// The predicate that runs it, or `None` for a rule.
    pub predicate: Option<usize>,
}

/// What must hold each time that a loop runs. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Watch {
    /// No two iterations end it in different ways: by deciding it, by an `assume`, or by failing.
    Faults,
    /// All iterations that return give the same result.
    Results,
    /// At most one iteration ends it or runs a statement that could affect another. Failing that,
    /// the whole step must end alike in every order.
    Conflicts,
}

/// What was found in one body and in all that it calls.
#[derive(Clone, Default)]
struct Findings {
    /// No scalarset is in two of them.
    obstacles: Vec<(Scalarsets, Span, &'static str)>,
    /// The first code that can see the order of some slots.
    slot_order: Option<(Span, &'static str)>,
    /// The scalarsets of the loops that add to multisets, and so decide the order of slots.
    adding: Scalarsets,
    has_conflicts: bool,
}

impl Findings {
    fn obstruct(&mut self, sets: Scalarsets, span: Span, reason: &'static str) {
        let new = self.obstacles.iter().fold(sets, |sets, known| sets & !known.0);
        self.obstacles.extend((new != 0).then_some((new, span, reason)));
    }

    fn include(&mut self, callee: &Findings) {
        callee.obstacles.iter().for_each(|&(sets, span, reason)| self.obstruct(sets, span, reason));
        self.slot_order = self.slot_order.or(callee.slot_order);
        self.adding |= callee.adding;
        self.has_conflicts |= callee.has_conflicts;
    }
}

struct Analysis<'a> {
    model: &'a Model,
    order: Order,
    summaries: Summaries,
    liveness: Liveness<'a>,
    /// Those of each routine.
    sends: Vec<Sends>,
    /// Those of the body at hand.
    aliases: &'a Aliases,
    findings: Findings,
    /// The multiset that each name of a slot belongs to.
    multisets: HashMap<LocalId, access::Path>,
    /// The accesses that have been traced to their statements, for conflicts (0) or for flags.
    traced: HashSet<(Origin, Scalarsets)>,
}

impl Order {
    /// Analyses a model.
    pub fn new(model: &Model, effects: &RoutineEffects) -> Order {
        Order::unexamined(model, &stored_types(model)).examined(model, effects)
    }

    /// Analyses an abstract model, whose steps the predicate at a position runs, for this order's scalarsets.
    /// Its obstacles become that predicate's.
    pub fn of_abstract_model(&mut self, model: &Model, effects: &RoutineEffects, predicate: usize) -> Order {
        let shared = self.scalarsets.iter().map(|set| set.ty).collect();
        let order = Order::unexamined(model, &shared).examined(model, effects);
        for (own, other) in self.scalarsets.iter_mut().zip(&order.scalarsets) {
            own.obstacles
                .extend(other.obstacles.first().map(|&it| Obstacle { predicate: Some(predicate), ..it }));
        }
        order
    }

    fn examined(self, model: &Model, effects: &RoutineEffects) -> Order {
        let order = self;
        if order.scalarsets.is_empty() {
            return order;
        }
        let rules = model.rules.iter().map(|rule| (effects.rule_code(model, rule), &rule.context));
        let predicates = model.predicates.values().map(|it| (effects.predicate_code(model, it), &it.context));
        let (roots, contexts): (Vec<_>, Vec<_>) = rules.chain(predicates).unzip();
        let (routines, unaliased) = (effects.routine_code(), Aliases::default());
        let aliases = Aliases::of_routines(&roots, routines);
        let needed = order.needed_summaries(model, &roots, routines);
        let summaries =
            Summaries::new(routines, |position| aliases[position].as_ref().filter(|_| needed[position]));
        let liveness = Liveness::of_loops(model, &roots, routines, &aliases);
        let (findings, multisets, traced) = Default::default();
        let mut analysis = Analysis {
            model,
            order,
            summaries,
            liveness,
            sends: Sends::of_routines(routines),
            aliases: &unaliased,
            findings,
            multisets,
            traced,
        };
        let mut callees = Vec::new();
        for (code, aliases) in routines.iter().zip(&aliases) {
            callees.push(
                aliases.as_ref().map_or_else(Findings::default, |it| analysis.judge(code, it, &callees)),
            );
        }
        for (position, (code, context)) in roots.iter().zip(contexts).enumerate() {
            let findings = analysis.judge(code, &unaliased, &callees);
            analysis.order.conclude(model, position, context, findings);
        }
        analysis.order
    }

    fn unexamined(model: &Model, stored: &HashSet<TypeId>) -> Order {
        let types = &model.types;
        let mut order = Order::default();
        for (ty, _) in types.0.iter() {
            let union =
                |sets: &[Scalarsets]| parts(&types[ty]).iter().fold(0, |all, part| all | sets[part.index()]);
            let mut involved = union(&order.involved);
            if matches!(types[ty], TypeKind::Scalarset(2..)) && stored.contains(&ty) {
                involved = Scalarsets::unbounded_shl(1, order.scalarsets.len() as u32);
                order.scalarsets.push(Scalarset { ty, obstacles: Vec::new() });
            }
            if let Form::Positions(of) = types.form(ty) {
                involved = order.involved[*of];
            }
            order.involved.push(involved);
            order.cleared.push(match types[ty] {
                TypeKind::Scalarset(_) | TypeKind::Union(_) => order.involved(types.cleared_member(ty).0),
                TypeKind::Record(ref fields) => (fields.iter().enumerate())
                    .filter(|&(position, _)| types.clears_part(ty, position))
                    .fold(0, |all, (_, field)| all | order.cleared[field.ty.index()]),
                TypeKind::Array { element, .. } => order.cleared[element.index()],
                _ => 0,
            });
        }
        order
    }

    /// Which routines can be called in a loop over a scalarset, in a multiset's test, or under a `choose`.
    fn needed_summaries(&self, model: &Model, roots: &[Vec<Node>], routines: &[Vec<Node>]) -> Vec<bool> {
        let mut needed = vec![false; routines.len()];
        let bodies = roots.iter().map(|code| (code, None));
        for (code, position) in
            bodies.chain(routines.iter().enumerate().rev().map(|(at, code)| (code, Some(at))))
        {
            let mut regions = Vec::new();
            visit(code, &mut |node| match node {
                Node::Loop(inner) if self.is_judged(model, inner) => regions.push(&inner.body),
                Node::Choose(..) => regions.push(code),
                _ => {}
            });
            // Its own loops may call it, so it is looked at after them.
            for (region, always) in regions.into_iter().map(|region| (region, true)).chain([(code, false)]) {
                if always || position.is_some_and(|own| needed[own]) {
                    visit(region, &mut |node| {
                        if let Node::Call(call) = node {
                            needed[call.routine.index()] = true;
                        }
                    });
                }
            }
        }
        needed
    }

    fn is_judged(&self, model: &Model, inner: &access::Loop) -> bool {
        matches!(inner.kind, access::LoopKind::Items { .. })
            || inner.name.is_some_and(|name| self.involved(model.locals[name].ty) != 0)
    }

    /// Takes in the findings on the rule, or else the predicate, at a position among them all.
    fn conclude(&mut self, model: &Model, position: usize, context: &[Binder], mut findings: Findings) {
        for binder in context {
            if let &Binder::Parameter { local, count, .. } = binder
                && let Local { ty, span, .. } = model.locals[local]
                && u128::from(count) != model.types.size(ty)
            {
                findings.obstruct(self.involved(ty), span, "a parameter takes only some members");
            }
        }
        if let Some((span, reason)) = findings.slot_order {
            findings.obstruct(findings.adding, span, reason);
        }
        self.reordered.extend(findings.has_conflicts.then_some(position));
        let predicate = position.checked_sub(model.rules.len());
        for (bit, Scalarset { obstacles, .. }) in (0..Scalarsets::BITS).zip(&mut self.scalarsets) {
            let found = findings.obstacles.iter().find(|(sets, ..)| sets >> bit & 1 != 0);
            let found = found.filter(|_| obstacles.last().is_none_or(|last| last.predicate != predicate));
            obstacles.extend(found.map(|&(_, span, reason)| Obstacle { span, reason, predicate }));
        }
    }

    /// The scalarsets that a type is, is indexed by or can hold. The default order knows none.
    pub fn involved(&self, ty: TypeId) -> Scalarsets {
        self.involved.get(ty.index()).copied().unwrap_or(0)
    }

    /// How to watch the loop that binds a name.
    pub fn watch(&self, local: LocalId) -> Option<Watch> {
        self.watches.get(&local).copied()
    }

    /// Whether a statement counts for [`Watch::Conflicts`].
    pub fn is_conflicting(&self, statement: Span) -> bool {
        self.conflicting.contains(&statement)
    }

    /// The conditions that a statement would skip in some orders only, and the scalarsets concerned.
    pub fn skipped(&self, statement: &Statement) -> Option<(Scalarsets, [Expr; 2])> {
        Some((*self.flags.get(&statement.span)?, access::flag_conditions(statement)?))
    }

    /// Whether the rule at a position may have to be run in every order.
    pub fn reorders(&self, rule: usize) -> bool {
        self.reordered.contains(&rule)
    }
}

impl<'a> Analysis<'a> {
    fn judge(&mut self, code: &[Node], aliases: &'a Aliases, callees: &[Findings]) -> Findings {
        self.aliases = aliases;
        visit(code, &mut |node| {
            self.judge_slots(node, code);
            match node {
                Node::Access(path, Effect::Write(Term::Cleared), span) => {
                    let sets = self.order.cleared[path.ty(self.model).index()];
                    self.findings.obstruct(sets, *span, "`clear` picks its first member");
                }
                Node::Member(ty, span) => {
                    self.findings.obstruct(self.order.involved(*ty), *span, "a constant names one member");
                }
                Node::Call(call) => {
                    callees.get(call.routine.index()).into_iter().for_each(|it| self.findings.include(it))
                }
                Node::Loop(inner) => self.judge_loop(inner),
                _ => {}
            }
        });
        std::mem::take(&mut self.findings)
    }

    fn footprint(&self, code: &[Node]) -> Footprint {
        self.summaries.footprint(code, self.aliases)
    }
}

/// The types of a model's variables, and of their parts.
fn stored_types(model: &Model) -> HashSet<TypeId> {
    let mut stored: HashSet<TypeId> = model.variables.values().map(|variable| variable.ty).collect();
    for (ty, _) in model.types.0.iter().rev() {
        if stored.contains(&ty) {
            stored.extend(parts(&model.types[ty]));
        }
    }
    stored
}

/// The types that a type is made of.
fn parts(kind: &TypeKind) -> Vec<TypeId> {
    match kind {
        TypeKind::Union(members) => members.clone(),
        TypeKind::Record(fields) => fields.iter().map(|field| field.ty).collect(),
        TypeKind::Array { index, element } => vec![*index, *element],
        TypeKind::Multiset { element, .. } => vec![*element],
        _ => Vec::new(),
    }
}
