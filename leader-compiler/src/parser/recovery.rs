//! Reports syntax errors, and finds the place to carry on from.

use super::Parser;
use crate::ast::{Expr, ExprKind};
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::lexer::{KEYWORDS, Token};
use crate::limits;
use crate::span::Span;

/// The blocks that hold items.
const GROUPS: &[&str] = &["ruleset", "alias", "choose"];

impl Parser<'_> {
    /// Reports a syntax error, unless it is so near the last one that it probably follows from it.
    pub(super) fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        let near = |position: usize| self.position <= position + 1;
        let after_invalid = self.lexemes[self.position.saturating_sub(1)].token == Token::Invalid;
        if !(self.abandoned || self.at(Token::Invalid) || after_invalid || self.last_error.is_some_and(near))
        {
            self.diagnostics.report(diagnostic);
        }
        self.last_error = Some(self.position);
        Reported
    }

    pub(super) fn expected(&mut self, wanted: &str) -> Reported {
        self.report(self.unexpected(wanted))
    }

    /// Says that the next token is not what was wanted.
    pub(super) fn unexpected(&self, wanted: &str) -> Diagnostic {
        let found = match self.token() {
            Token::EndOfFile => "the end of the text".to_owned(),
            Token::Text => "a string".to_owned(),
            _ => format!("`{}`", self.text()),
        };
        let diagnostic = Diagnostic::at(self.span(), format!("expected {wanted}, found {found}"));
        let keywords = KEYWORDS.iter().map(|&(keyword, _)| keyword);
        match self.token() {
            Token::Name if !self.names.in_scope(self.text()) => diagnostic.suggest(self.text(), keywords),
            token if wanted == "a name" && KEYWORDS.iter().any(|&(_, keyword)| keyword == token) => {
                diagnostic.note(format!("{found} is a reserved word"))
            }
            Token::Begin if self.lexemes[self.position.saturating_sub(1)].token == Token::Implies => {
                diagnostic.note("`==>` ends a guard, and `->` is implication")
            }
            Token::Semicolon if wanted == "`==>`" => diagnostic
                .note("this is read as a guard; if it is meant to assign, write `:=` in place of `=`"),
            Token::Equal if wanted == "`:`" && self.peek(1) != Token::Equal => {
                let name = self.source.excerpt(self.lexemes[self.position.saturating_sub(1)].span);
                diagnostic.note(format!("a declaration is written `{name}: ...`"))
            }
            _ => diagnostic,
        }
    }

    /// Parses something one level deeper, within the limit.
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.within_nesting(1)?;
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Gives up on the model if so many more levels would pass the limit.
    pub(super) fn within_nesting(&mut self, levels: usize) -> Outcome<()> {
        if self.depth + levels <= limits::NESTING {
            return Ok(());
        }
        if !self.abandoned {
            let message = format!("brackets, blocks and types nest more than {} deep", limits::NESTING);
            self.diagnostics.report(Diagnostic::at(self.span(), message));
        }
        self.abandon();
        Err(Reported)
    }

    /// Gives up on the model, after a mistake that makes it useless to read on.
    pub(super) fn abandon(&mut self) {
        self.abandoned = true;
        self.position = self.lexemes.len() - 1;
    }

    /// Parses a construct that starts with the next token and that `end` closes, in a scope of its own.
    pub(super) fn block<T>(
        &mut self,
        keyword: &'static str,
        parse: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let opener = self.bump();
        self.blocks.push(keyword);
        let parsed = self.nested(|parser| parser.scoped(parse));
        self.blocks.pop();
        if parsed.is_ok() {
            self.close(keyword, opener);
        }
        parsed
    }

    /// Takes the `end` of a block. Without one, carries on as if it were there.
    pub(super) fn close(&mut self, keyword: &str, opener: Span) {
        let named = self.text().get(3..).unwrap_or_default().to_ascii_lowercase();
        let is_routine = |word: &str| matches!(word, "function" | "procedure");
        let closes = |block: &str| named == block || (is_routine(&named) && is_routine(block));
        let at_end = self.at(Token::End)
            || self.at_process_closer()
            || self.at_match_closer()
            || self.at_word("endwith");
        if !(at_end && (named.is_empty() || closes(keyword))) {
            let mistake = self.unexpected(&format!("`end` or `end{keyword}`"));
            let is_group = self.blocks.iter().chain([&keyword]).all(|block| GROUPS.contains(block));
            if !(self.unbalanced || (is_group && self.groups_unclear)) {
                self.report(mistake.label(opener, format!("to close this `{keyword}`")));
            }
            self.unbalanced = true;
            if !at_end || self.blocks.iter().any(|block| closes(block)) {
                return;
            }
        }
        self.bump();
    }

    /// Whether the next token can only start something at the top level, or is the last.
    pub(super) fn at_landmark(&self) -> bool {
        use Token::*;
        matches!(self.token(), Rule | Ruleset | Startstate | Procedure | Function | EndOfFile)
    }

    /// Drops the next token. If it is a name, it may have been declared here.
    pub(super) fn discard(&mut self) {
        if self.at(Token::Name) {
            self.doubtful.insert(self.text().to_owned());
        }
        self.bump();
        self.last_error = Some(self.position - 1);
    }

    /// After an error in what began at `start`, skips to one of `stops` or to the edge of the block.
    pub(super) fn skip_to(&mut self, start: usize, stops: &[Token]) {
        use Token::*;
        if self.abandoned {
            return;
        }
        let failed_at = std::mem::replace(&mut self.position, start);
        let mut open = 0_usize;
        while !self.at_landmark() {
            let token = self.token();
            let is_edge = matches!(token, End | Else | Elsif | Case | Begin);
            if self.position >= failed_at && open == 0 && (is_edge || stops.contains(&token)) {
                break;
            }
            match token {
                If | Switch | For | While | Alias | Forall | Exists | Record => open += 1,
                // The keyword that this belongs to is missing or misspelt.
                Then | Do if open == 0 && self.position >= failed_at => open = 1,
                End => open = open.saturating_sub(1),
                _ => {}
            }
            self.discard();
        }
        // What was skipped may have held an `end` that was meant for something else.
        self.unbalanced |= open > 0;
        self.position = self.position.max(failed_at);
    }

    /// Parses what leads up to a token such as `then`, and takes that token. After an error it
    /// skips there, so that what follows is still read.
    pub(super) fn header<T>(
        &mut self,
        ends: &[Token],
        parse: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let start = self.position;
        let mut parsed = parse(self);
        if parsed.is_ok() && !ends.contains(&self.token()) {
            let is_only_missing = self.at(Token::Begin) || (self.starts_line() && !self.lies_ahead(ends[0]));
            let reported = self.expected(&ends[0].describe());
            if is_only_missing {
                return parsed;
            }
            parsed = Err(reported);
        }
        if parsed.is_err() {
            self.skip_to(start, &[ends[0], Token::Then, Token::Do, Token::Semicolon]);
            // The list of a ruleset or an alias goes on after a `;`.
            while self.at(Token::Semicolon) && matches!(self.peek(2), Token::Colon | Token::Comma) {
                self.bump();
                self.skip_to(self.position, &[Token::Do, Token::Semicolon]);
            }
        }
        if ends.contains(&self.token()) || matches!(self.token(), Token::Then | Token::Do) {
            self.bump();
        }
        parsed
    }

    /// Parses an expression that leads up to a token such as `then`.
    pub(super) fn header_expr(&mut self, ends: &[Token]) -> Expr {
        let span = self.span();
        self.header(ends, Self::expr).unwrap_or(Expr { kind: ExprKind::Invalid, span })
    }

    /// Whether a token comes before the next statement can have ended or opened a block.
    fn lies_ahead(&self, wanted: Token) -> bool {
        use Token::*;
        let mut ahead = self.lexemes[self.position..].iter().map(|lexeme| lexeme.token);
        ahead.find(|&token| {
            token == wanted
                || matches!(token, Semicolon | Becomes | Begin | If | For | While | Alias | Rule | Ruleset)
        }) == Some(wanted)
    }

    /// Checks that a declaration ends here. If its line goes on with something else, it was misread.
    pub(super) fn require_end<T>(&mut self, parsed: T) -> Outcome<T> {
        let ends = self.starts_line()
            || self.at_item()
            || self.at_binding()
            || self.peek(1) == Token::Becomes
            || matches!(
                self.token(),
                Token::Semicolon | Token::End | Token::Begin | Token::Alias | Token::Assert
            );
        if ends { Ok(parsed) } else { Err(self.expected("`;`")) }
    }

    /// Whether the next token is the first on its line.
    pub(super) fn starts_line(&self) -> bool {
        self.lexemes[self.position.saturating_sub(1)].span.line < self.span().line
    }
}
