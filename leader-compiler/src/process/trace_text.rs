//! What a step says about itself, in a trace or as its label.

use leader_interface::description::{Phrase, Purpose};

use super::participant::Participant;
use crate::ir::{Expr, Output, Statement, StatementKind};
use crate::span::Span;

/// Text with values in it.
pub(super) struct Text {
    pieces: Vec<(Purpose, Output)>,
    /// What the next piece is for.
    purpose: Purpose,
    span: Span,
}

impl Text {
    /// The rest of a step's label.
    pub(super) fn label(span: Span) -> Text {
        Text { pieces: Vec::new(), purpose: Purpose::Label, span }
    }

    /// A sentence that starts with a process's name.
    pub(super) fn about(participant: &Participant) -> Text {
        Text::label(participant.family.span).then(Phrase::Actor).process(participant).then(Phrase::Filler)
    }

    /// Begins the next part of a sentence.
    pub(super) fn then(self, phrase: Phrase) -> Text {
        Text { purpose: Purpose::Narration(phrase), ..self }
    }

    pub(super) fn text(mut self, text: &str) -> Text {
        match self.pieces.last_mut() {
            Some((purpose, Output::Text(last))) if *purpose == self.purpose => last.push_str(text),
            _ => self.pieces.push((self.purpose, Output::Text(text.to_owned()))),
        }
        self
    }

    fn value(mut self, value: &Expr) -> Text {
        self.pieces.push((self.purpose, Output::Value(value.clone())));
        self
    }

    pub(super) fn process(self, participant: &Participant) -> Text {
        self.text(&participant.family.name).indices(&participant.indices)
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

    pub(super) fn into_statements(self) -> impl Iterator<Item = Statement> {
        let span = self.span;
        self.pieces
            .into_iter()
            .map(move |(purpose, piece)| Statement { kind: StatementKind::Note(purpose, piece), span })
    }
}
