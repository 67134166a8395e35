//! The function for one variant of a routine.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::RECURSION_DEPTH;
use super::describe::{Kind, Site};
use super::emitter::{Access, Emitter};
use super::expression::Operand;
use super::integer::Condition;
use super::location::{Location, Memory, Offset, Owner, fixed_word};
use super::unit::{Plan, Unit};
use crate::ir::{Routine, RoutineId, TypeId};

/// One way to call a routine.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variant {
    pub routine: RoutineId,
    pub writes_state: bool,
    /// The local memories that it is lent: their words, and whether it may write them.
    pub memories: Vec<(usize, bool)>,
    pub parameters: Vec<Passing>,
}

/// How an argument arrives: as a copy, or as offsets into a memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Passing {
    Bits,
    InState,
    InMemory(usize),
}

pub fn routine_name(number: usize) -> Ident {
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
