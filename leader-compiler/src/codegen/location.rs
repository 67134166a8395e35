//! Packed values in memory: finding their parts, and moving their bits. All ordinary code
//! reaches the state through the methods of [`Emitter`] here that load, store, copy, compare and lend.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::emitter::Emitter;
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
    /// Such a word that is known, and so has no variable.
    Constant(u64),
    Array,
    Reference,
    /// The state in traced code, which only its methods reach.
    Traced,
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

    /// The Rust parameter through which it is lent.
    pub fn declaration(&self, mutable: bool) -> TokenStream {
        let (name, words, mutable) = (&self.name, self.words, mutable.then(|| quote!(mut)));
        if self.form == Form::Traced { quote!(#name: &State) } else { quote!(#name: &#mutable [u64; #words]) }
    }

    /// Code for a reference to its array of words.
    pub fn borrow(&self, mutable: bool) -> TokenStream {
        let name = &self.name;
        match (self.form, mutable) {
            (Form::Constant(bits), _) => quote!(&[#bits]),
            (Form::Word, false) => quote!(::core::array::from_ref(&#name)),
            (Form::Word, true) => quote!(::core::array::from_mut(&mut #name)),
            (Form::Array, false) => quote!(&#name),
            (Form::Array, true) => quote!(&mut #name),
            (Form::Reference | Form::Traced, _) => quote!(#name),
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

/// A `u64` with the bits of a narrow value. Its code has no effect, but may read memory.
pub enum Bits {
    Known(u64),
    Code(TokenStream),
}

impl ToTokens for Bits {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Bits::Known(bits) => bits.to_tokens(tokens),
            Bits::Code(code) => code.to_tokens(tokens),
        }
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

    pub fn in_state(&self) -> bool {
        matches!(self.memory.owner, Owner::State(_))
    }

    /// Whether it is all of a `u64` that does not change.
    pub fn is_fixed_word(&self) -> bool {
        self.alone && self.memory.form == Form::Word && self.memory.owner == Owner::Fixed
    }

    pub fn is_traced(&self) -> bool {
        self.memory.form == Form::Traced
    }

    /// The Rust place of one of its words.
    fn word_at(&self, index: usize) -> TokenStream {
        let (name, word) = (&self.memory.name, self.word.plus(index));
        if self.memory.form == Form::Word { quote!(#name) } else { quote!(#name[#word]) }
    }

    /// The Rust place of the words of a wide value.
    fn slice(&self, words: usize) -> TokenStream {
        let (name, first, end) = (&self.memory.name, &self.word, self.word.plus(words));
        if self.is_traced() {
            quote!(#name.load_words(#first, #words)[..])
        } else {
            quote!(#name[#first..#end])
        }
    }
}

impl Emitter<'_> {
    /// The state, as the memory of a variable if that is known.
    pub fn state(&self, variable: Option<VariableId>) -> Memory {
        let form = if self.unit.is_traced { Form::Traced } else { Form::Reference };
        Memory { form, ..Memory::reference("s", self.plan.layout.state.words(), Owner::State(variable)) }
    }

    pub fn state_variable(&self, variable: VariableId) -> Location {
        let ty = self.plan.model.variables[variable].ty;
        Location::whole(self.state(Some(variable)), ty).part(self.plan.layout.offset(variable), ty)
    }

    /// A narrow value that later writes leave alone.
    pub fn fix(&mut self, bits: Bits, ty: TypeId) -> Location {
        let Bits::Known(bits) = bits else { return fixed_word(self.bind(bits), ty) };
        let memory =
            Memory { form: Form::Constant(bits), ..Memory::reference(&format!("k{bits}"), 1, Owner::Fixed) };
        Location::whole(memory, ty)
    }

    /// New memory for one value, all zeros.
    pub fn allocate(&mut self, ty: TypeId, owner: Owner) -> Location {
        let words = self.plan.layout[ty].words();
        self.frame_words += words;
        let (zeros, form) =
            if words == 1 { (quote!(0u64), Form::Word) } else { (quote!([0u64; #words]), Form::Array) };
        let memory = Memory { name: self.bind_mutable(zeros), words, form, owner };
        self.declare_mutable(&memory.name, Some(&memory));
        Location::whole(memory, ty)
    }

    /// A copy that later writes leave alone.
    pub fn snapshot(&mut self, at: &Location) -> Location {
        if at.memory.owner == Owner::Fixed {
            return at.clone();
        }
        if self.plan.layout[at.ty].is_narrow() {
            return self.fix(self.load(at), at.ty);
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

    /// The bits of a narrow value.
    pub fn load(&self, at: &Location) -> Bits {
        self.load_bits(at, self.plan.layout[at.ty].bits)
    }

    /// The first `bits` bits at a location, which lie in one word.
    pub fn load_bits(&self, at: &Location, bits: usize) -> Bits {
        let (word, shift, mask, memory) = (&at.word, &at.shift, mask(bits), at.memory.borrow(false));
        let name = &at.memory.name;
        Bits::Code(match at.memory.form {
            Form::Constant(word) if shift.code.is_none() => {
                return Bits::Known(word >> shift.constant & mask);
            }
            Form::Constant(word) => quote!(rt::bits(#word, #shift, #mask)),
            Form::Traced => quote!(s.load(#word, #shift, #mask)),
            _ if at.alone || bits == WORD_BITS => at.word_at(0),
            Form::Word => quote!(rt::bits(#name, #shift, #mask)),
            Form::Array | Form::Reference => quote!(rt::load(#memory, #word, #shift, #mask)),
        })
    }

    /// Overwrites the first `bits` bits at a location, which lie in one word.
    pub fn store_bits(&mut self, at: &Location, bits: usize, value: Bits) {
        let (word, shift, mask, memory) = (&at.word, &at.shift, mask(bits), at.memory.borrow(true));
        let place = at.word_at(0);
        self.emit(match at.memory.form {
            Form::Traced => quote!(s.store(#word, #shift, #mask, #value);),
            _ if at.alone || bits == WORD_BITS => quote!(#place = #value;),
            Form::Word | Form::Constant(_) => quote!(#place = rt::with_bits(#place, #shift, #mask, #value);),
            Form::Array | Form::Reference => quote!(rt::store(#value, #memory, #word, #shift, #mask);),
        });
    }

    /// The arguments with which a support function reads or writes a value: its memory, its first
    /// word and its first bit.
    pub fn lend(&self, Location { memory, word, shift, .. }: &Location, mutable: bool) -> TokenStream {
        let memory = memory.borrow(mutable);
        quote!(#memory, #word, #shift)
    }

    /// A reference to the array of words that a wide value is, to overwrite it.
    pub fn lend_words(&self, at: &Location) -> TokenStream {
        let (words, memory, first) = (self.plan.layout[at.ty].words(), at.memory.borrow(true), &at.word);
        match at.is_traced() {
            true => quote!((&mut #memory.overwrite::<#words>(#first).0)),
            false => quote!(rt::words_at::<#words>(#memory, #first)),
        }
    }

    /// Copies between values of identical types, which are the same place or do not overlap.
    pub fn copy(&mut self, to: &Location, from: &Location) {
        let packing = &self.plan.layout[to.ty];
        let (words, is_plain) = (packing.words(), !to.is_traced() && !from.is_traced());
        if packing.is_narrow() {
            self.store_bits(to, packing.bits, self.load(from));
        } else if is_plain && words <= FEW_WORDS {
            let (to, from) =
                ((0..words).map(|word| to.word_at(word)), (0..words).map(|word| from.word_at(word)));
            self.emit(quote!(#(#to = #from;)*));
        } else if is_plain && to.memory.name == from.memory.name {
            let (memory, from, to) = (to.memory.borrow(true), &from.word, &to.word);
            self.emit(quote!(rt::move_words::<#words>(#memory, #from, #to);));
        } else {
            let (to, from) = (self.lend_words(to), from.slice(words));
            self.emit(quote!(#to.copy_from_slice(&#from);));
        }
    }

    /// Whether two values of identical types have the same bits.
    pub fn same_bits(&self, left: &Location, right: &Location) -> Condition {
        let words = self.plan.layout[left.ty].words();
        Condition::Code(if words == 1 {
            let (left, right) = (self.load(left), self.load(right));
            quote!((#left == #right))
        } else if words <= 2 * FEW_WORDS && !left.is_traced() && !right.is_traced() {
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
