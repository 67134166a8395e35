//! `two_phase.m`. Each set of managers is a mask.

use super::Protocol;

const N: u32 = 8;

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq)]
pub struct TwoPhase {
    commits: Option<bool>,
    sent: u8,
    counted: u8,
    committed: u8,
    aborted: u8,
}

impl Protocol for TwoPhase {
    fn start() -> TwoPhase {
        TwoPhase::default()
    }

    fn successors(&self, next: &mut Vec<TwoPhase>) {
        for manager in (0..N).map(|manager| 1 << manager) {
            if (self.sent | self.committed | self.aborted) & manager == 0 {
                self.step(next, |state| state.sent |= manager);
                self.step(next, |state| state.aborted |= manager);
            }
            match self.commits {
                None if self.sent & manager != 0 => self.step(next, |state| state.counted |= manager),
                None => {}
                Some(true) => self.step(next, |state| state.committed |= manager),
                Some(false) => self.step(next, |state| state.aborted |= manager),
            }
        }
        if self.commits.is_none() {
            if self.counted.count_ones() == N {
                self.step(next, |state| state.commits = Some(true));
            }
            self.step(next, |state| state.commits = Some(false));
        }
    }

    fn is_safe(&self) -> bool {
        self.committed == 0 || self.aborted == 0
    }
}
