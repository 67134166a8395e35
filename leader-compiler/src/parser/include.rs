//! `include "path"`, which stands for the items of another file.

use std::mem::replace;

use super::Parser;
use crate::ast::Item;
use crate::diagnostic::Diagnostic;
use crate::lexer::{Token, lex};
use crate::span::Span;

impl Parser<'_> {
    pub(super) fn at_include(&self) -> bool {
        self.at_word("include") && self.peek(1) == Token::Text
    }

    /// The items of the included file, or none if it has been included before.
    pub(super) fn include(&mut self) -> Vec<Item> {
        self.only_at_top_level();
        let (start, source) = (self.bump(), self.source);
        let (path, span) = (self.string().unwrap_or_default(), self.since(start));
        let mistake = match self.file_named(&path, span) {
            _ if !self.blocks.is_empty() => {
                self.abandon();
                return Vec::new();
            }
            Err(cause) => cause,
            Ok(file) => match self.open_files.iter().position(|&open| open == file) {
                None if self.read_files.insert(file) => {
                    return self.nested(|parser| Ok(parser.items_of(file))).unwrap_or_default();
                }
                None => return Vec::new(),
                Some(first) => {
                    let cycle = self.open_files[first..].iter().chain([&file]);
                    let paths: Vec<_> =
                        cycle.map(|&file| source.files[file as usize].path.as_str()).collect();
                    format!("`{}` includes itself: {}", paths[0], paths.join(" -> "))
                }
            },
        };
        // Every name that the file declares would be unknown, so nothing more is reported.
        self.diagnostics.report(Diagnostic::at(span, mistake));
        self.abandon();
        Vec::new()
    }

    /// The position of the file that a path at `span` names, or why it cannot be read.
    pub(super) fn file_named(&self, path: &str, span: Span) -> Result<u32, String> {
        let known = self.source.file_of(span).includes.get(path).cloned();
        known.unwrap_or_else(|| Err(format!("cannot read `{path}`: this model was not given its includes")))
    }

    fn items_of(&mut self, file: u32) -> Vec<Item> {
        let lexed = lex(self.source, file);
        lexed.diagnostics.iter().for_each(|mistake| _ = self.diagnostics.report(mistake.clone()));
        let outer = (replace(&mut self.lexemes, lexed.lexemes), replace(&mut self.position, 0));
        self.last_error = None;
        self.open_files.push(file);
        let items = if lexed.cut_short { Vec::new() } else { self.items() };
        self.open_files.pop();
        ((self.lexemes, self.position), self.last_error) = (outer, None);
        if lexed.cut_short || self.abandoned {
            self.abandon();
        }
        items
    }
}
