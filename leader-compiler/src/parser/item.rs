//! The top level: rules, and the rulesets around them.

use super::expr::{is_infix, starts_expr};
use super::operand::DO;
use super::{PARENS, Parser};
use crate::ast::{Binder, Expr, Item, ItemKind, Rule};
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::Fairness;
use crate::lexer::{Token, literal};

/// The keywords that start an item and are not reserved.
const WORDS: &[&str] = &[
    "choose",
    "assume",
    "cover",
    "liveness",
    "final",
    "fairness",
    "formula",
    "check",
    "process",
    "system",
    "extern",
    "externfun",
    "externproc",
];

impl Parser<'_> {
    pub(super) fn at_item(&self) -> bool {
        self.at_landmark()
            || matches!(self.token(), Token::Const | Token::Type | Token::Var | Token::Invariant)
            || WORDS.iter().any(|word| self.at_word(word))
            || ["step", "refines"].iter().any(|word| self.at_data_word(word))
            || self.at_mapping()
            || self.at_include()
            || (self.at(Token::Name) && self.rust_item().is_some())
    }

    /// The items up to the end of the text, or of the ruleset that is open.
    pub(super) fn items(&mut self) -> Vec<Item> {
        let mut items = Vec::new();
        let inside = !self.blocks.is_empty();
        self.skip_semicolons();
        while !(self.at(Token::EndOfFile) || (inside && self.at(Token::End)) || self.at_mapping()) {
            if self.at_item() {
                self.groups_unclear |= std::mem::take(&mut self.unbalanced);
            }
            let (start, span) = (self.position, self.span());
            if self.at_include() {
                items.extend(self.include());
            } else {
                match self.item() {
                    Ok(kind) => items.push(Item { kind, span: self.since(span) }),
                    Err(_) => self.skip_item(start),
                }
            }
            self.skip_semicolons();
        }
        items
    }

    fn skip_item(&mut self, start: usize) {
        if self.abandoned {
            return;
        }
        let failed_at = std::mem::replace(&mut self.position, start).max(start + 1);
        while self.position < failed_at || !self.at_item() {
            self.unbalanced |= self.at(Token::End);
            self.discard();
        }
    }

    fn item(&mut self) -> Outcome<ItemKind> {
        match self.token() {
            Token::Rule => self.block("rule", Self::rule).map(ItemKind::Rule),
            Token::Startstate => self.block("startstate", Self::start).map(ItemKind::Start),
            Token::Ruleset => self.group("ruleset", |parser| {
                Ok(parser.quantifiers()?.into_iter().map(Binder::Parameter).collect())
            }),
            Token::Alias => {
                self.group("alias", |parser| Ok(parser.aliases()?.into_iter().map(Binder::Alias).collect()))
            }
            _ if self.at_word("choose") => {
                self.group("choose", |parser| parser.binders(|parser| parser.binding().map(Binder::Choose)))
            }
            Token::Const | Token::Type | Token::Var => {
                self.only_at_top_level();
                Ok(ItemKind::Declarations(self.declarations()))
            }
            Token::Function | Token::Procedure => {
                self.only_at_top_level();
                let keyword = if self.at(Token::Function) { "function" } else { "procedure" };
                Ok(ItemKind::Routine(Box::new(self.routine(keyword)?)))
            }
            _ if self.at_let() && !self.blocks.is_empty() => Ok(ItemKind::Let(Box::new(self.let_binding()?))),
            _ if self.at_data_word("refines") => self.refinement(),
            _ if self.at_word("process") => self.process(),
            _ if self.at_word("system") => self.system(),
            _ if self.at_word("extern") => {
                self.only_at_top_level();
                Ok(ItemKind::Routine(Box::new(self.extern_function()?)))
            }
            _ if self.at_word("externfun") || self.at_word("externproc") => {
                Err(self
                    .report(Diagnostic::at(self.span(), "extern functions written in C are not supported")))
            }
            _ => self.property().unwrap_or_else(|| Err(self.stray())),
        }
    }

    pub(super) fn only_at_top_level(&mut self) {
        if let Some(block) = self.blocks.last().filter(|_| !self.groups_unclear) {
            let message = format!("`{}` cannot stand inside `{block}`", self.text());
            self.report(
                Diagnostic::at(self.span(), message).note("move it to the top level, or add a missing `end`"),
            );
            self.groups_unclear = true;
        }
    }

    /// Reports a token that starts no item.
    fn stray(&mut self) -> Reported {
        if self.unbalanced || (self.groups_unclear && self.at(Token::End)) {
            return Reported;
        }
        let word = self.text();
        let mut mistake =
            self.rust_item().unwrap_or_else(|| self.unexpected("a declaration, a rule or a property"));
        if self.names.in_scope(word) && WORDS.iter().any(|known| known.eq_ignore_ascii_case(word)) {
            mistake = mistake
                .note(format!("the model declares `{word}`; write the keyword in another letter case"));
        } else if mistake.notes.is_empty() && self.at(Token::Name) {
            mistake = mistake.suggest(word, WORDS.iter().copied());
        }

        self.unbalanced = true;
        self.report(mistake)
    }

    fn group(
        &mut self,
        keyword: &'static str,
        binders: fn(&mut Self) -> Outcome<Vec<Binder>>,
    ) -> Outcome<ItemKind> {
        self.block(keyword, |parser| {
            let binders = parser.header(DO, binders).unwrap_or_default();
            let loops = if keyword == "alias" { 1 } else { binders.len() };
            Ok(ItemKind::Group(binders, parser.under(loops, |parser| Ok(parser.items()))?))
        })
    }

    fn start(&mut self) -> Outcome<Box<Rule>> {
        let name = self.string();
        Ok(Box::new(Rule {
            name,
            fairness: Fairness::default(),
            group: Vec::new(),
            priority: 0,
            guard: None,
            body: self.body(),
        }))
    }

    fn rule(&mut self) -> Outcome<Box<Rule>> {
        let fairness = self.fairness();
        let priority = self.priority();
        let fairness = fairness.or_else(|| self.fairness()).unwrap_or_default();
        let is_grouped = self.peek(1) == Token::OpenParen && self.eat_word("group");
        let group =
            if is_grouped { self.between(PARENS, |parser| parser.commas(Self::name))? } else { Vec::new() };
        Ok(Box::new(Rule {
            fairness,
            group,
            priority,
            name: self.string(),
            guard: self.guard(),
            body: self.body(),
        }))
    }

    fn fairness(&mut self) -> Option<Fairness> {
        let marks = [("unfair", Fairness::Unfair), ("strong", Fairness::Strong)];
        marks.into_iter().find(|(word, _)| self.eat_word(word)).map(|(_, fairness)| fairness)
    }

    /// A number after `rule` is its priority, unless it starts the guard.
    fn priority(&mut self) -> i64 {
        let starts_guard = is_infix(self.peek(1)) || matches!(self.peek(1), Token::Fires | Token::Question);
        if !self.at(Token::Integer) || starts_guard {
            return 0;
        }
        let priority = literal::integer(self.text()).and_then(|value| i64::try_from(value).ok());
        if priority.is_none() {
            self.report(Diagnostic::at(self.span(), "this priority does not fit in 64 bits"));
        }
        self.bump();
        priority.unwrap_or_default()
    }

    fn guard(&mut self) -> Option<Expr> {
        (starts_expr(self.token()) && !self.at_first_statement()).then(|| self.header_expr(&[Token::Fires]))
    }

    /// Whether a rule with no guard and no `begin` goes on with an assignment or a call.
    fn at_first_statement(&self) -> bool {
        let mut open = 0_usize;
        let mut previous = Token::Dot;
        for lexeme in &self.lexemes[self.position..] {
            match lexeme.token {
                Token::Fires | Token::Rule | Token::EndOfFile => break,
                Token::OpenBracket | Token::OpenParen => open += 1,
                Token::CloseBracket | Token::CloseParen => open = open.saturating_sub(1),
                _ if open > 0 => {}
                Token::Dot => {}
                Token::Name | Token::Clear if previous == Token::Dot => {}
                Token::Becomes => return true,
                Token::Semicolon | Token::End if previous == Token::CloseParen => return true,
                _ => break,
            }
            previous = lexeme.token;
        }
        self.at_statement_word()
    }
}
