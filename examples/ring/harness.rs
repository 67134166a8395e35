//! Real nodes on a network whose every move the model dictates.

use std::collections::VecDeque;

use leader_core::rules;
use leader_core::typed::Implementation;

use super::node::{Contest, Message, Node, Role};
use model::{Distance, Rule, State, StationPhase};

rules! { pub mod model(NumNodes = 4) = "leader-model/models/ring.m"; }

pub struct Network {
    nodes: Vec<Node>,
    /// The messages on their way to each node.
    links: Vec<VecDeque<Message>>,
    /// The message that each node has taken and not yet handled.
    taken: Vec<Option<Message>>,
}

impl Network {
    pub fn new(start: &State, contest: Contest) -> Network {
        Network {
            nodes: start.station.iter().map(|station| Node::new(station.own, contest)).collect(),
            links: vec![VecDeque::new(); model::NUM_NODES],
            taken: vec![None; model::NUM_NODES],
        }
    }

    fn send(&mut self, from: usize, message: Option<Message>) {
        self.links[(from + 1) % model::NUM_NODES].extend(message);
    }
}

impl Implementation<model::Model> for Network {
    fn apply(&mut self, rule: Rule) {
        match rule {
            Rule::Stand { p } => self.send(p, self.nodes[p].stand()),
            Rule::Listen { p } | Rule::PickUp { p } => self.taken[p] = self.links[p].pop_front(),
            Rule::PassOnOrWin { p } | Rule::AdoptOrRetire { p } | Rule::Relay { p } => {
                let reply = self.taken[p].take().and_then(|message| self.nodes[p].handle(message));
                self.send(p, reply);
            }
        }
    }

    /// The model schedules the nodes, and a node does nothing unless it is scheduled. For a system
    /// that must refuse requests, see the example `acceptor`.
    fn can_arise(&self, _: &Rule) -> bool {
        false
    }

    fn compare(&self, state: &State) -> Result<(), String> {
        for (p, station) in state.station.entries() {
            let role = match station.phase {
                StationPhase::Retired | StationPhase::Relaying => Role::Relay,
                _ if state.elected => Role::Leader { id: station.own },
                _ => Role::Candidate { id: station.own },
            };
            if self.nodes[p].role != role {
                return Err(format!("node {p} is {:?}, and should be {role:?}", self.nodes[p].role));
            }
            let link = &state.link[p];
            let queued = link.tokens.iter().take(link.count).map(|token| match token.distance {
                Distance::Near => Message::Near(token.id),
                Distance::Far => Message::Far(token.id),
            });
            if !self.links[p].iter().copied().eq(queued) {
                return Err(format!("the link into node {p} holds {:?}", self.links[p]));
            }
        }
        Ok(())
    }
}
