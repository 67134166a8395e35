//! Routines and their calls.
//!
//! Arguments may be the same place, or parts of the state, which Rust's references cannot express.
//! So a call passes each distinct memory once, with offsets into it, and a routine has one variant
//! for each way in which it is called.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::RECURSION_DEPTH;
use super::describe::{Kind, Site};
use super::emitter::{Access, Emitter};
use super::expression::Operand;
use super::integer::Condition;
use super::location::{Location, Memory, Offset, Owner, fixed_word};
use super::unit::{Plan, Unit};
use crate::ir::{Call, Effects, LocalId, Routine, RoutineId, Storage, TypeId, Types};
use crate::span::Span;

/// One way to call a routine.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variant {
    routine: RoutineId,
    writes_state: bool,
    /// The local memories that it is lent: their words, and whether it may write them.
    memories: Vec<(usize, bool)>,
    parameters: Vec<Passing>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Passing {
    Bits,
    InState,
    InMemory(usize),
}

impl Emitter<'_> {
    /// Calls a routine, and gives its result if it has one.
    pub fn call(&mut self, call: &Call, span: Span) -> Operand {
        let (routine, effects) =
            (&self.plan.model.routines[call.routine], self.plan.effects.of_routine(call.routine));
        let arguments = self.arguments(call);
        let written: Vec<&Memory> = (routine.parameters.iter().zip(&arguments))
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
        for (parameter, at) in routine.parameters.iter().zip(&arguments) {
            let narrow = self.plan.layout[at.ty].is_narrow();
            if narrow && !parameter.writable && !may_change(routine, effects, &arguments, parameter.local, at)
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
        let memories: Vec<_> = lent.iter().map(|memory| memory.borrow(is_written(memory))).collect();

        if self.heavy {
            self.burn_fuel(span);
        }
        let result = routine.result.map(|ty| self.allocate(ty, Owner::Fixed));
        let out = result.iter().map(|result| result.memory.borrow(true));
        let name = routine_name(self.unit.variants.number(variant));
        let status = self.bind(quote!(#name(cx, s, #(#memories,)* #(#values,)* #(#out)*)));
        self.when(Condition::Code(quote!(#status != rt::DONE)), |this| this.leave(quote!(#status)));
        result.map_or(Operand::Undefined(Types::BOOLEAN), Operand::Packed)
    }

    /// Each argument as a value of its parameter's type: its own place if it has one of that type.
    pub fn arguments(&mut self, call: &Call) -> Vec<Location> {
        let parameters = &self.plan.model.routines[call.routine].parameters;
        let evaluate = |(parameter, argument): (&crate::ir::Parameter, _)| {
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

fn routine_name(number: usize) -> Ident {
    format_ident!("routine_{number}")
}

/// Writes the variant with this number.
pub fn variant(plan: &Plan, unit: &mut Unit, number: usize) {
    let variant = unit.variants.items[number].clone();
    let (routine, effects) =
        (&plan.model.routines[variant.routine], plan.effects.of_routine(variant.routine));
    let mut emitter = Emitter::new(plan, unit, effects.work);
    let parameters = emitter.bind_parameters(routine, &variant);
    if effects.recursive {
        emitter.fail_if(Condition::Code(quote!(cx.depth == 0u32)), |_| {
            let message = format!("`{}` calls itself more than {RECURSION_DEPTH} deep", routine.name);
            Site::new(Kind::Runtime, routine.span, message)
        });
        emitter.emit(quote!(cx.depth -= 1u32;));
    }
    emitter.body(&routine.body, |this| {
        this.fail_if(Condition::Known(routine.result.is_some()), |_| {
            Site::new(
                Kind::Runtime,
                routine.span,
                format!("the function `{}` ends without a `return`", routine.name),
            )
        });
    });
    if effects.recursive {
        emitter.emit(quote!(cx.depth += 1u32;));
    }
    emitter.emit(quote!(rt::DONE));
    let name = routine_name(number);
    let activations = if effects.recursive { RECURSION_DEPTH as usize + 1 } else { 1 };
    emitter.finish(quote!(fn #name(cx: &mut rt::Context, #(#parameters),*) -> rt::Status), activations);
}

impl Emitter<'_> {
    /// Binds a routine's parameters and its result, and gives their Rust declarations.
    fn bind_parameters(&mut self, routine: &Routine, variant: &Variant) -> Vec<TokenStream> {
        let mut declarations = Vec::new();
        let lend = |name: &str, words: usize, owner: Owner, mutable: bool| {
            let (memory, mutable) = (Memory::reference(name, words, owner), mutable.then(|| quote!(mut)));
            let name = &memory.name;
            (quote!(#name: &#mutable [u64; #words]), memory)
        };
        let (declaration, state) =
            lend("s", self.plan.layout.state.words(), Owner::State(None), variant.writes_state);
        declarations.push(declaration);
        self.access = if variant.writes_state { Access::Everything } else { Access::Locals };
        let mut memories = Vec::new();
        for (index, &(words, writable)) in variant.memories.iter().enumerate() {
            let owner = if writable { Owner::Local } else { Owner::Fixed };
            let (declaration, memory) = lend(&format!("m{index}"), words, owner, writable);
            declarations.push(declaration);
            memories.push(memory);
        }
        for (parameter, passing) in routine.parameters.iter().zip(&variant.parameters) {
            let ty = self.plan.model.locals[parameter.local].ty;
            let at = match *passing {
                Passing::Bits => {
                    let name = self.name();
                    declarations.push(quote!(#name: u64));
                    fixed_word(name, ty)
                }
                Passing::InState => self.offsets_into(state.clone(), ty, &mut declarations),
                Passing::InMemory(index) => self.offsets_into(memories[index].clone(), ty, &mut declarations),
            };
            self.bindings.insert(parameter.local, Operand::Packed(at));
        }
        if let Some(ty) = routine.result {
            let (declaration, memory) = lend("result", self.plan.layout[ty].words(), Owner::Local, true);
            declarations.push(declaration);
            self.result = Some(Location::whole(memory, ty));
        }
        declarations
    }

    fn offsets_into(&mut self, memory: Memory, ty: TypeId, declarations: &mut Vec<TokenStream>) -> Location {
        let narrow = self.plan.layout[ty].is_narrow();
        let mut declare = || {
            let name = self.name();
            declarations.push(quote!(#name: usize));
            Offset::variable(name)
        };
        let (word, shift) = (declare(), if narrow { declare() } else { Offset::default() });
        Location {
            word: if memory.words == 1 { Offset::default() } else { word },
            memory,
            shift,
            ty,
            alone: false,
        }
    }
}
