//! The mistakes in a model, as data and as text.

mod render;
pub(crate) mod spelling;

pub use render::Style;

use crate::limits;
use crate::span::Span;

/// One mistake.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostic {
    /// What is wrong, in one line.
    pub message: String,
    /// Where it is, unless it concerns the whole file or an override.
    pub span: Option<Span>,
    /// The position of the override that is at fault, among those that were given.
    pub bad_override: Option<usize>,
    /// Other places that explain it, such as an earlier declaration.
    pub labels: Vec<Label>,
    /// What may help to mend it.
    pub notes: Vec<String>,
}

/// A remark on a place in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The place.
    pub span: Span,
    /// The remark.
    pub text: String,
}

impl Diagnostic {
    pub(crate) fn new(message: impl Into<String>) -> Diagnostic {
        Diagnostic { message: message.into(), ..Diagnostic::default() }
    }

    pub(crate) fn at(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { span: Some(span), ..Diagnostic::new(message) }
    }

    pub(crate) fn label(mut self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.labels.push(Label { span, text: text.into() });
        self
    }

    pub(crate) fn note(mut self, text: impl Into<String>) -> Diagnostic {
        self.notes.push(text.into());
        self
    }

    /// Asks whether `name` is a misspelling of one of the candidates, if one is close.
    pub(crate) fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        match spelling::closest(name, candidates) {
            Some(candidate) => self.note(format!("did you mean `{candidate}`?")),
            None => self,
        }
    }
}

/// Stands for a mistake that has been reported, so that nothing which follows from it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reported;

/// A result, or the knowledge that the user has been told why there is none.
pub(crate) type Outcome<T> = Result<T, Reported>;

/// Every mistake that one run found, in source order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// The mistakes.
    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.0.iter()
    }

    pub(crate) fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        if !self.is_full() {
            self.0.push(diagnostic);
        }
        Reported
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.0.len() >= limits::DIAGNOSTICS
    }

    pub(crate) fn sorted(mut self) -> Diagnostics {
        self.0.sort_by_key(|diagnostic| diagnostic.span.map(|span| (span.file, span.start)));
        self
    }
}

impl<'a> IntoIterator for &'a Diagnostics {
    type Item = &'a Diagnostic;
    type IntoIter = std::slice::Iter<'a, Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// The first few of a list, for a message.
pub(crate) fn abridge(mut items: impl Iterator<Item = String>) -> String {
    let shown = items.by_ref().take(8).collect::<Vec<_>>().join(", ");
    if items.next().is_some() { shown + ", ..." } else { shown }
}
