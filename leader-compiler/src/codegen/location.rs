//! Packed values in memory: finding their parts, and moving their bits.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::emitter::{Access, Emitter};
use super::integer::{Condition, Int};
use crate::ir::{TypeId, TypeKind, VariableId};
use crate::layout::{WORD_BITS, mask};

/// Wide values of up to this many words are handled word by word.
pub const FEW_WORDS: usize = 4;

/// A Rust variable that holds packed values.
#[derive(Clone)]
pub struct Memory {
    pub name: Ident,
    pub words: usize,
    pub form: Form,
    pub owner: Owner,
}

/// The Rust type of a [`Memory`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A `u64` that holds one narrow value and nothing else.
    Word,
    Array,
    Reference,
}

/// Whose a [`Memory`] is, which settles whether it can be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// The state, and this variable of it if that is known.
    State(Option<VariableId>),
    Local,
    /// It does not change while the function runs.
    Fixed,
}

impl Memory {
    pub fn reference(name: &str, words: usize, owner: Owner) -> Memory {
        Memory { name: format_ident!("{name}"), words, form: Form::Reference, owner }
    }

    /// Code for a reference to its array of words.
    pub fn borrow(&self, mutable: bool) -> TokenStream {
        let name = &self.name;
        match (self.form, mutable) {
            (Form::Word, false) => quote!(::core::array::from_ref(&#name)),
            (Form::Word, true) => quote!(::core::array::from_mut(&mut #name)),
            (Form::Array, false) => quote!(&#name),
            (Form::Array, true) => quote!(&mut #name),
            (Form::Reference, _) => quote!(#name),
        }
    }
}

/// A `usize`: a constant, plus code that reads nothing that changes.
#[derive(Clone, Default)]
pub struct Offset {
    pub constant: usize,
    pub code: Option<Ident>,
}

impl Offset {
    pub fn variable(name: Ident) -> Offset {
        Offset { constant: 0, code: Some(name) }
    }

    pub fn plus(&self, amount: usize) -> Offset {
        Offset { constant: self.constant + amount, code: self.code.clone() }
    }
}

impl ToTokens for Offset {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match (&self.code, self.constant) {
            (None, constant) => quote!(#constant),
            (Some(code), 0) => quote!(#code),
            (Some(code), constant) => quote!((#code + #constant)),
        });
    }
}

/// Where a value lies.
#[derive(Clone)]
pub struct Location {
    pub memory: Memory,
    pub word: Offset,
    pub shift: Offset,
    pub ty: TypeId,
    /// Whether it fills its memory, so that its bits need no mask.
    pub alone: bool,
}

impl Location {
    /// A value that has a memory to itself.
    pub fn whole(memory: Memory, ty: TypeId) -> Location {
        Location { memory, word: Offset::default(), shift: Offset::default(), ty, alone: true }
    }

    /// The part that starts so many bits in.
    pub fn part(&self, offset: usize, ty: TypeId) -> Location {
        let (word, shift) = (self.word.plus(offset / WORD_BITS), self.shift.plus(offset % WORD_BITS));
        Location { memory: self.memory.clone(), word, shift, ty, alone: false }
    }

    /// The Rust place of one of its words.
    pub fn word_at(&self, index: usize) -> TokenStream {
        let (name, word) = (&self.memory.name, self.word.plus(index));
        if self.memory.form == Form::Word { quote!(#name) } else { quote!(#name[#word]) }
    }

    /// The Rust place of the words of a wide value.
    pub fn slice(&self, words: usize) -> TokenStream {
        let (name, first, end) = (&self.memory.name, &self.word, self.word.plus(words));
        quote!(#name[#first..#end])
    }

    /// Code for its first `bits` bits, which lie in one word.
    pub fn bits(&self, bits: usize) -> TokenStream {
        let (word, shift, mask) = (self.word_at(0), &self.shift, mask(bits));
        match shift {
            _ if self.alone => word,
            Offset { constant: 0, code: None } => quote!((#word & #mask)),
            _ => quote!((#word >> #shift & #mask)),
        }
    }
}

impl Emitter<'_> {
    pub fn state_variable(&self, variable: VariableId) -> Location {
        let ty = self.plan.model.variables[variable].ty;
        let state = Memory::reference("s", self.plan.layout.state.words(), Owner::State(Some(variable)));
        Location::whole(state, ty).part(self.plan.layout.offset(variable), ty)
    }

    pub fn can_write(&self, memory: &Memory) -> bool {
        match memory.owner {
            Owner::State(_) => self.access == Access::Everything,
            Owner::Local => self.access != Access::Nothing,
            Owner::Fixed => false,
        }
    }

    /// New memory for one value, all zeros.
    pub fn allocate(&mut self, ty: TypeId, owner: Owner) -> Location {
        let words = self.plan.layout[ty].words();
        self.frame_words += words;
        let (zeros, form) =
            if words == 1 { (quote!(0u64), Form::Word) } else { (quote!([0u64; #words]), Form::Array) };
        Location::whole(Memory { name: self.bind_mutable(zeros), words, form, owner }, ty)
    }

    /// A copy that later writes leave alone.
    pub fn snapshot(&mut self, at: &Location) -> Location {
        if at.memory.owner == Owner::Fixed {
            return at.clone();
        }
        if self.plan.layout[at.ty].is_narrow() {
            let bits = self.load(at);
            return fixed_word(self.bind(bits), at.ty);
        }
        let copy = self.allocate(at.ty, Owner::Fixed);
        self.copy(&copy, at);
        copy
    }

    pub fn field(&self, record: &Location, position: usize) -> Location {
        let TypeKind::Record(fields) = &self.plan.model.types[record.ty] else { return record.clone() };
        record.part(self.plan.layout[record.ty].offsets[position], fields[position].ty)
    }

    /// The element of an array or a multiset at a position that is known to exist.
    pub fn cell(&mut self, row: &Location, position: &Int) -> Location {
        let (packing, element) = (&self.plan.layout[row.ty], self.plan.element(row.ty));
        if let Some(position) = position.known() {
            return row.part(packing.cells.offset(position as usize), element);
        }
        let (position, bits) = (position.cast(quote!(usize)), packing.cells.bits);
        let mut cell = row.part(0, element);
        match packing.cells.per_word() {
            _ if packing.is_narrow() => self.advance(&mut cell.shift, quote!(#position * #bits)),
            0 | 1 => {
                let stride = bits.div_ceil(WORD_BITS);
                self.advance(&mut cell.word, quote!(#position * #stride));
            }
            per_word => {
                self.advance(&mut cell.word, quote!(#position / #per_word));
                self.advance(&mut cell.shift, quote!(#position % #per_word * #bits));
            }
        }
        cell
    }

    fn advance(&mut self, offset: &mut Offset, amount: TokenStream) {
        let earlier = offset.code.iter();
        offset.code = Some(self.bind(quote!(#(#earlier +)* #amount)));
    }

    /// Code for the bits of a narrow value.
    pub fn load(&mut self, at: &Location) -> TokenStream {
        let bits = self.plan.layout[at.ty].bits;
        match at.memory.owner {
            Owner::State(_) if self.sifting.is_some() => self.split_lanes_by(at, bits),
            _ => at.bits(bits),
        }
    }

    /// Overwrites the first `bits` bits at a location with a `u64` that has no others.
    pub fn store_bits(&mut self, at: &Location, bits: usize, value: TokenStream) {
        let (word, shift, mask) = (at.word_at(0), &at.shift, mask(bits));
        self.emit(match shift {
            _ if at.alone || bits == WORD_BITS => quote!(#word = #value;),
            Offset { constant, code: None } => {
                let others = !(mask << constant);
                quote!(#word = #word & #others | #value << #constant;)
            }
            _ => quote!(#word = #word & !(#mask << #shift) | #value << #shift;),
        });
    }

    /// Copies between values of identical types, which are the same place or do not overlap.
    pub fn copy(&mut self, to: &Location, from: &Location) {
        let packing = &self.plan.layout[to.ty];
        let words = packing.words();
        if packing.is_narrow() {
            let bits = self.load(from);
            self.store_bits(to, packing.bits, bits);
        } else if words <= FEW_WORDS {
            let (to, from) =
                ((0..words).map(|word| to.word_at(word)), (0..words).map(|word| from.word_at(word)));
            self.emit(quote!(#(#to = #from;)*));
        } else if to.memory.name == from.memory.name {
            let (name, first, end, to) = (&to.memory.name, &from.word, from.word.plus(words), &to.word);
            self.emit(quote!(#name.copy_within(#first..#end, #to);));
        } else {
            let (to, from) = (to.slice(words), from.slice(words));
            self.emit(quote!(#to.copy_from_slice(&#from);));
        }
    }

    /// Whether two values of identical types have the same bits.
    pub fn same_bits(&mut self, left: &Location, right: &Location) -> Condition {
        let words = self.plan.layout[left.ty].words();
        Condition::Code(if words == 1 {
            let (left, right) = (self.load(left), self.load(right));
            quote!((#left == #right))
        } else if words <= 2 * FEW_WORDS {
            let (left, right) =
                ((0..words).map(|word| left.word_at(word)), (0..words).map(|word| right.word_at(word)));
            quote!((#(#left ^ #right)|* == 0u64))
        } else {
            let (left, right) = (left.slice(words), right.slice(words));
            quote!((#left == #right))
        })
    }
}

/// A narrow value in a `u64` that does not change.
pub fn fixed_word(name: Ident, ty: TypeId) -> Location {
    Location::whole(Memory { name, words: 1, form: Form::Word, owner: Owner::Fixed }, ty)
}
