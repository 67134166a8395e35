//! Expands the system's compositions into sequential processes, and gives each its ports.
//!
//! An indexed `parallel` is expanded once: its index stays a name. A restriction makes a private
//! copy of a port, with one more dimension for each index around it.

use std::collections::{BTreeMap, BTreeSet};

use super::build::{copy_of, local};
use super::recursion::{CallSite, calls_in, chain_to, show_cycle};
use super::static_expr::{always_fits, combinations, is_integer, is_static};
use super::substitute::Substitution;
use super::term::{Call, DefinitionId, PortId, PortUse, Term, TermKind, all_terms};
use super::{Lowering, LoweringError};
use crate::diagnostic::Diagnostic;
use crate::ir::fold::value_of;
use crate::ir::{Expr, LocalId, Types};
use crate::limits;
use crate::span::Span;

/// The most blocks that are open at once. A level of recursion takes a few.
const DEEPEST: usize = 4 * limits::NESTING;

const GROWS: &str = "starts copies of itself without bound";

/// What a part of a composition can see.
#[derive(Clone)]
pub(super) struct Scope {
    /// The definition in which it is written.
    pub owner: DefinitionId,
    /// The indices of the compositions around it.
    pub indices: Vec<LocalId>,
    /// The owner's value parameters and indices, as static expressions of `indices`.
    pub values: Substitution,
    /// What ports stand for. Any other port stands for itself.
    pub ports: BTreeMap<PortId, PortUse>,
    /// The labels of the calls around it, each with a dot after it.
    prefix: String,
    calls: Vec<CallSite>,
    depth: usize,
}

/// A sequential process, which runs once for each value of the indices around it.
pub(super) struct Component<'a> {
    pub name: String,
    pub scope: Scope,
    pub body: &'a [Term],
    pub span: Span,
}

impl Scope {
    /// One of the owner's expressions in terms of the indices, if it is static.
    fn static_value(&self, types: &Types, expr: &Expr) -> Option<Expr> {
        let names: Vec<_> = self.values.locals.keys().copied().collect();
        is_static(types, expr, &names)
            .then(|| self.values.of(expr))
            .filter(|value| is_static(types, value, &self.indices))
    }

    pub(super) fn resolve(&self, used: &PortUse) -> PortUse {
        self.ports.get(&used.port).map_or_else(|| used.clone(), |meant| meant.extended(used))
    }
}

struct Network<'l, 'a> {
    lowering: &'l mut Lowering<'a>,
    /// The definitions that hold a composition, or call one that does.
    composite: BTreeSet<DefinitionId>,
    components: Vec<Component<'a>>,
    processes: u128,
}

pub(super) fn components<'a>(
    lowering: &mut Lowering<'a>,
    system: DefinitionId,
) -> Result<Vec<Component<'a>>, LoweringError> {
    let (values, ports, prefix, calls) = Default::default();
    let scope = Scope { owner: system, indices: Vec::new(), values, ports, prefix, calls, depth: 0 };
    let body = &lowering.definitions[system].body;
    let mut network =
        Network { composite: composite(lowering), lowering, components: Vec::new(), processes: 0 };
    network.expand(body, scope)?;
    Ok(network.components)
}

fn is_composition(term: &Term) -> bool {
    matches!(term.kind, TermKind::Parallel(..) | TermKind::Restrict(..))
}

fn composite(lowering: &Lowering) -> BTreeSet<DefinitionId> {
    let mut callers: BTreeMap<DefinitionId, Vec<DefinitionId>> = BTreeMap::new();
    let mut pending = Vec::new();
    for (id, definition) in lowering.definitions.iter() {
        calls_in(&definition.body).for_each(|link| callers.entry(link.callee).or_default().push(id));
        pending.extend(all_terms(&definition.body).any(is_composition).then_some(id));
    }
    let mut composite = BTreeSet::new();
    while let Some(id) = pending.pop() {
        composite.insert(id);
        pending.extend(callers.remove(&id).into_iter().flatten());
    }
    composite
}

impl<'a> Network<'_, 'a> {
    fn expand(&mut self, block: &'a [Term], mut scope: Scope) -> Result<(), LoweringError> {
        let composes = |term: &&Term| match &term.kind {
            TermKind::Call(call) => self.composite.contains(&call.callee),
            _ => is_composition(term),
        };
        let Some(composition) = all_terms(block).find(composes) else { return self.add(block, scope) };
        scope.depth += 1;
        self.lowering.count_copy(composition.span)?;
        match block {
            _ if scope.depth > DEEPEST => Err(self.too_deep(&scope, composition.span)),
            [Term { kind: TermKind::Parallel(indices, blocks), .. }] => {
                for &index in indices {
                    let copy = copy_of(self.lowering.model, index);
                    scope.indices.push(copy);
                    scope.values.locals.insert(index, local(self.lowering.model, copy));
                }
                blocks.iter().try_for_each(|block| self.expand(block, scope.clone()))
            }
            [Term { kind: TermKind::Restrict(ports, block), span }] => {
                ports.iter().for_each(|&port| self.restrict(port, &mut scope, *span));
                self.expand(block, scope)
            }
            [Term { kind: TermKind::Call(call), span }] => {
                let scope = self.enter(call, scope, *span)?;
                self.expand(&self.lowering.definitions[call.callee].body, scope)
            }
            [Term { kind: TermKind::If(arms, otherwise), .. }] => {
                self.expand(chosen_arm(&self.lowering.model.types, arms, &scope)?.unwrap_or(otherwise), scope)
            }
            _ => Err(self.misplaced(composition, &scope)),
        }
    }

    fn add(&mut self, body: &'a [Term], scope: Scope) -> Result<(), LoweringError> {
        let (Some(first), Some(last)) = (body.first(), body.last()) else { return Ok(()) };
        let (span, definitions) = (first.span.to(last.span), self.lowering.definitions);
        self.processes = self.processes.saturating_add(combinations(self.lowering.model, &scope.indices));
        if self.processes > limits::PROCESSES {
            return Err(Diagnostic::at(
                span,
                format!("the system has more than {} processes", limits::PROCESSES),
            )
            .into());
        }
        let name = match body {
            [Term { kind: TermKind::Call(Call { label: Some((label, _)), .. }), .. }] => label,
            [Term { kind: TermKind::Call(call), .. }] => &definitions[call.callee].name,
            _ => &definitions[scope.owner].name,
        };
        self.components.push(Component { name: format!("{}{name}", scope.prefix), scope, body, span });
        Ok(())
    }

    fn restrict(&mut self, port: PortId, scope: &mut Scope, span: Span) {
        let model = &*self.lowering.model;
        let mut private = self.lowering.ports[port].clone();
        private.restricted = true;
        private.ty.dimensions.splice(..0, scope.indices.iter().map(|&index| model.locals[index].ty));
        let indices = scope.indices.iter().map(|&index| local(model, index)).collect();
        scope.ports.insert(port, PortUse { port: self.lowering.ports.alloc(private), indices, span });
    }

    /// The scope inside a definition that holds a composition.
    fn enter(&mut self, call: &Call, outer: Scope, span: Span) -> Result<Scope, LoweringError> {
        let mut inner = Scope { owner: call.callee, values: Substitution::default(), ..outer.clone() };
        for (parameter, argument) in &call.values {
            let (value, model) = (self.static_value(argument, &outer)?, &*self.lowering.model);
            if is_integer(&model.types, value.ty)
                && !always_fits(model, &value, model.locals[*parameter].ty, &outer.indices)
            {
                let message =
                    format!("this is not always in the range of `{}`", model.locals[*parameter].name);
                return Err(Diagnostic::at(argument.span, message).into());
            }
            inner.values.locals.insert(*parameter, value);
        }
        for (parameter, argument) in &call.ports {
            let indices = argument.indices.iter().map(|index| self.static_value(index, &outer));
            let argument = PortUse { indices: indices.collect::<Result<_, _>>()?, ..*argument };
            inner.ports.insert(*parameter, outer.resolve(&argument));
        }
        inner.prefix.extend(call.label.iter().map(|(label, _)| format!("{label}.")));
        inner.calls.push(CallSite { callee: call.callee, span });
        Ok(inner)
    }

    fn static_value(&self, argument: &Expr, scope: &Scope) -> Result<Expr, LoweringError> {
        if let Some(value) = scope.static_value(&self.lowering.model.types, argument) {
            return Ok(value);
        }
        let note = "use constants, operators and the indices of `parallel`";
        Err(Diagnostic::at(argument.span, "an argument of a composition must be known before the model runs")
            .note(note)
            .into())
    }

    fn too_deep(&self, scope: &Scope, span: Span) -> LoweringError {
        let calls = &scope.calls;
        let cycle = (0..calls.len()).find_map(|last| {
            let first = calls[..last].iter().position(|link| link.callee == calls[last].callee)?;
            Some(&calls[first + 1..=last])
        });
        let note = format!("compositions, with their calls and conditions, may nest {DEEPEST} deep");
        match cycle {
            Some(cycle) => show_cycle(self.lowering.definitions, cycle, GROWS).note(note).into(),
            None => Diagnostic::at(span, "this composition is nested too deeply").note(note).into(),
        }
    }

    fn misplaced(&self, composition: &Term, scope: &Scope) -> LoweringError {
        let definitions = self.lowering.definitions;
        let forks = all_terms(&definitions[scope.owner].body).filter(|term| is_composition(term));
        let mut cycles =
            forks.filter_map(|fork| chain_to(definitions, std::slice::from_ref(fork), scope.owner));
        let mistake = match cycles.next() {
            Some(cycle) => show_cycle(definitions, &cycle, GROWS),
            None => Diagnostic::at(composition.span, "a composition must be all that its process does"),
        };
        mistake.note("processes and private ports exist from the start; to begin late, wait with `in`").into()
    }
}

fn chosen_arm<'a>(
    types: &Types,
    arms: &'a [(Expr, Vec<Term>)],
    scope: &Scope,
) -> Result<Option<&'a [Term]>, LoweringError> {
    for (condition, block) in arms {
        match scope.static_value(types, condition).as_ref().and_then(value_of) {
            Some(0) => {}
            Some(_) => return Ok(Some(block)),
            None => {
                let message = "a condition around a composition must be constant";
                return Err(Diagnostic::at(condition.span, message).into());
            }
        }
    }
    Ok(None)
}
