//! Builds the AST by recursive descent, and carries on after a syntax error.

mod cursor;
mod data;
mod data_type;
mod declaration;
mod expr;
mod include;
mod item;
mod operand;
mod pattern;
mod process;
mod property;
mod recovery;
mod refinement;
mod rust_habits;
mod statement;
mod types;
mod words;

use std::collections::HashSet;

use crate::ast::{Expr, Program};
use crate::diagnostic::{Diagnostics, Outcome};
use crate::lexer::{Lexeme, Token, lex};
use crate::source::Source;

/// Parses a model. There is no program if a mistake made it useless to read on.
pub(crate) fn parse(source: &Source) -> (Option<Program>, Diagnostics) {
    let mut parser = Parser::new(source, 0);
    let program = parser.program();
    ((!parser.abandoned).then_some(program), parser.diagnostics)
}

/// Parses a text that should be one expression.
pub(crate) fn parse_expression(source: &Source) -> Result<Expr, Diagnostics> {
    let mut parser = Parser::new(source, 0);
    match parser.expr().and_then(|expr| parser.expect(Token::EndOfFile).map(|_| expr)) {
        Ok(expr) if parser.diagnostics.is_empty() => Ok(expr),
        _ => Err(parser.diagnostics),
    }
}

struct Parser<'s> {
    source: &'s Source,
    lexemes: Vec<Lexeme>,
    position: usize,
    names: words::Names,
    /// How many brackets, blocks and types are open.
    depth: usize,
    /// The keywords of the open blocks, outermost first.
    blocks: Vec<&'static str>,
    diagnostics: Diagnostics,
    /// The position of the latest syntax error.
    last_error: Option<usize>,
    /// Whether an error in this item has left it unclear which `end` closes what.
    unbalanced: bool,
    /// Whether an earlier item was unbalanced, so that it is unclear which rulesets are open.
    groups_unclear: bool,
    /// Whether a mistake has made it useless to read on.
    abandoned: bool,
    /// Names whose declarations a syntax error may have hidden.
    doubtful: HashSet<String>,
    /// The files that are being read, outermost first.
    open_files: Vec<u32>,
    /// The files that have been included.
    read_files: HashSet<u32>,
    refinements: refinement::Refinements,
}

impl<'s> Parser<'s> {
    fn new(source: &'s Source, file: u32) -> Self {
        let lexed = lex(source, file);
        Parser {
            source,
            lexemes: lexed.lexemes,
            position: 0,
            names: words::Names::default(),
            depth: 0,
            blocks: Vec::new(),
            diagnostics: lexed.diagnostics,
            last_error: None,
            unbalanced: false,
            groups_unclear: false,
            abandoned: lexed.cut_short,
            doubtful: HashSet::new(),
            open_files: vec![file],
            read_files: HashSet::new(),
            refinements: refinement::Refinements::default(),
        }
    }

    fn program(&mut self) -> Program {
        let items = if self.abandoned { Vec::new() } else { self.items() };
        if self.unbalanced || self.groups_unclear {
            // A scope may have been closed early.
            self.doubtful.extend(self.names.ever_declared().cloned());
        }
        Program { items, end: self.span(), doubtful: self.doubtful.clone() }
    }

    /// Parses one or more of something, with commas between and perhaps after.
    fn commas<T>(&mut self, mut parse: impl FnMut(&mut Self) -> Outcome<T>) -> Outcome<Vec<T>> {
        let mut list = vec![parse(self)?];
        while self.eat(Token::Comma) {
            if matches!(self.token(), Token::CloseBrace | Token::CloseParen | Token::Colon) {
                break;
            }
            list.push(parse(self)?);
        }
        Ok(list)
    }

    /// Parses something between two tokens.
    fn between<T>(
        &mut self,
        (open, close): (Token, Token),
        parse: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        self.expect(open)?;
        let inside = parse(self)?;
        self.expect(close)?;
        Ok(inside)
    }
}

const PARENS: (Token, Token) = (Token::OpenParen, Token::CloseParen);
const BRACKETS: (Token, Token) = (Token::OpenBracket, Token::CloseBracket);
const BRACES: (Token, Token) = (Token::OpenBrace, Token::CloseBrace);
