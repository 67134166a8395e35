//! Names that the readers of ITF take for what they are.
//!
//! Quint takes any object with a `tag` for a variant, and drops names that start with `__`. itf-py
//! makes a named tuple of each record, so a field's name must be a Python identifier that is no
//! keyword and does not start with `_`. ITF itself keeps the names that start with `#`.

use std::collections::HashSet;

use crate::Value;

const PYTHON_KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else \
    except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

pub fn variable_names(variables: &[(String, Value)]) -> Vec<String> {
    rename(variables, |name| name != "tag" && !name.starts_with("__") && !name.starts_with('#'))
}

pub fn field_names(fields: &[(String, Value)]) -> Vec<String> {
    rename(fields, |name| {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && name != "tag"
            && !PYTHON_KEYWORDS.split(' ').any(|keyword| keyword == name)
    })
}

/// Keeps the names that are fit, and mends the others so that all stay distinct.
fn rename(fields: &[(String, Value)], is_fit: fn(&str) -> bool) -> Vec<String> {
    let names = || fields.iter().map(|(name, _)| name);
    if names().all(|name| is_fit(name)) {
        return names().cloned().collect();
    }
    let mut taken: HashSet<String> = names().cloned().collect();
    let mut mend = |name: &str| {
        let mut name = name.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            name.insert(0, 'f');
        }
        while !is_fit(&name) || !taken.insert(name.clone()) {
            name.push('_');
        }
        name
    };
    names().map(|name| if is_fit(name) { name.clone() } else { mend(name) }).collect()
}
