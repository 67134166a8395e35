//! What a step says about itself, in a trace or as its label.

use super::participant::Participant;
use crate::ir::{Expr, Output, Statement, StatementKind};
use crate::span::Span;

/// Text with values in it.
pub(super) struct Text {
    pieces: Vec<Output>,
    span: Span,
}

impl Text {
    pub(super) fn new(span: Span) -> Text {
        Text { pieces: Vec::new(), span }
    }

    /// A sentence that starts with a process's name.
    pub(super) fn about(participant: &Participant) -> Text {
        Text::new(participant.family.span).process(participant)
    }

    pub(super) fn text(mut self, text: &str) -> Text {
        match self.pieces.last_mut() {
            Some(Output::Text(last)) => last.push_str(text),
            _ => self.pieces.push(Output::Text(text.to_owned())),
        }
        self
    }

    fn value(mut self, value: &Expr) -> Text {
        self.pieces.push(Output::Value(value.clone()));
        self
    }

    pub(super) fn process(self, participant: &Participant) -> Text {
        self.text(&participant.family.name).indices(&participant.indices)
    }

    pub(super) fn on(self, port: &str, indices: &[Expr]) -> Text {
        self.text(" on ").text(port).indices(indices)
    }

    /// `[a][b]`.
    pub(super) fn indices(self, indices: &[Expr]) -> Text {
        indices.iter().fold(self, |text, index| text.text("[").value(index).text("]"))
    }

    /// `(a, b)`, or nothing for no values.
    pub(super) fn list(self, values: &[Expr]) -> Text {
        let Some((first, rest)) = values.split_first() else { return self };
        rest.iter().fold(self.text("(").value(first), |text, value| text.text(", ").value(value)).text(")")
    }

    /// The object of a verb: ` a`, ` (a, b)` or nothing.
    pub(super) fn message(self, values: &[Expr]) -> Text {
        match values {
            [] => self,
            [only] => self.text(" ").value(only),
            _ => self.text(" ").list(values),
        }
    }

    pub(super) fn into_statements(
        self,
        kind: fn(Output) -> StatementKind,
    ) -> impl Iterator<Item = Statement> {
        self.pieces.into_iter().map(move |piece| Statement { kind: kind(piece), span: self.span })
    }
}
