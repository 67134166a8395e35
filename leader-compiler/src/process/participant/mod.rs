//! One process's part of a rule: the stepless code before the step, and what follows it.

mod advance;

use std::collections::BTreeSet;

use super::Lowering;
use super::build::{as_local, assign, assume, copy_of, local, local_place};
use super::family::Family;
use super::graph::{Kind, NodeId};
use super::liveness::{Locals, UseDef};
use super::paths::Path;
use super::static_expr::always_fits;
use super::substitute::Substitution;
use super::term::Step;
use crate::ir::fold::{not, read};
use crate::ir::{Expr, ExprKind, LocalId, Model, Place, Statement};

pub(super) struct Participant<'f> {
    pub family: &'f Family,
    /// The process's indices, and then those of each `select` on its path.
    pub parameters: Vec<LocalId>,
    /// The process's indices, as values.
    pub indices: Vec<Expr>,
    /// Where its variables are kept that the state has no storage for.
    pub temporaries: Vec<LocalId>,
    /// The tests on its path that can be made before any code runs, which is far cheaper.
    pub guards: Vec<Expr>,
    /// The code on its path, up to the last test that is no guard.
    pub tests: Vec<Statement>,
    /// The rest of the code on its path.
    pub code: Vec<Statement>,
    /// Whether it leaves the state alone, and works on copies.
    on_copies: bool,
    names: Substitution,
    written: Locals,
    /// The fields that may hold a value.
    occupied: BTreeSet<usize>,
}

impl<'f> Participant<'f> {
    pub(super) fn new(model: &mut Model, family: &'f Family) -> Self {
        let parameters: Vec<_> = family.indices.iter().map(|&index| copy_of(model, index)).collect();
        let indices: Vec<_> = parameters.iter().map(|&parameter| local(model, parameter)).collect();
        let names = Substitution::of_locals(family.indices.iter().copied().zip(indices.clone()));
        let (temporaries, guards, tests, code, written, occupied) = Default::default();
        Participant {
            family,
            parameters,
            indices,
            temporaries,
            guards,
            tests,
            code,
            on_copies: false,
            names,
            written,
            occupied,
        }
    }

    /// Copies what is live at a wait point out of the state, so that a property can follow a path.
    pub(super) fn work_on_copies(&mut self, model: &mut Model, point: NodeId) {
        self.on_copies = true;
        for &variable in self.family.liveness.at(point) {
            let stored = read(self.family.field(&self.indices, self.family.field_of[&variable]));
            let copy = self.place(model, variable);
            self.tests.push(assign(copy, stored));
        }
    }

    /// Writes the code for a path, up to its last node.
    pub(super) fn follow(&mut self, lowering: &mut Lowering, path: &Path) {
        let Family { graph, liveness, field_of, .. } = self.family;
        self.occupied.extend(liveness.at(path.first()).iter().map(|variable| field_of[variable]));
        for (&id, &next) in path.nodes.iter().zip(&path.nodes[1..]) {
            let node = &graph.nodes[id];
            self.locate_reads(lowering.model, id);
            match &node.kind {
                Kind::Branch(condition) if next != node.next[0] => {
                    self.test(id, &not(condition.clone(), condition.span))
                }
                Kind::Await(condition) | Kind::Branch(condition) => self.test(id, condition),
                Kind::Choice(indices) => {
                    indices.iter().for_each(|&index| self.choose(lowering.model, index, next))
                }
                _ => {
                    let code = self.run(lowering, id);
                    self.code.extend(code);
                    if liveness.use_def(id).assumes {
                        self.tests.append(&mut self.code);
                    }
                }
            }
        }
        self.locate_reads(lowering.model, path.last());
    }

    /// Whether what a node reads is there before any code runs, with no test left to protect it.
    pub(super) fn can_guard(&self, node: NodeId) -> bool {
        self.tests.is_empty() && self.family.liveness.use_def(node).reads.is_disjoint(&self.written)
    }

    fn test(&mut self, node: NodeId, condition: &Expr) {
        let condition = self.value(condition);
        if self.can_guard(node) {
            self.guards.push(condition);
        } else {
            self.tests.append(&mut self.code);
            self.tests.push(assume(condition));
        }
    }

    fn choose(&mut self, model: &mut Model, index: LocalId, next: NodeId) {
        let parameter = copy_of(model, index);
        self.parameters.push(parameter);
        self.names.locals.insert(index, local(model, parameter));
        self.written.remove(&index);
        if let Some(field) =
            self.field_position(index).filter(|_| self.family.liveness.at(next).contains(&index))
        {
            self.occupied.insert(field);
            self.code.push(assign(self.family.field(&self.indices, field), local(model, parameter)));
        }
    }

    /// An expression of a node that has been reached, as the rule writes it.
    pub(super) fn value(&self, expr: &Expr) -> Expr {
        self.names.of(expr)
    }

    /// The code of a node that runs straight through, or of a write.
    pub(super) fn run(&mut self, lowering: &mut Lowering, id: NodeId) -> Vec<Statement> {
        let Family { graph, liveness, .. } = self.family;
        match &graph.nodes[id].kind {
            Kind::Call { bindings, .. } => {
                self.bind(lowering, bindings, liveness.at(graph.nodes[id].next[0]))
            }
            Kind::Compute(statement) | Kind::Step(Step::Write(statement)) => {
                liveness
                    .use_def(id)
                    .writes
                    .iter()
                    .for_each(|&variable| drop(self.target(lowering.model, variable)));
                vec![self.names.of_statement(statement)]
            }
            _ => Vec::new(),
        }
    }

    /// Gives the live parameters their values, all at once. The others' are only checked.
    fn bind(
        &mut self,
        lowering: &mut Lowering,
        bindings: &[(LocalId, Expr)],
        live: &Locals,
    ) -> Vec<Statement> {
        let (mut code, mut stores, mut overwritten) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (parameter, argument) in bindings {
            let (ty, mut value) = (lowering.model.locals[*parameter].ty, self.value(argument));
            if !live.contains(parameter) {
                let is_copy = as_local(argument).is_some() && lowering.model.types.identical(argument.ty, ty);
                let is_undefined = matches!(value.kind, ExprKind::Undefined);
                if !(is_copy
                    || is_undefined
                    || always_fits(lowering.model, argument, ty, &self.family.indices))
                {
                    code.push(assign(self.temporary(lowering.model, *parameter), value));
                }
                continue;
            }
            let (target, storage) = (self.target(lowering.model, *parameter), self.storage(*parameter));
            if as_local(argument).is_some_and(|source| self.storage(source) == storage) {
                continue;
            }
            if UseDef::reading(lowering, [argument])
                .reads
                .iter()
                .any(|&it| overwritten.contains(&self.storage(it)))
            {
                let saved = self.temporary(lowering.model, *parameter);
                code.push(assign(saved.clone(), value));
                value = read(saved);
            }
            overwritten.insert(storage);
            stores.push(assign(target, value));
        }
        code.extend(stores);
        code
    }

    /// Where to write a variable.
    pub(super) fn target(&mut self, model: &mut Model, variable: LocalId) -> Place {
        self.written.insert(variable);
        self.occupied.extend(self.field_position(variable));
        self.place(model, variable)
    }

    fn locate_reads(&mut self, model: &mut Model, node: NodeId) {
        self.family
            .liveness
            .use_def(node)
            .reads
            .iter()
            .for_each(|&variable| drop(self.place(model, variable)));
    }

    fn place(&mut self, model: &mut Model, variable: LocalId) -> Place {
        if let Some(Expr { kind: ExprKind::Read(place), .. }) = self.names.locals.get(&variable) {
            return place.clone();
        }
        let place = match self.field_position(variable) {
            Some(field) => {
                Place { span: model.locals[variable].span, ..self.family.field(&self.indices, field) }
            }
            None => self.temporary(model, variable),
        };
        self.names.locals.insert(variable, read(place.clone()));
        place
    }

    fn temporary(&mut self, model: &mut Model, like: LocalId) -> Place {
        let temporary = copy_of(model, like);
        self.temporaries.push(temporary);
        local_place(model, temporary)
    }

    fn field_position(&self, variable: LocalId) -> Option<usize> {
        self.family.field_of.get(&variable).copied().filter(|_| !self.on_copies)
    }

    /// What tells apart variables that do not share their storage: a field, or else the variable.
    fn storage(&self, variable: LocalId) -> Result<usize, LocalId> {
        self.field_position(variable).ok_or(variable)
    }
}
