//! When the iterations of a loop may send to one multiset in any order.
//!
//! They find it full in every order or in none, but the order decides which of them do. Those stop
//! at their sends, and a watched loop goes on with the others. So if each send is the last thing in
//! its iteration, all code runs in any order, and with it every failure. Otherwise sends conflict.

use crate::ir::Position;
use crate::ir::access::{Effect, Node, Update};

/// Where some code sends to a multiset, from harmless to harmful.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sends {
    Never,
    /// Nothing comes after a send.
    Last,
    Earlier,
}

impl Sends {
    /// Those of each routine.
    pub fn of_routines(routines: &[Vec<Node>]) -> Vec<Sends> {
        let mut all = Vec::new();
        routines.iter().for_each(|code| all.push(Sends::of(code, &all)));
        all
    }

    pub fn of(code: &[Node], routines: &[Sends]) -> Sends {
        let followed = |sends| if sends == Sends::Never { sends } else { Sends::Earlier };
        let own = |node: &Node| match node {
            Node::Access(_, Effect::Update(Update::Send), _) => Sends::Last,
            Node::Call(call) => routines.get(call.routine.index()).copied().unwrap_or(Sends::Earlier),
            Node::Branch(arms) => (arms.iter())
                .map(|arm| followed(Sends::of(&arm.test, routines)).max(Sends::of(&arm.body, routines)))
                .fold(Sends::Never, Sends::max),
            Node::Loop(inner) => followed(Sends::of(&inner.body, routines)),
            _ => Sends::Never,
        };
        code.iter().fold(Sends::Never, |before, node| followed(before).max(own(node)))
    }
}
