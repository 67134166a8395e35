//! Integers and conditions in generated code, with what is known of their values.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use crate::ir::Comparison;

/// The machine type of an [`Int`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    I64,
    I128,
}

impl Width {
    /// The type for a range, with room for the code of undefined and for a loop's last increment.
    pub fn of(low: i128, high: i128) -> Width {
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
    pub low: i128,
    pub high: i128,
}

impl Int {
    pub fn new(code: impl ToTokens, width: Width, low: i128, high: i128) -> Int {
        Int { code: code.into_token_stream(), width, low, high }
    }

    pub fn constant(value: i128) -> Int {
        Int::new(TokenStream::new(), Width::of(value, value), value, value)
    }

    pub fn known(&self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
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
        let (low, high) = (self.low.wrapping_add(amount), self.high.wrapping_add(amount));
        let width = self.width.max(Width::of(low, high)).max(Width::of(amount, amount));
        let (code, amount) = (self.at(width), width.literal(amount));
        match width {
            Width::I64 => Int::new(quote!((#code + #amount)), width, low, high),
            Width::I128 => Int::new(quote!(i128::wrapping_add(#code, #amount)), width, low, high),
        }
    }

    /// Its distance from `low`, which it is known not to be under.
    pub fn minus(&self, low: i128) -> Int {
        self.plus(low.wrapping_neg())
    }

    /// The same integer, where it is known to lie between two bounds.
    pub fn within(&self, low: i128, high: i128) -> Int {
        Int { low: self.low.clamp(low, high), high: self.high.clamp(low, high), ..self.clone() }
    }

    pub fn outside(&self, low: i128, high: i128) -> Condition {
        let under = self.compare(Comparison::Less, &Int::constant(low));
        under.or(self.compare(Comparison::Greater, &Int::constant(high)))
    }

    pub fn compare(&self, comparison: Comparison, other: &Int) -> Condition {
        let extremes = [comparison.holds(self.low, other.high), comparison.holds(self.high, other.low)];
        let may_cross = self.low <= other.high && other.low <= self.high;
        let settled = match comparison {
            Comparison::Equal | Comparison::NotEqual => {
                !may_cross || self.known().and(other.known()).is_some()
            }
            _ => extremes[0] == extremes[1],
        };
        if settled {
            return Condition::Known(extremes[0]);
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
