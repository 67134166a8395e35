//! Literals, comprehensions, aggregates, `let` and `bound`.

use super::{BRACES, BRACKETS, Parser};
use crate::ast::data::{Aggregate, DataExpr, DataStatement, Generator, Let};
use crate::ast::{Binding, Expr, ExprKind, StatementKind};
use crate::diagnostic::Outcome;
use crate::lexer::Token;

const AGGREGATES: [(&str, Aggregate); 4] =
    [("count", Aggregate::Count), ("sum", Aggregate::Sum), ("min", Aggregate::Min), ("max", Aggregate::Max)];

/// What stands in the brackets of a collection or an aggregate.
enum Contents {
    Listed(Vec<Expr>),
    Generated(Generator),
}

impl Parser<'_> {
    /// Parses a literal, an aggregate or a `match`, if one starts here.
    pub(super) fn data_operand(&mut self) -> Option<Outcome<ExprKind>> {
        let parsed = match (self.token(), self.peek(1)) {
            (Token::OpenBrace, _) => self.collection(false),
            (Token::OpenBracket, _) => self.collection(true),
            (Token::Name, Token::OpenBrace) => self.nested(Self::fields_literal),
            _ if self.at_match() => self.match_of(Self::arm_value).map(DataExpr::Match),
            (Token::Name, Token::OpenParen) => {
                let &(_, aggregate) = AGGREGATES.iter().find(|(word, _)| self.at_data_word(word))?;
                self.builtin(|parser| parser.contents(Token::CloseParen)).map(|contents| match contents {
                    Contents::Listed(arguments) => DataExpr::AggregateOf(aggregate, arguments),
                    Contents::Generated(generator) => DataExpr::Aggregate(aggregate, generator),
                })
            }
            _ => return None,
        };
        Some(parsed.map(|data| ExprKind::Data(Box::new(data))))
    }

    fn arm_value(&mut self) -> Outcome<Expr> {
        let value = self.expr()?;
        self.skip_semicolons();
        Ok(value)
    }

    fn collection(&mut self, ordered: bool) -> Outcome<DataExpr> {
        let brackets = if ordered { BRACKETS } else { BRACES };
        Ok(match self.nested(|parser| parser.between(brackets, |parser| parser.contents(brackets.1)))? {
            Contents::Listed(items) => DataExpr::List { ordered, items },
            Contents::Generated(generator) => DataExpr::Comprehension { ordered, generator },
        })
    }

    fn contents(&mut self, close: Token) -> Outcome<Contents> {
        if self.at_quantifier() {
            return self.generator(None);
        }
        let mut items = Vec::new();
        while !self.at(close) {
            items.push(self.expr()?);
            if items.len() == 1 && self.eat(Token::For) {
                return self.generator(items.pop());
            }
            if !self.eat(Token::Comma) {
                break;
            }
        }
        Ok(Contents::Listed(items))
    }

    fn generator(&mut self, value: Option<Expr>) -> Outcome<Contents> {
        let quantifiers = self.scoped(Self::quantifiers)?;
        self.within_nesting(quantifiers.len())?;
        if matches!(self.token(), Token::Do | Token::If | Token::Colon) {
            return Err(self.expected("`where` before the condition"));
        }
        Ok(Contents::Generated(Generator { value, quantifiers }))
    }

    /// `Name { a: value, b, ..base }`, where `b` is short for `b: b`.
    fn fields_literal(&mut self) -> Outcome<DataExpr> {
        let (name, mut fields) = (self.name()?, Vec::new());
        self.bump();
        while self.at(Token::Name) {
            let name = self.name()?;
            let value = match self.eat(Token::Colon) {
                true => self.expr()?,
                false => Expr { span: name.span, kind: ExprKind::Name(name.clone()) },
            };
            fields.push(Binding { name, value });
            if !self.eat(Token::Comma) && !self.eat(Token::Semicolon) {
                break;
            }
        }
        let base = self.eat(Token::DotDot).then(|| self.expr()).transpose()?;
        self.expect(Token::CloseBrace)?;
        Ok(DataExpr::Fields { name, fields, base })
    }

    pub(super) fn at_let(&self) -> bool {
        self.at_data_word("let") && self.peek(1) == Token::Name
    }

    pub(super) fn at_data_statement(&self) -> bool {
        self.at_let() || self.at_match() || self.at_bound()
    }

    fn at_bound(&self) -> bool {
        self.at_data_word("bound") && (self.peek(1) == Token::Text || self.operand_follows())
    }

    /// Parses a `let`, a `match` or a `bound`, if one starts here.
    pub(super) fn data_statement(&mut self) -> Option<Outcome<StatementKind>> {
        let parsed = if self.at_let() {
            self.let_binding().map(DataStatement::Let)
        } else if self.at_match() {
            self.match_of(|parser| Ok(parser.statements())).map(DataStatement::Match)
        } else if self.at_bound() {
            self.bump();
            self.named_condition().map(|(condition, name)| DataStatement::Bound(condition, name))
        } else {
            return None;
        };
        Some(parsed.map(|statement| StatementKind::Data(Box::new(statement))))
    }

    pub(super) fn let_binding(&mut self) -> Outcome<Let> {
        self.bump();
        if self.text() == "mut" && self.peek(1) == Token::Name {
            let mistake = self.unexpected("a name").note("a name that can change is declared with `var`");
            return Err(self.report(mistake));
        }
        let name = self.name()?;
        let ty = self.eat(Token::Colon).then(|| self.ty()).transpose()?;
        if !self.eat(Token::Equal) {
            self.expect(Token::Becomes)?;
        }
        let value = self.expr()?;
        self.declare([&name]);
        Ok(Let { name, ty, value })
    }
}
