//! Calls of routines.
//!
//! Arguments may be the same place, or parts of the state, which Rust's references cannot express.
//! So a call passes each distinct memory once, with offsets into it, and a routine has one variant
//! for each way in which it is called.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::emitter::{Access, Emitter};
use super::expression::Operand;
use super::integer::Condition;
use super::location::{Location, Memory, Owner};
use super::routine::{Passing, Variant, routine_name};
use crate::ir::{Call, Effects, LocalId, Parameter, Routine, RoutineId, Storage, TypeId, Types};
use crate::span::Span;

impl Emitter<'_> {
    /// Calls a routine, and gives its result if it has one.
    pub fn call(&mut self, call: &Call, span: Span) -> Operand {
        let arguments = self.arguments(call);
        if self.plan.model.routines[call.routine].external {
            return self.call_rust(call.routine, &arguments);
        }
        let (variant, passed) = self.pass(call, &arguments);
        if self.heavy {
            self.burn_fuel(span);
        }
        let result = self.plan.model.routines[call.routine].result.map(|ty| self.allocate(ty, Owner::Fixed));
        let out = result.iter().map(|result| result.memory.borrow(true));
        let name = routine_name(self.unit.variants.number(variant));
        let status = self.bind(quote!(#name(cx, s, #passed #(#out)*)));
        self.when(Condition::Code(quote!(#status != rt::DONE)), |this| this.leave(quote!(#status)));
        result.map_or(Operand::Undefined(Types::BOOLEAN), Operand::Packed)
    }

    /// Calls an `EXTERN` function, with each value in a memory of its own.
    fn call_rust(&mut self, function: RoutineId, arguments: &[Location]) -> Operand {
        let model = self.plan.model;
        let number = model.externs().take_while(|&(id, _)| id != function).count() as u32;
        let copies: Vec<Location> = arguments.iter().map(|at| self.allocate(at.ty, Owner::Fixed)).collect();
        copies.iter().zip(arguments).for_each(|(copy, at)| self.copy(copy, at));
        let result = self.allocate(model.routines[function].result.unwrap_or(Types::BOOLEAN), Owner::Fixed);
        let (copies, out) = (copies.iter().map(|copy| copy.memory.borrow(false)), result.memory.borrow(true));
        let status = self.bind(quote!(cx.call(#number, &[#(#copies),*], #out)));
        self.when(Condition::Code(quote!(#status != rt::DONE)), |this| this.leave(quote!(#status)));
        Operand::Packed(result)
    }

    /// The variant that these arguments need, and the Rust arguments for it.
    fn pass(&mut self, call: &Call, arguments: &[Location]) -> (Variant, TokenStream) {
        let (routine, effects) =
            (&self.plan.model.routines[call.routine], self.plan.effects.of_routine(call.routine));
        let written: Vec<&Memory> = (routine.parameters.iter().zip(arguments))
            .filter(|(parameter, at)| {
                effects.writes.contains(&Storage::Local(parameter.local)) && self.can_write(&at.memory)
            })
            .map(|(_, at)| &at.memory)
            .collect();
        let is_written = |memory: &Memory| written.iter().any(|other| other.name == memory.name);
        let writes_state = self.access == Access::Everything
            && (effects.writes.iter().any(|storage| matches!(storage, Storage::Variable(_)))
                || written.iter().any(|memory| matches!(memory.owner, Owner::State(_))));

        let mut variant =
            Variant { routine: call.routine, writes_state, memories: Vec::new(), parameters: Vec::new() };
        let mut lent: Vec<&Memory> = Vec::new();
        let mut values = Vec::new();
        for (parameter, at) in routine.parameters.iter().zip(arguments) {
            let narrow = self.plan.layout[at.ty].is_narrow();
            if narrow && !parameter.writable && !may_change(routine, effects, arguments, parameter.local, at)
            {
                variant.parameters.push(Passing::Bits);
                let bits = self.load(at);
                values.push(self.bind_code(bits));
                continue;
            }
            variant.parameters.push(if let Owner::State(_) = at.memory.owner {
                Passing::InState
            } else {
                Passing::InMemory(
                    lent.iter().position(|memory| memory.name == at.memory.name).unwrap_or_else(|| {
                        lent.push(&at.memory);
                        variant.memories.push((at.memory.words, is_written(&at.memory)));
                        lent.len() - 1
                    }),
                )
            });
            let (word, shift) = (&at.word, &at.shift);
            values.push(if narrow { quote!(#word, #shift) } else { quote!(#word) });
        }
        let memories = lent.iter().map(|memory| memory.borrow(is_written(memory)));
        (variant, quote!(#(#memories,)* #(#values,)*))
    }

    /// Each argument as a value of its parameter's type: its own place if it has one of that type.
    pub fn arguments(&mut self, call: &Call) -> Vec<Location> {
        let parameters = &self.plan.model.routines[call.routine].parameters;
        let evaluate = |(parameter, argument): (&Parameter, _)| {
            let operand = self.reference(argument);
            self.converted(operand, self.plan.model.locals[parameter.local].ty, argument.span)
        };
        parameters.iter().zip(&call.arguments).map(evaluate).collect()
    }

    /// A value in memory with this type, copied only if it needs converting.
    pub fn converted(&mut self, operand: Operand, ty: TypeId, span: Span) -> Location {
        match operand {
            Operand::Packed(at) if self.plan.model.types.identical(at.ty, ty) => Location { ty, ..at },
            operand => {
                let copy = self.allocate(ty, Owner::Fixed);
                self.assign(&copy, operand, span);
                copy
            }
        }
    }
}

/// Whether a routine can see the argument for a read-only parameter change.
fn may_change(
    routine: &Routine,
    effects: &Effects,
    arguments: &[Location],
    parameter: LocalId,
    at: &Location,
) -> bool {
    let overlaps = |owner: Owner, name: Option<&Ident>| match (at.memory.owner, owner) {
        (Owner::State(Some(variable)), Owner::State(Some(other))) => variable == other,
        (Owner::State(_), Owner::State(_)) => true,
        (Owner::Local, _) => name == Some(&at.memory.name),
        _ => false,
    };
    effects.written_before[&parameter].iter().any(|storage| match *storage {
        Storage::Variable(variable) => overlaps(Owner::State(Some(variable)), None),
        Storage::Local(local) => (routine.parameters.iter().zip(arguments)).any(|(other, argument)| {
            other.local == local && overlaps(argument.memory.owner, Some(&argument.memory.name))
        }),
    })
}
