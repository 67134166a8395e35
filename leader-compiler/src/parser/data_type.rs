//! The types of options, sets and sequences, and enums whose variants have fields.

use super::{BRACES, BRACKETS, Parser};
use crate::ast::data::{DataType, Variant};
use crate::ast::{Name, TypeKind, Typed};
use crate::diagnostic::Outcome;
use crate::lexer::Token;

impl Parser<'_> {
    /// Parses the type of an option, a set or a sequence, if one starts here.
    pub(super) fn data_type(&mut self) -> Option<Outcome<TypeKind>> {
        // No other type goes on in this way, so these words are keywords even where they are names.
        let starts = |word: &str| {
            self.text().eq_ignore_ascii_case(word) && matches!(self.peek(1), Token::Of | Token::OpenBracket)
        };
        let parse: fn(&mut Self) -> Outcome<DataType> = match self.token() {
            Token::Name if starts("option") => |parser| Ok(DataType::Option(*parser.element()?)),
            Token::Name if starts("set") => Self::set_type,
            Token::Name if starts("sequence") => Self::sequence_type,
            _ => return None,
        };
        self.bump();
        Some(self.nested(parse).map(|ty| TypeKind::Data(Box::new(ty))))
    }

    fn set_type(&mut self) -> Outcome<DataType> {
        let capacity = self.at(Token::OpenBracket).then(|| self.between(BRACKETS, Self::expr)).transpose()?;
        Ok(DataType::Set { capacity, element: *self.element()? })
    }

    fn sequence_type(&mut self) -> Outcome<DataType> {
        if !self.eat(Token::OpenBracket) {
            return Err(self.expected("a capacity in `[` and `]`"));
        }
        let first = self.expr()?;
        let last = self.eat(Token::DotDot).then(|| self.expr()).transpose()?;
        self.expect(Token::CloseBracket)?;
        Ok(DataType::Sequence { first, last, element: *self.element()? })
    }

    pub(super) fn enumeration(&mut self) -> Outcome<TypeKind> {
        self.bump();
        let variants = self.between(BRACES, |parser| parser.commas(Self::variant))?;
        self.declare(variants.iter().map(|variant| &variant.name));
        Ok(match variants.iter().all(|variant| variant.fields.is_empty()) {
            true => TypeKind::Enum(variants.into_iter().map(|variant| variant.name).collect()),
            false => TypeKind::Data(Box::new(DataType::Variants(variants))),
        })
    }

    fn variant(&mut self) -> Outcome<Variant> {
        let name = self.name()?;
        let fields = match self.token() {
            Token::OpenBrace => self.nested(|parser| parser.between(BRACES, Self::variant_fields))?,
            Token::OpenParen => (self.list_in_parens(Self::ty)?.into_iter().enumerate())
                .map(|(at, ty)| Typed { names: vec![Name { text: at.to_string(), span: ty.span }], ty })
                .collect(),
            _ => Vec::new(),
        };
        Ok(Variant { name, fields })
    }

    /// Fields with commas between them, as in Rust, or semicolons, as in a record.
    fn variant_fields(&mut self) -> Outcome<Vec<Typed>> {
        let mut fields = Vec::new();
        while !self.at(Token::CloseBrace) {
            fields.push(self.typed()?);
            self.eat(Token::Comma);
            self.skip_semicolons();
        }
        Ok(fields)
    }
}
