//! Cycles of calls, and how a message shows one.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};

use super::term::{Definition, DefinitionId, Term, TermKind, all_terms};
use crate::diagnostic::Diagnostic;
use crate::ir::Arena;
use crate::span::Span;

/// One call in a cycle.
#[derive(Clone, Copy, Debug)]
pub(super) struct CallSite {
    pub callee: DefinitionId,
    pub span: Span,
}

/// Shows a cycle whose last call leads back to the definition that makes the first.
pub(super) fn show_cycle(definitions: &Arena<Definition>, cycle: &[CallSite], complaint: &str) -> Diagnostic {
    let name = |link: &CallSite| definitions[link.callee].name.as_str();
    let (Some(first), Some(last)) = (cycle.first(), cycle.last()) else { return Diagnostic::new(complaint) };
    let names: Vec<&str> = [last].into_iter().chain(cycle).map(name).collect();
    let mistake = Diagnostic::at(first.span, format!("`{}` {complaint}: {}", names[0], names.join(" -> ")));
    cycle.windows(2).fold(mistake, |mistake, pair| {
        mistake.label(pair[1].span, format!("`{}` calls `{}`", name(&pair[0]), name(&pair[1])))
    })
}

pub(super) fn calls_in(block: &[Term]) -> impl Iterator<Item = CallSite> {
    all_terms(block).filter_map(|term| match &term.kind {
        TermKind::Call(call) => Some(CallSite { callee: call.callee, span: term.span }),
        _ => None,
    })
}

/// A shortest chain of calls from a block to a definition.
pub(super) fn chain_to(
    definitions: &Arena<Definition>,
    block: &[Term],
    goal: DefinitionId,
) -> Option<Vec<CallSite>> {
    let mut reached: BTreeMap<DefinitionId, (CallSite, Option<DefinitionId>)> = BTreeMap::new();
    let mut queue: VecDeque<_> = calls_in(block).map(|link| (link, None)).collect();
    while let Some((link, caller)) = queue.pop_front() {
        if let Entry::Vacant(entry) = reached.entry(link.callee) {
            entry.insert((link, caller));
            queue.extend(calls_in(&definitions[link.callee].body).map(|next| (next, Some(link.callee))));
        }
    }
    let backwards =
        std::iter::successors(Some(reached.get(&goal)?), |(_, caller)| reached.get(caller.as_ref()?));
    let mut chain: Vec<CallSite> = backwards.map(|&(link, _)| link).collect();
    chain.reverse();
    Some(chain)
}
