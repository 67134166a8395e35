//! Calls, which are followed into their routines.

use super::facts::{Base, Facts};
use super::flow::Flow;
use super::values::{Binding, Leaves, Spot};
use crate::ir::{Call, Expr, ExprKind, Routine, RoutineId, Storage, TypeId, TypeKind};

/// How many calls within each other are followed.
const DEPTH: usize = 32;

impl Flow<'_> {
    /// Follows the calls within some expressions, which may run in any order and any number of times.
    pub fn evaluate<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expr>) {
        let (mut pending, mut calls) = (Vec::from_iter(expressions), Vec::new());
        while let Some(expression) = pending.pop() {
            match &expression.kind {
                ExprKind::Call(call) if self.matters(call.routine) => calls.push(call),
                _ => pending.extend(expression.operands()),
            }
        }
        if !calls.is_empty() {
            self.repeatedly(|this| {
                calls.iter().for_each(|call| _ = this.repeatedly(|this| _ = this.call(call)))
            });
        }
    }

    /// Whether a call whose result is not stored can change anything or show Rust code a value.
    fn matters(&self, id: RoutineId) -> bool {
        let is_outside = |storage: &Storage| match storage {
            Storage::Variable(_) => true,
            Storage::Local(local) => self.model.routines[id].parameters.iter().any(|it| it.local == *local),
        };
        self.has_externs || self.effects.of_routine(id).writes.iter().any(is_outside)
    }

    /// What a parameter or an alias of a type stands for.
    pub fn binding(&mut self, value: &Expr, ty: TypeId) -> Binding {
        self.fixed(value).unwrap_or_else(|| match &value.kind {
            ExprKind::Read(place) if self.model.types.identical(place.ty, ty) => {
                Binding::Place(self.locate(place))
            }
            _ => Binding::Place(self.copy_of(value, ty)),
        })
    }

    pub fn call(&mut self, call: &Call) -> Leaves {
        let (model, first_local) = (self.model, self.locals);
        let routine = &model.routines[call.routine];
        let arguments: Vec<Binding> = (routine.parameters.iter().zip(&call.arguments))
            .map(|(parameter, argument)| self.binding(argument, model.locals[parameter.local].ty))
            .collect();
        let result = routine.result.map(|ty| self.fresh(ty));
        let value = if routine.external {
            self.call_rust(routine, &arguments, result)
        } else if self.calls.contains(&call.routine) || self.calls.len() == DEPTH {
            self.assume_the_worst(call.routine, &arguments);
            self.unfollowed.insert(call.routine);
            result.map_or(Vec::new(), |result| vec![false; self.leaves(&result).len()])
        } else {
            self.bindings.extend(routine.parameters.iter().map(|parameter| parameter.local).zip(arguments));
            self.enter(call.routine, result)
        };
        self.facts.forget_locals(first_local);
        let never_undefined = |ty| !matches!(model.types[ty], TypeKind::Scalarset(_) | TypeKind::Union(_));
        match routine.result {
            Some(ty) if model.types.is_simple(ty) && (routine.external || never_undefined(ty)) => vec![true],
            _ => value,
        }
    }

    /// A call that was not followed may show Rust code anything, so its routine is followed once
    /// with nothing defined. The latest goes first, since it calls only itself and earlier ones.
    pub fn follow_the_rest(&mut self) {
        while let Some(&id) = self.unfollowed.last().filter(|_| self.has_externs) {
            let routine = &self.model.routines[id];
            self.begin(&[], true);
            for parameter in &routine.parameters {
                let spot = self.fresh(self.model.locals[parameter.local].ty);
                self.bindings.insert(parameter.local, Binding::Place(spot));
            }
            let result = routine.result.map(|ty| self.fresh(ty));
            self.enter(id, result);
            self.unfollowed.remove(&id);
        }
    }

    fn enter(&mut self, id: RoutineId, result: Option<Spot>) -> Leaves {
        let exits = std::mem::replace(&mut self.exits, Facts::unreachable());
        let outer = std::mem::replace(&mut self.result, result.clone());
        self.calls.push(id);
        self.body(&self.model.routines[id].body, result.is_none());
        self.calls.pop();
        (self.exits, self.result) = (exits, outer);
        result.map_or(Vec::new(), |result| self.load(&result))
    }

    /// Rust code sees the arguments, and may leave undefined whatever is optional in the result.
    fn call_rust(&mut self, routine: &Routine, arguments: &[Binding], result: Option<Spot>) -> Leaves {
        for (parameter, argument) in routine.parameters.iter().zip(arguments) {
            let Binding::Place(spot) = argument else { continue };
            let (value, formal) = (self.load(spot), self.fresh(self.model.locals[parameter.local].ty));
            self.show(&formal, &value);
        }
        let leaves = result.map_or(Vec::new(), |result| self.leaves(&result));
        leaves.iter().map(|leaf| leaf.holder.is_none_or(|holder| !self.optional.contains(&holder))).collect()
    }

    fn assume_the_worst(&mut self, id: RoutineId, arguments: &[Binding]) {
        let parameters = &self.model.routines[id].parameters;
        for storage in &self.effects.of_routine(id).writes {
            let spot = match *storage {
                Storage::Variable(id) => Spot::whole(Base::State(id), self.model.variables[id].ty),
                Storage::Local(local) => {
                    match parameters.iter().zip(arguments).find(|(it, _)| it.local == local) {
                        Some((_, Binding::Place(spot))) => spot.clone(),
                        _ => continue,
                    }
                }
            };
            let nothing = vec![false; self.leaves(&spot).len()];
            self.store(&spot, &nothing);
        }
    }
}
