//! Calls and aliases, which the walk sees through.

use super::Scalarsets;
use super::event::{Effect, Path, Storage};
use super::walk::{Binding, Frame, Walk};
use crate::ir::{self, Alias, Body, Call, Expr, ExprKind, LocalId, RoutineId};

impl Walk<'_> {
    /// A place as itself, and any other expression as its value.
    fn reference(&mut self, expression: &Expr) -> Binding {
        match &expression.kind {
            ExprKind::Read(place) => self.resolve(place),
            _ => Binding::Value(self.value(expression)),
        }
    }

    pub fn alias(&mut self, alias: &Alias) {
        let binding = self.reference(&alias.value);
        self.bindings.insert(alias.local, binding);
    }

    pub fn body(&mut self, body: &Body) {
        for &variable in &body.variables {
            let path = Path::whole(Storage::Local(self.symbol()));
            self.bindings.insert(variable, Binding::Place(path));
        }
        self.block(&body.statements);
    }

    pub fn call(&mut self, call: &Call) {
        let routine = &self.model.routines[call.routine];
        if routine.external {
            // It only reads its arguments. The checker knows which scalarsets it can see in them.
            return call.arguments.iter().for_each(|argument| _ = self.value(argument));
        }
        let pass = |(parameter, argument): (&ir::Parameter, &Expr)| {
            let same = self.model.types.identical(self.model.locals[parameter.local].ty, argument.ty);
            (
                parameter.local,
                if same { self.reference(argument) } else { Binding::Value(self.value(argument)) },
            )
        };
        let arguments: Vec<_> = routine.parameters.iter().zip(&call.arguments).map(pass).collect();
        if self.frame.routine == Some(call.routine) {
            return self.recurse(call.routine, arguments);
        }
        if self.effects.of_routine(call.routine).recursive {
            self.activate_recursive(call.routine, arguments);
        } else {
            self.activate(call.routine, arguments);
        }
    }

    fn activate(&mut self, routine: RoutineId, arguments: Vec<(LocalId, Binding)>) {
        let frame = Frame { routine: Some(routine), symbol: self.symbol(), returned: None };
        let caller = std::mem::replace(&mut self.frame, frame);
        self.bindings.extend(arguments);
        self.body(&self.model.routines[routine].body);
        if let Some(returned) = std::mem::replace(&mut self.frame, caller).returned {
            self.doubt(returned);
        }
    }

    /// Only the first activation is followed. It stands for the deeper ones as long as nothing
    /// rests on which values or places its arguments are.
    fn activate_recursive(&mut self, id: RoutineId, mut arguments: Vec<(LocalId, Binding)>) {
        let writes = self.effects.of_routine(id).writes.iter().any(|storage| match storage {
            ir::Storage::Variable(_) => true,
            ir::Storage::Local(local) => arguments.iter().any(|(parameter, _)| parameter == local),
        });
        for (_, binding) in &mut arguments {
            match binding {
                Binding::Place(_) if writes => continue,
                // Nothing changes it during the call, so it is as good as a copy.
                Binding::Place(path) => self.record(path.clone(), Effect::Read),
                Binding::Value(_) => {}
            }
            *binding = Binding::Value(self.unknown());
        }
        let (first, symbol, loops, slots) =
            (self.now(), self.symbol(), self.history.loops.len(), self.slots.len());
        self.known.clear();
        self.activate(id, arguments);
        let routine = &self.model.routines[id];
        let sets = self.history.loops[loops..].iter().fold(0, |all, inner| all | inner.sets());
        if writes || self.history.writes_beyond(first, symbol) {
            self.order.obstruct(
                sets,
                routine.span,
                "a recursive routine with side effects goes through its members",
            );
        }
        let is_simple =
            |parameter: &ir::Parameter| self.model.types.is_simple(self.model.locals[parameter.local].ty);
        if self.slots.len() > slots && !routine.parameters.iter().all(is_simple) {
            self.slot_order.push((
                Scalarsets::MAX,
                routine.span,
                "a recursive routine may mix up slots of multisets",
            ));
        }
    }

    /// A routine's call of itself may do to whole variables whatever the routine does to any part.
    fn recurse(&mut self, routine: RoutineId, arguments: Vec<(LocalId, Binding)>) {
        let effects = self.effects.of_routine(routine);
        for (touched, writes) in [(&effects.reads, false), (&effects.writes, true)] {
            for storage in touched {
                let path = match *storage {
                    ir::Storage::Variable(variable) => Path::whole(Storage::Variable(variable)),
                    ir::Storage::Local(local) => match arguments.iter().find(|(own, _)| *own == local) {
                        Some((_, Binding::Place(path))) => path.clone(),
                        _ => continue,
                    },
                };
                let effect = if writes { Effect::Write(self.unknown()) } else { Effect::Read };
                self.perhaps(|walk| walk.record(path, effect));
            }
        }
    }
}
