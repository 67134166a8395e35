//! The members for which a condition is false, put together from the clues that its code sends.

use std::collections::HashMap;

use super::compact::compact;
use crate::Value;
use crate::description::{Clue, Description, Piece, Purpose};

const MOST_CASES: usize = 100;
/// The most values that are kept of one branch.
const MOST_READS: usize = 64;

/// One way in which an invariant or an assertion is false.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Case {
    /// The quantified names with their values, outermost first.
    pub members: Vec<(String, Value)>,
    /// The variables and calls that it read, such as `role[Node_2]`, with their values.
    pub reads: Vec<(String, Value)>,
}

/// The first cases of a failure, and how many more there are.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cases {
    pub first: Vec<Case>,
    pub more: u64,
}

/// Follows the notes of a run that ends in a false condition.
pub(crate) struct CaseFinder<'a> {
    description: &'a Description,
    /// What each open branch has added, outermost first.
    branches: Vec<Case>,
    names: HashMap<usize, Value>,
    pub cases: Cases,
}

impl<'a> CaseFinder<'a> {
    pub fn new(description: &'a Description) -> CaseFinder<'a> {
        CaseFinder { description, branches: Vec::new(), names: HashMap::new(), cases: Cases::default() }
    }

    pub fn hear(&mut self, note: u32, words: &[u64]) {
        let Purpose::Clue(clue) = self.description.notes[note as usize].purpose else { return };
        let value = || self.description.note_value(note, words);
        match clue {
            Clue::Branch(depth) => {
                if depth == 0 {
                    self.cases = Cases::default();
                }
                self.branches.truncate(depth);
                self.branches.push(Case::default());
            }
            Clue::Bound(name) => drop(self.names.insert(name, value())),
            Clue::Member { name, term } => {
                let member = (self.spell(term), value());
                self.names.insert(name, member.1.clone());
                self.branches.last_mut().into_iter().for_each(|branch| branch.members.push(member.clone()));
            }
            Clue::Read(term) if self.cases.first.len() < MOST_CASES => {
                let term = self.spell(term);
                let is_new = self.branches.iter().flat_map(|branch| &branch.reads).all(|read| read.0 != term);
                if let Some(branch) =
                    self.branches.last_mut().filter(|it| is_new && it.reads.len() < MOST_READS)
                {
                    branch.reads.push((term, value()));
                }
            }
            Clue::Read(_) => {}
            Clue::Found if self.cases.first.len() < MOST_CASES => self.add_case(),
            Clue::Found => self.cases.more += 1,
        }
    }

    /// Two ways to be false for the same members make one case.
    fn add_case(&mut self) {
        let members: Vec<_> = self.branches.iter().flat_map(|branch| branch.members.clone()).collect();
        if members.is_empty() && self.branches.iter().all(|branch| branch.reads.is_empty()) {
            return;
        }
        let cases = &mut self.cases.first;
        let position = cases.iter().position(|case| case.members == members).unwrap_or_else(|| {
            cases.push(Case { members, reads: Vec::new() });
            cases.len() - 1
        });
        for read in self.branches.iter().flat_map(|branch| &branch.reads) {
            if !cases[position].reads.contains(read) {
                cases[position].reads.push(read.clone());
            }
        }
    }

    fn spell(&self, term: usize) -> String {
        let spell = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Name(name) => self.names.get(name).unwrap_or(&Value::Undefined).to_string(),
        };
        self.description.terms[term].iter().map(spell).collect()
    }
}

impl Case {
    /// `for i = 1, j = 2:`, or with no members `where`.
    pub(crate) fn opening(&self) -> String {
        match (self.members.is_empty(), self.reads.is_empty()) {
            (true, _) => "where".to_owned(),
            (false, true) => format!("for {}", equations(&self.members)),
            (false, false) => format!("for {}:", equations(&self.members)),
        }
    }

    pub(crate) fn on_one_line(&self) -> String {
        format!("{} {}", self.opening(), equations(&self.reads))
    }
}

/// `i = 1, j = 2`.
pub(super) fn equations(pairs: &[(String, Value)]) -> String {
    let pairs: Vec<String> =
        pairs.iter().map(|(name, value)| format!("{name} = {}", compact(value))).collect();
    pairs.join(", ")
}

impl Cases {
    /// At most `most` cases, and a line that counts the rest.
    pub fn shown(&self, most: usize) -> (&[Case], Option<String>) {
        let shown = &self.first[..self.first.len().min(most)];
        let rest = self.more + (self.first.len() - shown.len()) as u64;
        (shown, (rest > 0).then(|| format!("and in {}", super::counted(rest, "more case"))))
    }
}
