//! Integers and conditions in generated code, each with what is known of its value.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::interval::Interval;
use crate::ir::Comparison;

/// The machine type of an [`Int`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    I64,
    I128,
}

impl Width {
    /// The type for a range, with room for the code of undefined and for a loop's last increment.
    pub fn of(Interval { low, high }: Interval) -> Width {
        const ROOMY: i128 = 1 << 61;
        if -ROOMY <= low && high <= ROOMY { Width::I64 } else { Width::I128 }
    }

    pub fn literal(self, value: i128) -> TokenStream {
        let literal = match self {
            Width::I64 => Literal::i64_suffixed(value as i64),
            Width::I128 => Literal::i128_suffixed(value),
        };
        if value < 0 { quote!((#literal)) } else { literal.into_token_stream() }
    }
}

impl ToTokens for Width {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Width::I64 => quote!(i64),
            Width::I128 => quote!(i128),
        });
    }
}

/// An integer between two bounds. Its code has no effect and reads nothing that changes, so it can
/// be used anywhere later, and more than once.
#[derive(Clone)]
pub struct Int {
    code: TokenStream,
    pub width: Width,
    pub range: Interval,
}

impl Int {
    pub fn new(code: impl ToTokens, width: Width, range: Interval) -> Int {
        Int { code: code.into_token_stream(), width, range }
    }

    /// An `i64` from 0 up to `end`.
    pub fn below(code: impl ToTokens, end: i128) -> Int {
        Int::new(code, Width::I64, Interval::new(0, end - 1))
    }

    pub fn constant(value: i128) -> Int {
        Int::new(TokenStream::new(), Width::of(Interval::only(value)), Interval::only(value))
    }

    pub fn known(&self) -> Option<i128> {
        self.range.known()
    }

    /// Its code, in a type that holds it.
    pub fn at(&self, width: Width) -> TokenStream {
        let code = &self.code;
        match self.known() {
            Some(value) => width.literal(value),
            None if width == self.width => code.clone(),
            None => quote!((#code as #width)),
        }
    }

    /// Its code, cut to an unsigned type.
    pub fn cast(&self, ty: TokenStream) -> TokenStream {
        let code = self.at(self.width);
        quote!((#code as #ty))
    }

    /// Adds a constant, where the sum is known to fit 128 bits.
    pub fn plus(&self, amount: i128) -> Int {
        if amount == 0 {
            return self.clone();
        }
        let range = self.range.plus(amount);
        let width = self.width.max(Width::of(range.hull(Interval::only(amount))));
        let (code, amount) = (self.at(width), width.literal(amount));
        match width {
            Width::I64 => Int::new(quote!((#code + #amount)), width, range),
            Width::I128 => Int::new(quote!(i128::wrapping_add(#code, #amount)), width, range),
        }
    }

    /// Its distance from `low`, which it is known not to be under.
    pub fn minus(&self, low: i128) -> Int {
        self.plus(low.wrapping_neg())
    }

    /// The same integer, where it is known to lie between two bounds.
    pub fn within(&self, bounds: Interval) -> Int {
        Int { range: self.range.clamp(bounds), ..self.clone() }
    }

    pub fn outside(&self, Interval { low, high }: Interval) -> Condition {
        let under = self.compare(Comparison::Less, &Int::constant(low));
        under.or(self.compare(Comparison::Greater, &Int::constant(high)))
    }

    pub fn compare(&self, comparison: Comparison, other: &Int) -> Condition {
        if let Some(result) = self.range.compare(comparison, other.range) {
            return Condition::Known(result);
        }
        let operator = match comparison {
            Comparison::Equal => quote!(==),
            Comparison::NotEqual => quote!(!=),
            Comparison::Less => quote!(<),
            Comparison::LessOrEqual => quote!(<=),
            Comparison::Greater => quote!(>),
            Comparison::GreaterOrEqual => quote!(>=),
        };
        let width = self.width.max(other.width);
        let (left, right) = (self.at(width), other.at(width));
        Condition::Code(quote!((#left #operator #right)))
    }
}

/// A boolean. Its code has no effect, but may read memory: use it before the next store.
#[derive(Clone)]
pub enum Condition {
    Known(bool),
    Code(TokenStream),
}

impl Condition {
    pub fn not(self) -> Condition {
        match self {
            Condition::Known(value) => Condition::Known(!value),
            Condition::Code(code) => Condition::Code(quote!((!#code))),
        }
    }

    /// Whether it has this value.
    pub fn is(self, value: bool) -> Condition {
        if value { self } else { self.not() }
    }

    pub fn and(self, other: Condition) -> Condition {
        match (self, other) {
            (Condition::Known(false), _) | (_, Condition::Known(false)) => Condition::Known(false),
            (Condition::Known(true), other) | (other, Condition::Known(true)) => other,
            (left, right) => Condition::Code(quote!((#left & #right))),
        }
    }

    pub fn or(self, other: Condition) -> Condition {
        match (self, other) {
            (Condition::Known(true), _) | (_, Condition::Known(true)) => Condition::Known(true),
            (Condition::Known(false), other) | (other, Condition::Known(false)) => other,
            (left, right) => Condition::Code(quote!((#left | #right))),
        }
    }

    /// The code of `first` where this holds, and of `second` elsewhere.
    pub fn select(&self, first: TokenStream, second: TokenStream) -> TokenStream {
        match self {
            Condition::Known(true) => first,
            Condition::Known(false) => second,
            Condition::Code(code) => quote!((if #code { #first } else { #second })),
        }
    }
}

impl ToTokens for Condition {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Condition::Known(value) => value.to_tokens(tokens),
            Condition::Code(code) => code.to_tokens(tokens),
        }
    }
}
