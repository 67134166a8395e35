//! The function for one variant of a routine.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::RECURSION_DEPTH;
use super::describe::{Kind, Site};
use super::emitter::Emitter;
use super::expression::Operand;
use super::integer::Condition;
use super::location::{Location, Memory, Offset, Owner, fixed_word};
use super::pieces::for_each_name;
use super::unit::{Plan, Unit};
use crate::ir::{Routine, RoutineId, TypeId};

/// The variants of a routine that do not count as repeated code.
const FREE_VARIANTS: usize = 4;
/// A routine is written as soon as it is called, unless this many blocks are open.
const DEEPEST_NESTING: usize = 64;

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

/// A variant's function.
#[derive(Clone)]
pub struct Callee {
    pub name: Ident,
    /// Whether it gives a status. If not, it gives any result of one word directly.
    pub fallible: bool,
    /// Whether it takes `cx`, and whether it takes the state.
    pub takes: [bool; 2],
}

impl Unit {
    /// The function for a variant. Only one that is written before its call can go without a status,
    /// `cx` or the state.
    pub fn callee(&mut self, plan: &Plan, variant: Variant) -> Callee {
        if let Some(callee) = self.callees.get(&variant) {
            return callee.clone();
        }
        let name = format_ident!("routine_{}", self.callees.len());
        let callee = Callee { name, fallible: true, takes: [true; 2] };
        self.callees.insert(variant.clone(), callee.clone());
        let (span, count) =
            (plan.model.routines[variant.routine].span, self.variants.entry(variant.routine).or_default());
        *count += 1;
        if *count > FREE_VARIANTS && !self.repeat(|| (plan.text)(span).len(), span) {
            return callee;
        }
        if self.nesting >= DEEPEST_NESTING {
            self.unwritten.push(variant);
            return callee;
        }
        let callee = write(plan, self, &variant, false);
        self.callees.insert(variant, callee.clone());
        callee
    }
}

/// Writes a variant, in the most general form if it `is_called` already.
pub fn write(plan: &Plan, unit: &mut Unit, variant: &Variant, is_called: bool) -> Callee {
    let (routine, effects) =
        (&plan.model.routines[variant.routine], plan.effects.of_routine(variant.routine));
    let name = unit.callees[variant].name.clone();
    let mut emitter = Emitter::new(plan, unit, effects.work);
    let lend = |(index, &(words, writable))| {
        Memory::reference(&format!("m{index}"), words, if writable { Owner::Local } else { Owner::Fixed })
    };
    let memories: Vec<Memory> = variant.memories.iter().enumerate().map(lend).collect();
    let mut parameters = emitter.bind_parameters(routine, &variant.parameters, &memories);
    parameters.extend(memories.iter().map(|memory| memory.declaration(memory.owner == Owner::Local)));
    memories.iter().for_each(|memory| emitter.declare_mutable(&memory.name, Some(memory)));
    let mut word = None;
    emitter.result = routine.result.map(|ty| match plan.layout[ty].words() {
        1 => word.insert(emitter.allocate(ty, Owner::Local)).clone(),
        words => {
            let memory = Memory::reference("result", words, Owner::Local);
            parameters.push(memory.declaration(true));
            emitter.declare_mutable(&memory.name, Some(&memory));
            Location::whole(memory, ty)
        }
    });

    if effects.recursive {
        emitter.fail_if(Condition::Code(quote!(cx.depth == 0u32)), |_| {
            let message = format!("`{}` calls itself more than {RECURSION_DEPTH} deep", routine.name);
            Site::new(Kind::Runtime, routine.span, message)
        });
        emitter.emit(quote!(cx.depth -= 1u32;));
    }
    emitter.body(&routine.body, |this| {
        this.fail_if(Condition::Known(routine.result.is_some()), |_| {
            let message = format!("the function `{}` ends without a `return`", routine.name);
            Site::new(Kind::Runtime, routine.span, message)
        });
    });
    if effects.recursive {
        emitter.emit(quote!(cx.depth += 1u32;));
    }

    let is_general = is_called || effects.recursive;
    let fallible = is_general || emitter.exits > 0;
    let (ending, output) = match (fallible, word.map(|word| emitter.load(&word))) {
        (true, Some(word)) => {
            parameters.push(quote!(result: &mut u64));
            (quote!(*result = #word; rt::DONE), quote!(rt::Status))
        }
        (true, None) => (quote!(rt::DONE), quote!(rt::Status)),
        (false, Some(word)) => (quote!(#word), quote!(u64)),
        (false, None) => (quote!(), quote!(())),
    };
    emitter.emit(ending);
    let state = emitter.state(None).declaration(variant.writes_state);
    let activations = if effects.recursive { RECURSION_DEPTH as usize + 1 } else { 1 };
    let (unit, body) = emitter.into_body(activations);
    let mut takes = [is_general; 2];
    for_each_name(body.clone(), &mut |name| takes = [takes[0] | (name == "cx"), takes[1] | (name == "s")]);
    let (context, state) =
        (takes[0].then(|| quote!(cx: &mut rt::StepContext,)), takes[1].then(|| quote!(#state,)));
    unit.functions.push(quote!(fn #name(#context #state #(#parameters),*) -> #output { #body }));
    Callee { name, fallible, takes }
}

impl Emitter<'_> {
    /// Binds a routine's parameters, and gives their Rust declarations.
    pub fn bind_parameters(
        &mut self,
        routine: &Routine,
        passing: &[Passing],
        memories: &[Memory],
    ) -> Vec<TokenStream> {
        let mut declarations = Vec::new();
        for (parameter, passing) in routine.parameters.iter().zip(passing) {
            let ty = self.plan.model.locals[parameter.local].ty;
            let at = match *passing {
                Passing::Bits => {
                    let name = self.name();
                    declarations.push(quote!(#name: u64));
                    fixed_word(name, ty)
                }
                Passing::InState => self.offsets_into(self.state(None), ty, &mut declarations),
                Passing::InMemory(index) => self.offsets_into(memories[index].clone(), ty, &mut declarations),
            };
            self.bindings.insert(parameter.local, Operand::Packed(at));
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
        let word = if memory.words == 1 { Offset::default() } else { word };
        Location { memory, word, shift, ty, alone: false }
    }

    /// The Rust arguments for the parameter that [`Emitter::bind_parameters`] declares.
    pub fn argument(&self, at @ Location { word, shift, .. }: &Location, passing: Passing) -> TokenStream {
        match passing {
            Passing::Bits => self.load(at).into_token_stream(),
            _ if self.plan.layout[at.ty].is_narrow() => quote!(#word, #shift),
            _ => quote!(#word),
        }
    }
}
