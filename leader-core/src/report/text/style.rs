//! Colour, and text that is safe to send to a terminal.

use std::fmt::{self, Display, Formatter, Write};

pub const BOLD: &str = "1";
pub const RED: &str = "1;31";
pub const GREEN: &str = "1;32";
pub const YELLOW: &str = "1;33";
pub const MAGENTA: &str = "1;35";

/// Text from a model, which must not be able to steer a terminal or forge a line.
pub struct Plain<T>(pub T);

impl<T: AsRef<str>> Display for Plain<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let steers = |c: char| {
            c.is_control() && c != '\t' || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        let text = self.0.as_ref();
        if !text.contains(steers) {
            return f.write_str(text);
        }
        text.chars()
            .try_for_each(|c| if steers(c) { write!(f, "{}", c.escape_default()) } else { f.write_char(c) })
    }
}

/// Text in an ANSI style, if the formatter has the `#` flag.
pub fn styled(f: &Formatter<'_>, style: &str, text: impl Display) -> String {
    if f.alternate() { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_string() }
}
