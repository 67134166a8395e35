//! What a step changed, with the changes to one record or array side by side.

use std::collections::HashMap;

use super::lines::Lines;
use crate::Value;
use crate::report::compact::{indices, is_blank, repeats};

/// How a value differs from the one before.
#[derive(PartialEq)]
enum Diff<'v> {
    /// Operators, such as ` = ` or ` += `, with their operands.
    Edits(Vec<(String, &'v Value)>),
    /// Selectors, such as `.next` or `[2..5]`, with the differences there.
    Parts(Vec<(String, Diff<'v>)>),
}

/// Compares the states of one step.
pub struct Changes<'v> {
    /// The step's parameters. An item that one of them holds goes by that name.
    pub names: &'v [(Value, &'v Value)],
    pub indent: usize,
}

impl<'v> Changes<'v> {
    /// Adds the lines for each variable that differs. With no state before, all were undefined.
    pub fn write(&self, state: &'v Value, before: Option<&'v Value>, lines: &mut Lines) {
        let Value::Record(variables) = state else { return };
        let earlier = if let Some(Value::Record(earlier)) = before { &earlier[..] } else { &[] };
        for (position, (name, value)) in variables.iter().enumerate() {
            let old = earlier.get(position).map_or(&Value::Undefined, |(_, old)| old);
            if let Some(diff) = self.diff(value, old) {
                self.write_diff(name, diff, lines);
            }
        }
    }

    fn diff(&self, new: &'v Value, old: &'v Value) -> Option<Diff<'v>> {
        let parts: Vec<_> = match (new, old) {
            _ if new == old || is_blank(new) && is_blank(old) => return None,
            _ if is_blank(new) || is_blank(old) => return Some(Diff::assignment(new)),
            (Value::Record(new), Value::Record(old)) if same_keys(new, old) => {
                let part = |((name, new), (_, old)): (&'v (String, Value), &'v (String, Value))| {
                    self.diff(new, old).map(|diff| (format!(".{name}"), diff))
                };
                new.iter().zip(old).filter_map(part).collect()
            }
            (Value::Array(new), Value::Array(old)) if same_keys(new, old) => self.elements(new, old),
            (Value::Multiset(items), Value::Multiset(old)) | (Value::Set(items), Value::Set(old)) => {
                let edits = [self.edits("-=", surplus(old, items)), self.edits("+=", surplus(items, old))];
                return Some(Diff::Edits(edits.concat()));
            }
            (Value::Sequence(items), Value::Sequence(old)) => {
                return self.ends(items, old).or(Some(Diff::assignment(new)));
            }
            _ => return Some(Diff::assignment(new)),
        };
        (!parts.is_empty()).then_some(Diff::Parts(parts))
    }

    /// Neighbours that changed alike are given once.
    fn elements(&self, new: &'v [(Value, Value)], old: &'v [(Value, Value)]) -> Vec<(String, Diff<'v>)> {
        let mut diffs =
            new.iter().zip(old).map(|((index, new), (_, old))| (index, self.diff(new, old))).peekable();
        let mut runs = Vec::new();
        while let Some((first, diff)) = diffs.next() {
            let last = std::iter::from_fn(|| diffs.next_if(|next| next.1 == diff)).last();
            runs.extend(
                diff.map(|diff| (format!("[{}]", indices(first, last.map_or(first, |last| last.0))), diff)),
            );
        }
        runs
    }

    /// A change at the ends of a sequence, if it is one.
    fn ends(&self, new: &'v [Value], old: &'v [Value]) -> Option<Diff<'v>> {
        let edits = |operator, items: &'v [Value]| self.edits(operator, items.iter().collect());
        let dropped = (0..old.len()).find(|&dropped| new.starts_with(&old[dropped..]));
        let dropped = dropped.or((old.is_empty() || new.is_empty()).then_some(old.len()));
        Some(Diff::Edits(match dropped {
            Some(dropped) if dropped == 0 || new.len() + dropped == old.len() || !old.starts_with(new) => {
                [edits("-= (front)", &old[..dropped]), edits("+= (back)", &new[old.len() - dropped..])]
                    .concat()
            }
            _ if old.starts_with(new) => edits("-= (back)", &old[new.len()..]),
            _ => edits("+= (front)", new.strip_suffix(old)?),
        }))
    }

    fn edits(&self, operator: &str, items: Vec<&'v Value>) -> Vec<(String, &'v Value)> {
        let named = |item: &'v Value| {
            let is_long = matches!(item, Value::Record(_) | Value::Array(_) | Value::Variant(..));
            self.names.iter().find(|(_, value)| is_long && *value == item).map_or(item, |(name, _)| name)
        };
        repeats(items)
            .into_iter()
            .map(|(times, item)| (format!(" {operator} {times}"), named(item)))
            .collect()
    }

    fn write_diff(&self, path: &str, diff: Diff<'v>, lines: &mut Lines) {
        let is_deep =
            |(selector, diff): &(String, Diff)| selector.starts_with('[') && matches!(diff, Diff::Parts(_));
        match diff {
            Diff::Edits(edits) => {
                edits.iter().for_each(|(operator, value)| {
                    lines.value(self.indent, &format!("{path}{operator}"), value)
                });
            }
            Diff::Parts(parts) if parts.len() == 1 || parts.iter().any(is_deep) => {
                parts
                    .into_iter()
                    .for_each(|(selector, diff)| self.write_diff(&format!("{path}{selector}"), diff, lines));
            }
            diff => {
                let mut edits = Vec::new();
                diff.flatten("", &mut edits);
                lines.begin(self.indent, &format!("{path}:"));
                lines.list(self.indent, &edits, true);
            }
        }
    }
}

impl<'v> Diff<'v> {
    fn assignment(value: &'v Value) -> Diff<'v> {
        Diff::Edits(vec![(" = ".to_owned(), value)])
    }

    fn flatten(self, path: &str, out: &mut Vec<(String, &'v Value)>) {
        match self {
            Diff::Edits(edits) => {
                let path = path.trim_start_matches('.');
                out.extend(edits.into_iter().map(|(operator, value)| (format!("{path}{operator}"), value)));
            }
            Diff::Parts(parts) => {
                parts
                    .into_iter()
                    .for_each(|(selector, diff)| diff.flatten(&format!("{path}{selector}"), out));
            }
        }
    }
}

/// The values of a model that is written by hand can change their shape.
fn same_keys<K: PartialEq>(new: &[(K, Value)], old: &[(K, Value)]) -> bool {
    new.iter().map(|part| &part.0).eq(old.iter().map(|part| &part.0))
}

/// The items that `these` has more often than `those`.
fn surplus<'v>(these: &'v [Value], those: &[Value]) -> Vec<&'v Value> {
    let mut unmatched: HashMap<&Value, usize> = HashMap::new();
    those.iter().for_each(|item| *unmatched.entry(item).or_default() += 1);
    let mut is_matched =
        |item: &Value| unmatched.get_mut(item).filter(|count| **count > 0).map(|count| *count -= 1).is_some();
    these.iter().filter(|item| !is_matched(item)).collect()
}
