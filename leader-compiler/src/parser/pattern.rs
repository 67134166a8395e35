//! `match`, and the patterns that it and `is` take.

use super::{BRACES, Parser};
use crate::ast::Name;
use crate::ast::data::{Arm, Match, Pattern, PatternKind};
use crate::diagnostic::Outcome;
use crate::lexer::Token;

impl Parser<'_> {
    pub(super) fn at_match(&self) -> bool {
        self.at_data_word("match") && self.operand_follows()
    }

    pub(super) fn at_match_closer(&self) -> bool {
        self.at_data_word("endmatch")
    }

    pub(super) fn match_of<T>(&mut self, body: fn(&mut Self) -> Outcome<T>) -> Outcome<Match<T>> {
        self.block("match", |parser| {
            let (subject, mut arms) = (parser.match_subject()?, Vec::new());
            while parser.eat(Token::Case) {
                arms.push(parser.scoped(|parser| parser.arm(body))?);
            }
            let otherwise = parser.eat(Token::Else).then(|| body(parser)).transpose()?;
            Ok(Match { subject, arms, otherwise })
        })
    }

    fn match_subject(&mut self) -> Outcome<crate::ast::Expr> {
        let start = self.position;
        let subject = self.expr();
        if subject.is_err() {
            self.skip_to(start, &[]);
        } else if !self.at(Token::Case) {
            return Err(self.expected("`case`"));
        }
        subject
    }

    fn arm<T>(&mut self, body: fn(&mut Self) -> Outcome<T>) -> Outcome<Arm<T>> {
        let head = self.header(&[Token::Colon], |parser| {
            let mut patterns = vec![parser.data_pattern()?];
            while parser.eat(Token::Comma) || parser.eat(Token::Or) {
                patterns.push(parser.data_pattern()?);
            }
            Ok((patterns, parser.filter()?))
        });
        let (patterns, condition) = head.unwrap_or_default();
        Ok(Arm { patterns, condition, body: body(self)? })
    }

    pub(super) fn data_pattern(&mut self) -> Outcome<Pattern> {
        let start = self.span();
        let is_truth = self.at_builtin("true") || self.at_builtin("false");
        let kind = match (self.token(), self.peek(1)) {
            (token, _) if is_truth || matches!(token, Token::Integer | Token::Minus) => {
                PatternKind::Literal(self.prefixed()?)
            }
            (Token::Name, Token::OpenParen) => {
                PatternKind::Positional(self.name()?, self.list_in_parens(Self::data_pattern)?)
            }
            (Token::Name, Token::OpenBrace) => {
                let name = self.name()?;
                PatternKind::Fields(name, self.nested(|parser| parser.between(BRACES, Self::field_patterns))?)
            }
            (Token::Name, _) => {
                let name = self.name()?;
                self.declare([&name]);
                PatternKind::Name(name)
            }
            _ => return Err(self.expected("a pattern")),
        };
        Ok(Pattern { kind, span: self.since(start) })
    }

    /// Any field may be left out, so Rust's `..` is allowed and means nothing.
    fn field_patterns(&mut self) -> Outcome<Vec<(Name, Option<Pattern>)>> {
        let mut fields = Vec::new();
        while self.at(Token::Name) {
            let name = self.name()?;
            let pattern = self.eat(Token::Colon).then(|| self.data_pattern()).transpose()?;
            self.declare(pattern.is_none().then_some(&name));
            fields.push((name, pattern));
            if !self.eat(Token::Comma) {
                break;
            }
        }
        self.eat(Token::DotDot);
        Ok(fields)
    }
}
