//! From statements and expressions to [`Node`]s. Only this module resolves names, aliases and places.

mod expression;
mod statement;

use std::collections::HashMap;
use std::mem::{replace, take};

use crate::ir::access::node::{Arm, Effect, Invocation, Node};
use crate::ir::access::path::{Base, Path, Step, Term};
use crate::ir::*;
use crate::span::Span;

pub struct Resolver<'a> {
    model: &'a Model,
    /// For each routine so far, whether it leaves all but its own variables alone.
    pure: &'a [bool],
    names: HashMap<LocalId, Path>,
    result: Option<TypeId>,
    nodes: Vec<Node>,
    statement: Span,
    /// The copies and temporaries that are in use.
    temporaries: u32,
}

impl<'a> Resolver<'a> {
    pub fn new(model: &'a Model, pure: &'a [bool]) -> Self {
        let (names, result, nodes, statement, temporaries) = Default::default();
        Resolver { model, pure, names, result, nodes, statement, temporaries }
    }

    pub fn routine(mut self, routine: &Routine) -> Vec<Node> {
        (self.result, self.statement) = (routine.result, routine.span);
        for (position, parameter) in routine.parameters.iter().enumerate() {
            self.bind(parameter.local, Base::Parameter(position, parameter.local));
        }
        self.body(&routine.body);
        self.nodes
    }

    /// A rule, a predicate, or a part of a process.
    pub fn code(
        mut self,
        context: &[Binder],
        test: Option<&Expr>,
        variables: &[LocalId],
        body: &[Statement],
    ) -> Vec<Node> {
        for binder in context {
            match binder {
                Binder::Parameter { local, .. } => _ = self.bind(*local, Base::Counter(*local)),
                Binder::Alias(alias) => self.alias(alias),
                Binder::Choose { local, multiset } => {
                    self.statement = multiset.span;
                    let multiset = self.read(multiset);
                    self.bind(*local, Base::Slot(*local));
                    self.nodes.push(Node::Choose(*local, multiset));
                }
            }
        }
        if let Some(test) = test {
            self.statement = test.span;
            self.value(test);
        }
        self.nodes.extend(variables.iter().copied().map(Node::Declare));
        self.block(body);
        self.nodes
    }

    /// Gives the place of the result.
    fn call(&mut self, call: &Call) -> Option<Path> {
        let (model, routine) = (self.model, call.routine);
        let arguments: Vec<Path> = (model.routines[routine].parameters.iter().zip(&call.arguments))
            .map(|(parameter, argument)| self.reference(argument, model.locals[parameter.local].ty))
            .collect();
        // Rust code has no statements of its own, so its reads belong to this one.
        if model.routines[routine].external {
            arguments.iter().for_each(|argument| self.access(argument.clone(), Effect::Read));
        }
        let result = model.routines[routine].result.map(|ty| Base::Temporary(self.temporary(), ty).into());
        self.nodes.push(Node::Call(Invocation { routine, arguments, result: result.clone() }));
        result
    }

    /// An alias keeps its place, so each index that could change is copied.
    fn alias(&mut self, alias: &Alias) {
        let path = self.reference(&alias.value, alias.value.ty).map(|index| {
            let mut is_fixed =
                |path: &Path| matches!(path.base, Base::Counter(_) | Base::Slot(_) | Base::Copy(..));
            if index.rests_on(&mut is_fixed) {
                index.clone()
            } else {
                Term::load(self.copy(index.clone(), Types::INTEGER))
            }
        });
        self.names.insert(alias.local, path);
    }

    /// A place of this type as itself, and any other expression as a copy.
    fn reference(&mut self, expression: &Expr, ty: TypeId) -> Path {
        match &expression.kind {
            ExprKind::Read(place) if self.model.types.identical(place.ty, ty) => self.locate(place),
            _ => {
                let value = self.value(expression);
                self.copy(value, ty)
            }
        }
    }

    /// Evaluates a place's indices, but does not read it.
    fn locate(&mut self, place: &Place) -> Path {
        let mut path = match &place.root {
            Root::Variable(variable) => Base::Variable(*variable).into(),
            Root::Local(local) => self.names.get(local).cloned().unwrap_or(Base::Local(*local).into()),
            Root::Value(value) => self.reference(value, value.ty),
        };
        for selector in &place.path {
            path.steps.push(match selector {
                Selector::Field(position) => Step::Field(*position),
                Selector::Index(index) => Step::Index(self.value(index)),
                Selector::Slot(slot) => Step::Slot(self.value(slot)),
            });
            if let Selector::Slot(_) = selector {
                self.access(path.then(&[Step::Occupancy]), Effect::Read);
            }
        }
        path
    }

    /// The path that a place would have, with no trace in the code.
    fn peek(&mut self, place: &Place) -> Path {
        let before = self.nodes.len();
        let path = self.locate(place);
        self.nodes.truncate(before);
        path
    }

    fn read(&mut self, place: &Place) -> Path {
        let path = self.locate(place);
        if !path.base.is_transient() && !matches!(path.base, Base::Counter(_)) {
            self.access(path.clone(), Effect::Read);
        }
        path
    }

    fn write(&mut self, place: &Place, value: Term) {
        let path = self.locate(place);
        self.access(path, Effect::Write(value));
    }

    fn store(&mut self, base: Base, value: &Expr) {
        let value = self.value(value);
        self.access(base.into(), Effect::Write(value));
    }

    fn copy(&mut self, value: Term, ty: TypeId) -> Path {
        let copy = Path::from(Base::Copy(self.temporary(), ty));
        self.access(copy.clone(), Effect::Write(value));
        copy
    }

    fn temporary(&mut self) -> u32 {
        self.temporaries += 1;
        self.temporaries
    }

    fn bind(&mut self, name: LocalId, base: Base) -> Path {
        self.names.insert(name, base.into());
        base.into()
    }

    fn access(&mut self, path: Path, effect: Effect) {
        self.nodes.push(Node::Access(path, effect, self.statement));
    }

    /// `resolve` resolves an arm's test, and gives its body.
    fn branch<T>(
        &mut self,
        arms: impl IntoIterator<Item = T>,
        mut resolve: impl FnMut(&mut Self, T) -> Vec<Node>,
    ) {
        let outer = take(&mut self.nodes);
        let arms = arms.into_iter().map(|arm| {
            let body = resolve(self, arm);
            Arm { test: take(&mut self.nodes), body }
        });
        let branch = Node::Branch(arms.collect());
        self.nodes = outer;
        self.nodes.push(branch);
    }

    /// Operands that run in turn, until any one of them decides.
    fn short_circuit<T>(
        &mut self,
        operands: impl IntoIterator<Item = T>,
        mut resolve: impl FnMut(&mut Self, T),
    ) {
        self.branch(operands, |this, operand| {
            resolve(this, operand);
            Vec::new()
        });
        self.nodes.pop_if(|branch| matches!(branch, Node::Branch(arms) if arms.is_empty()));
    }

    fn capture(&mut self, resolve: impl FnOnce(&mut Self)) -> Vec<Node> {
        let outer = take(&mut self.nodes);
        resolve(self);
        replace(&mut self.nodes, outer)
    }
}
