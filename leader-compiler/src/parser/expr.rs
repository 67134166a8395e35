//! Operators, by precedence climbing.

use super::Parser;
use crate::ast::data::DataExpr;
use crate::ast::{Chain, Expr, ExprKind, Infix, Prefix};
use crate::diagnostic::{Diagnostic, Outcome};
use crate::ir::{Comparison, Operator};
use crate::lexer::Token;

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Conditional,
    Implies,
    Until,
    OrOr,
    AndAnd,
    Or,
    Xor,
    And,
    Compare,
    Shift,
    Sum,
    Product,
}

fn infix(token: Token) -> Option<(Infix, Level)> {
    let compare = |comparison| (Infix::Compare(comparison), Level::Compare);
    let arithmetic = |operator, level| (Infix::Arithmetic(operator), level);
    let junction = |all, bitwise, level| (Infix::Junction { all, bitwise }, level);
    Some(match token {
        Token::Implies => (Infix::Implies, Level::Implies),
        Token::OrOr => junction(false, false, Level::OrOr),
        Token::AndAnd => junction(true, false, Level::AndAnd),
        Token::Or => junction(false, true, Level::Or),
        Token::And => junction(true, true, Level::And),
        Token::Caret => arithmetic(Operator::BitXor, Level::Xor),
        Token::Equal => compare(Comparison::Equal),
        Token::NotEqual => compare(Comparison::NotEqual),
        Token::Less => compare(Comparison::Less),
        Token::LessOrEqual => compare(Comparison::LessOrEqual),
        Token::Greater => compare(Comparison::Greater),
        Token::GreaterOrEqual => compare(Comparison::GreaterOrEqual),
        Token::ShiftLeft => arithmetic(Operator::ShiftLeft, Level::Shift),
        Token::ShiftRight => arithmetic(Operator::ShiftRight, Level::Shift),
        Token::Plus => arithmetic(Operator::Add, Level::Sum),
        Token::Minus => arithmetic(Operator::Subtract, Level::Sum),
        Token::Star => arithmetic(Operator::Multiply, Level::Product),
        Token::Slash => arithmetic(Operator::Divide, Level::Product),
        Token::Percent => arithmetic(Operator::Remainder, Level::Product),
        _ => return None,
    })
}

pub(super) fn is_infix(token: Token) -> bool {
    infix(token).is_some()
}

pub(super) fn starts_expr(token: Token) -> bool {
    use Token::*;
    matches!(
        token,
        Name | Integer | OpenParen | Not | Minus | Plus | Tilde | Forall | Exists | IsUndefined | Invalid
    ) || matches!(token, OpenBrace | OpenBracket)
}

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> Outcome<Expr> {
        let condition = self.tighter_than(Level::Conditional)?;
        if self.at(Token::Question) {
            self.nested(|parser| parser.conditional(condition))
        } else {
            Ok(condition)
        }
    }

    fn conditional(&mut self, condition: Expr) -> Outcome<Expr> {
        let first = self.between((Token::Question, Token::Colon), Self::expr)?;
        let second = self.expr()?;
        let span = self.since(condition.span);
        Ok(Expr { kind: ExprKind::Conditional(Box::new([condition, first, second])), span })
    }

    fn operator(&self) -> Option<(Infix, Level)> {
        if self.at_word("until") { Some((Infix::Until, Level::Until)) } else { infix(self.token()) }
    }

    fn tighter_than(&mut self, floor: Level) -> Outcome<Expr> {
        let mut left = self.prefixed()?;
        loop {
            left = match self.operator() {
                Some((_, level)) if level > floor => self.chain(left, level)?,
                None if floor < Level::Compare && self.at_test() => self.data_test(left)?,
                _ => return Ok(left),
            };
        }
    }

    /// Whether an operand starts after the next token.
    pub(super) fn operand_follows(&self) -> bool {
        starts_expr(self.peek(1))
    }

    fn at_test(&self) -> bool {
        // In a process, a declaration with no `;` may stand before `in(port)`.
        let is_input =
            self.process_word().is_some() && self.starts_line() && self.peek(1) == Token::OpenParen;
        self.at_word("is") || self.at_word("in") && !is_input
    }

    /// `value is pattern` or `value in collection`, which bind as comparisons do.
    fn data_test(&mut self, value: Expr) -> Outcome<Expr> {
        let (start, is_pattern) = (value.span, self.at_word("is"));
        self.bump();
        let test = match is_pattern {
            true => DataExpr::Is(value, self.data_pattern()?),
            false => DataExpr::In(value, self.tighter_than(Level::Compare)?),
        };
        if self.at_test() || self.operator().is_some_and(|(_, level)| level >= Level::Compare) {
            return Err(self.report(self.unchainable(Level::Compare)));
        }
        Ok(Expr { kind: ExprKind::Data(Box::new(test)), span: self.since(start) })
    }

    fn chain(&mut self, first: Expr, level: Level) -> Outcome<Expr> {
        let start = first.span;
        let mut chain = Chain { operands: vec![first], operators: Vec::new() };
        while let Some((operator, _)) = self.operator().filter(|&(_, next)| next == level) {
            if !chain.operators.is_empty() && matches!(level, Level::Implies | Level::Until | Level::Compare)
            {
                return Err(self.report(self.unchainable(level)));
            }
            chain.operators.push((operator, self.bump()));
            chain.operands.push(self.tighter_than(level)?);
        }
        Ok(Expr { kind: ExprKind::Chain(chain), span: self.since(start) })
    }

    fn unchainable(&self, level: Level) -> Diagnostic {
        let operator = self.text();
        match level {
            Level::Compare => Diagnostic::at(self.span(), "comparisons do not chain")
                .note("join two comparisons with `&`, or add brackets"),
            _ => Diagnostic::at(self.span(), format!("`{operator}` does not chain"))
                .note(format!("write `(a {operator} b) {operator} c` or `a {operator} (b {operator} c)`")),
        }
    }

    pub(super) fn prefixed(&mut self) -> Outcome<Expr> {
        let prefix = match self.token() {
            Token::Not => Prefix::Not,
            Token::Minus => Prefix::Minus,
            Token::Plus => Prefix::Plus,
            Token::Tilde => Prefix::Complement,
            _ if self.at_word("always") && starts_expr(self.peek(1)) => Prefix::Always,
            _ if self.at_word("eventually") && starts_expr(self.peek(1)) => Prefix::Eventually,
            _ => return self.operand(),
        };
        let start = self.bump();
        let operand = self.nested(|parser| match prefix {
            Prefix::Not => parser.tighter_than(Level::And),
            // These take all they can. The checker refuses what could be read another way.
            Prefix::Always | Prefix::Eventually => parser.expr(),
            Prefix::Minus | Prefix::Plus | Prefix::Complement => parser.prefixed(),
        })?;
        Ok(Expr { kind: ExprKind::Prefix(prefix, Box::new(operand)), span: self.since(start) })
    }
}
