//! The values of numbers and strings.

/// The value of a decimal or hexadecimal literal, unless it needs more than 128 bits.
pub(crate) fn integer(text: &str) -> Option<i128> {
    match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => i128::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// What stands between a string's quotes.
pub(crate) fn unquote(text: &str) -> &str {
    let mut characters = text.chars();
    characters.next();
    characters.next_back();
    characters.as_str()
}

/// The characters that a string stands for. An escape that means nothing stays as it is.
pub(crate) fn unescape(text: &str) -> String {
    let mut value = String::new();
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            value.push(character);
            continue;
        }
        match characters.next() {
            Some('n') => value.push('\n'),
            Some('t') => value.push('\t'),
            Some('r') => value.push('\r'),
            Some(quoted @ ('\\' | '"' | '\'' | '“' | '”')) => value.push(quoted),
            other => value.extend(std::iter::once('\\').chain(other)),
        }
    }
    value
}
