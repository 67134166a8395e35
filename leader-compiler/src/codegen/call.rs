//! Calls of routines.
//!
//! Arguments may be the same place, or parts of the state, which Rust's references cannot express.
//! So a call passes each distinct memory once, with offsets into it, and a routine has one variant
//! for each way in which it is called.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::emitter::Emitter;
use super::evaluate::Evaluate;
use super::expression::Operand;
use super::location::{Location, Memory, Owner, fixed_word};
use super::pieces;
use super::routine::{Callee, Passing, Variant};
use crate::ir::{
    Call, Effects, LocalId, Parameter, Routine, RoutineId, SHORT_LOOP, Storage, TypeKind, Types,
};
use crate::span::Span;

impl Emitter<'_> {
    /// Calls a routine, and gives its result if it has one.
    pub fn call(&mut self, call: &Call, span: Span) -> Operand {
        let piece = self.plan.model.routines[call.routine].result.and_then(|_| self.open_piece());
        let result = self.invoke(call, span);
        self.close_piece(piece, |_| {
            if let Operand::Packed(at) = &result { pieces::words(&at.memory) } else { Vec::new() }
        });
        let (routine, ty) = (&self.plan.model.routines[call.routine], result.ty());
        match self.plan.model.types[ty] {
            // Its `return` has checked that it is defined.
            TypeKind::Boolean | TypeKind::Range { .. } if routine.result.is_some() && !routine.external => {
                Operand::Defined(self.unpack(result).value, ty)
            }
            _ => result,
        }
    }

    fn invoke(&mut self, call: &Call, span: Span) -> Operand {
        self.unit.nesting += 1;
        let arguments = self.arguments(call);
        self.unit.nesting -= 1;
        if self.plan.model.routines[call.routine].external {
            return self.call_rust(call.routine, &arguments);
        }
        let (variant, passed) = self.pass(call, &arguments);
        if self.heavy && u128::from(self.plan.effects.of_routine(call.routine).work) > SHORT_LOOP {
            self.burn_fuel(span);
        }
        let Callee { name, fallible, takes } = self.unit.callee(self.plan, variant);
        let (context, state) = (takes[0].then(|| quote!(cx,)), takes[1].then(|| quote!(s,)));
        let ty = self.plan.model.routines[call.routine].result;
        if let Some(ty) = ty.filter(|&ty| !fallible && self.plan.layout[ty].is_narrow()) {
            return Operand::Packed(fixed_word(self.bind(quote!(#name(#context #state #passed))), ty));
        }
        let result = ty.map(|ty| self.allocate(ty, Owner::Fixed));
        let out = result.iter().map(|result| &result.memory.name);
        let call = quote!(#name(#context #state #passed #(&mut #out)*));
        if fallible {
            self.propagate(call)
        } else {
            self.emit(quote!(#call;))
        }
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
        self.propagate(quote!(cx.call(#number, &[#(#copies),*], #out)));
        Operand::Packed(result)
    }

    /// The variant that these arguments need, and the Rust arguments for it.
    fn pass(&self, call: &Call, arguments: &[Location]) -> (Variant, TokenStream) {
        let (routine, effects) =
            (&self.plan.model.routines[call.routine], self.plan.effects.of_routine(call.routine));
        let written: Vec<&Memory> = (routine.parameters.iter().zip(arguments))
            .filter(|(parameter, _)| effects.writes.contains(&Storage::Local(parameter.local)))
            .map(|(_, at)| &at.memory)
            .collect();
        let is_written = |memory: &Memory| written.iter().any(|other| other.name == memory.name);
        let writes_state = effects.writes.iter().any(|storage| !matches!(storage, Storage::Local(_)))
            || written.iter().any(|memory| matches!(memory.owner, Owner::State(_)));

        let mut variant =
            Variant { routine: call.routine, writes_state, memories: Vec::new(), parameters: Vec::new() };
        let mut lent: Vec<&Memory> = Vec::new();
        let mut values = Vec::new();
        for (parameter, at) in routine.parameters.iter().zip(arguments) {
            let narrow = self.plan.layout[at.ty].is_narrow();
            let passing = if narrow
                && !parameter.writable
                && !may_change(routine, effects, arguments, parameter.local, at)
            {
                Passing::Bits
            } else if at.in_state() {
                Passing::InState
            } else {
                Passing::InMemory(
                    lent.iter().position(|memory| memory.name == at.memory.name).unwrap_or_else(|| {
                        lent.push(&at.memory);
                        variant.memories.push((at.memory.words, is_written(&at.memory)));
                        lent.len() - 1
                    }),
                )
            };
            variant.parameters.push(passing);
            values.push(self.argument(at, passing));
        }
        let memories = lent.iter().map(|memory| memory.borrow(is_written(memory)));
        (variant, quote!(#(#values,)* #(#memories,)*))
    }

    /// Each argument as a value of its parameter's type: its own place if it has one of that type.
    fn arguments(&mut self, call: &Call) -> Vec<Location> {
        let parameters = &self.plan.model.routines[call.routine].parameters;
        let evaluate = |(parameter, argument): (&Parameter, _)| {
            let operand = self.reference(argument);
            self.converted(operand, self.plan.model.locals[parameter.local].ty, argument.span)
        };
        parameters.iter().zip(&call.arguments).map(evaluate).collect()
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
        Storage::State => overlaps(Owner::State(None), None),
        Storage::Variable(variable) => overlaps(Owner::State(Some(variable)), None),
        Storage::Local(local) => (routine.parameters.iter().zip(arguments)).any(|(other, argument)| {
            other.local == local && overlaps(argument.memory.owner, Some(&argument.memory.name))
        }),
    })
}
