//! Recognises Rust where a model should have Murphi, and gives the form to write.

use super::Parser;
use crate::ast::Expr;
use crate::diagnostic::Diagnostic;
use crate::lexer::Token;

/// Rust's keywords that start an item, and what a model has in their place.
const ITEMS: &[(&str, &str)] = &[
    ("fn", "write `function name(x: T): Result; begin ... end;`, or `procedure name(x: T); begin ... end;`"),
    ("struct", "write `type Name: record field: T; end;`"),
    ("enum", "write `type Name: enum { A, B };`"),
    ("pub", "leave it out: every declaration is public"),
    ("use", "write `include \"file.m\";`"),
];

impl Parser<'_> {
    /// Explains an item that starts as in Rust, if one is next.
    pub(super) fn rust_item(&self) -> Option<Diagnostic> {
        let &(word, note) = ITEMS.iter().find(|(word, _)| *word == self.text())?;
        let has_name = matches!(self.peek(1), Token::Name | Token::Enum | Token::Const | Token::Type);
        (has_name && !self.names.in_scope(word))
            .then(|| Diagnostic::at(self.span(), format!("a model has no `{word}` items")).note(note))
    }

    /// Explains a type that is written as in Rust, if one is next.
    pub(super) fn rust_type(&self) -> Option<Diagnostic> {
        if self.at(Token::OpenBracket) {
            let mistake = Diagnostic::at(self.span(), "an array's type starts with `array`");
            return Some(
                mistake.note("write `array [0 .. N - 1] of T`, or give any simple type as the index"),
            );
        }
        let name = self.text();
        if self.peek(1) != Token::Less || self.names.in_scope(name) {
            return None;
        }
        let is_plain = self.peek(2) == Token::Name && self.peek(3) == Token::Greater;
        let element = if is_plain { self.source.excerpt(self.lexemes[self.position + 2].span) } else { "T" };
        let form = match name {
            "Option" => format!("`option of {element}`"),
            "Vec" | "VecDeque" => format!("`sequence [N] of {element}`, where `N` is its greatest length"),
            "HashSet" | "BTreeSet" => format!("`set of {element}`"),
            "HashMap" | "BTreeMap" => "`array [Key] of Value`".to_owned(),
            _ => return None,
        };
        Some(
            Diagnostic::at(self.span(), format!("a model has no `{name}<...>`"))
                .note(format!("write {form}")),
        )
    }

    /// Explains an assignment that is written as in Rust or C, if that is what follows its target.
    pub(super) fn rust_assignment(&self, target: &Expr) -> Option<Diagnostic> {
        use Token::*;
        let place = self.source.quote(target.span);
        if self.source.file_of(target.span).text[target.span.end as usize..].starts_with("--") {
            let mistake = Diagnostic::at(target.span, "`--` starts a comment, and does not subtract");
            return Some(mistake.note(format!("write `{place} := {place} - 1`")));
        }
        let operand = |ahead| match (self.peek(ahead), self.peek(ahead + 1)) {
            (Name | Integer, Semicolon | End) => {
                self.source.excerpt(self.lexemes[self.position + ahead].span)
            }
            _ => "...",
        };
        let value = match (self.token(), self.peek(1)) {
            (Equal, _) => operand(1).to_owned(),
            (Plus, Plus) => format!("{place} + 1"),
            (PlusEqual | MinusEqual, _) => format!("{place} {} {}", &self.text()[..1], operand(1)),
            (Star | Slash | Percent | And | Or | Caret | ShiftLeft | ShiftRight, Equal) => {
                format!("{place} {} {}", self.text(), operand(2))
            }
            _ => return None,
        };
        Some(self.unexpected("`:=`").note(format!("only `:=` assigns; write `{place} := {value}`")))
    }
}
