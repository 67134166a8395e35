//! Values as short text. Undefined parts are left out, and a run of equal elements is given once.

use crate::Value;

/// The parts of a value that are shown, each with what goes before it.
pub struct Parts<'v> {
    pub brackets: [char; 2],
    pub parts: Vec<(String, &'v Value)>,
}

/// Whether a value, or else every part of it, is undefined.
pub fn is_blank(value: &Value) -> bool {
    match value {
        Value::Undefined => true,
        Value::Record(fields) => !fields.is_empty() && fields.iter().all(|(_, field)| is_blank(field)),
        Value::Array(entries) => !entries.is_empty() && entries.iter().all(|(_, element)| is_blank(element)),
        _ => false,
    }
}

/// A value on one line.
pub fn compact(value: &Value) -> String {
    match parts(value) {
        Some(Parts { brackets: [open, close], parts }) => {
            let parts: Vec<String> = parts.into_iter().map(|(label, part)| label + &compact(part)).collect();
            format!("{open}{}{close}", parts.join(", "))
        }
        None if is_blank(value) => Value::Undefined.to_string(),
        None => value.to_string(),
    }
}

/// `None` for a value that is shown as a whole.
pub fn parts(value: &Value) -> Option<Parts<'_>> {
    let (brackets, parts) = match value {
        _ if is_blank(value) => return None,
        Value::Record(fields) => {
            let shown = fields.iter().filter(|(_, field)| !is_blank(field));
            (['{', '}'], shown.map(|(name, field)| (format!("{name}: "), field)).collect())
        }
        Value::Array(entries) => {
            let runs = entries.chunk_by(|left, right| left.1 == right.1).filter(|run| !is_blank(&run[0].1));
            let part = |run: &'_ [(Value, Value)]| format!("{}: ", indices(&run[0].0, &run[run.len() - 1].0));
            (['[', ']'], runs.map(|run| (part(run), &run[0].1)).collect())
        }
        Value::Multiset(items) | Value::Set(items) => (['{', '}'], repeats(items)),
        Value::Sequence(items) => (['[', ']'], repeats(items)),
        _ => return None,
    };
    Some(Parts { brackets, parts })
}

/// `3`, or `3..7`.
pub fn indices(first: &Value, last: &Value) -> String {
    if first == last { first.to_string() } else { format!("{first}..{last}") }
}

/// The first of each run of equal items, after `2 × ` if there are two.
pub fn repeats<'v>(items: impl IntoIterator<Item = &'v Value>) -> Vec<(String, &'v Value)> {
    let items: Vec<&Value> = items.into_iter().collect();
    let times = |count| if count == 1 { String::new() } else { format!("{count} × ") };
    items.chunk_by(|left, right| left == right).map(|run| (times(run.len()), run[0])).collect()
}
