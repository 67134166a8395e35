//! The crates that a kernel is built as.

use leader_interface::abi::{export_source, model_source, support_source};

/// The source of a shared library.
#[derive(Default)]
pub struct Crates {
    /// The crates of one stage are built side by side, and may use those of earlier stages.
    pub stages: Vec<Vec<Crate>>,
    /// The crate that links them all.
    pub root: String,
    pub is_unoptimised: bool,
}

pub struct Crate {
    pub name: String,
    pub source: String,
}

impl Crates {
    /// The library that exports a kernel, which comes in one part or several.
    pub fn new(parts: &[String]) -> Crates {
        if let [whole] = parts {
            return Crates {
                stages: Vec::new(),
                root: support_source() + &export_source() + &model_source(whole),
                is_unoptimised: false,
            };
        }
        let part = |(number, items): (usize, &String)| {
            let export = if number == 0 { export_source() } else { String::new() };
            let source = format!("use support::*;\n{export}{}", model_source(items));
            Crate { name: format!("part_{number}"), source }
        };
        let parts: Vec<Crate> = parts.iter().enumerate().map(part).collect();
        let root = parts.iter().map(|part| format!("extern crate {};\n", part.name)).collect();
        Crates {
            stages: vec![vec![Crate { name: "support".to_owned(), source: support_source() }], parts],
            root,
            is_unoptimised: false,
        }
    }
}
