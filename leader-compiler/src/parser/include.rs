//! `include "path"`, which stands for the items of another file.

use std::mem::replace;

use super::Parser;
use crate::ast::Item;
use crate::diagnostic::Diagnostic;
use crate::lexer::{Token, lex};

impl Parser<'_> {
    pub(super) fn at_include(&self) -> bool {
        self.at_word("include") && self.peek(1) == Token::Text
    }

    /// The items of the included file, or none if it has been included before.
    pub(super) fn include(&mut self) -> Vec<Item> {
        self.only_at_top_level();
        let (start, source) = (self.bump(), self.source);
        let (path, span) = (self.string().unwrap_or_default(), self.since(start));
        let mistake = match source.file_of(span).includes.get(&path) {
            _ if !self.blocks.is_empty() => {
                self.abandon();
                return Vec::new();
            }
            None => format!("cannot read `{path}`: this model was not given its includes"),
            Some(Err(cause)) => cause.clone(),
            Some(&Ok(file)) => match self.open_files.iter().position(|&open| open == file) {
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
