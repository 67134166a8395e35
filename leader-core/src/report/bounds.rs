//! What a report says of the bounds that held steps back.

use super::Report;
use crate::description::Role;

impl Report {
    /// Remarks on each bound whose truth slot was `reached`, since the verdict goes only that far.
    pub(crate) fn remark_on_bounds(&mut self, reached: &[bool]) {
        let mut bounds: Vec<(&str, Vec<u32>)> = Vec::new();
        for bound in &self.description.predicates {
            let (Role::Bound(slot), Some(name)) = (bound.role, &bound.name) else { continue };
            match bounds.iter_mut().find(|(other, _)| other == name) {
                _ if !reached[slot] => {}
                Some((_, lines)) => lines.push(bound.line),
                None => bounds.push((name, vec![bound.line])),
            }
        }
        for (name, mut lines) in bounds {
            lines.dedup();
            let places: Vec<_> = lines
                .iter()
                .map(|&line| self.description.locate(line))
                .map(|(file, line)| format!("{file}:{line}"))
                .collect();
            self.remarks.push(format!("{name} held a step back ({})", places.join(", ")));
        }
    }
}
