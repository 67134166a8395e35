//! Numbers as people read them.

use std::fmt::Display;

/// `1,234 states`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// `1,234`.
pub fn grouped(count: impl Display) -> String {
    let mut digits = count.to_string();
    (1..digits.len().saturating_sub(2)).rev().step_by(3).for_each(|at| digits.insert(at, ','));
    digits
}
