//! A node of the Dolev-Klawe-Rodeh election, which knows nothing of the model or of any network.

/// What a node sends to the next one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Message {
    /// The id of the nearest candidate upstream.
    Near(usize),
    /// The id of the candidate beyond that one.
    Far(usize),
}

/// Whether a candidate stays in the race, given its own id and those of the two before it.
pub type Contest = fn(usize, usize, usize) -> bool;

pub const NEAR_IS_GREATEST: Contest = |own, near, far| near > own && near > far;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Candidate { id: usize },
    Relay,
    Leader { id: usize },
}

pub struct Node {
    pub role: Role,
    near: usize,
    survives: Contest,
}

impl Node {
    pub fn new(id: usize, survives: Contest) -> Node {
        Node { role: Role::Candidate { id }, near: id, survives }
    }

    /// The message that opens a round.
    pub fn stand(&self) -> Option<Message> {
        if let Role::Candidate { id } = self.role { Some(Message::Near(id)) } else { None }
    }

    /// Takes a message, and gives the one to send on.
    pub fn handle(&mut self, message: Message) -> Option<Message> {
        let Role::Candidate { id } = self.role else { return Some(message) };
        match message {
            Message::Near(near) if near == id => self.role = Role::Leader { id },
            Message::Near(near) => {
                self.near = near;
                return Some(Message::Far(near));
            }
            Message::Far(far) if (self.survives)(id, self.near, far) => {
                self.role = Role::Candidate { id: self.near };
            }
            Message::Far(_) => self.role = Role::Relay,
        }
        self.stand()
    }
}
