//! What a step of a process did, in the parts that a message sequence chart draws.

use serde::Serialize;

use crate::Step;
use crate::description::{Description, Phrase, Purpose};

#[derive(Default, Serialize)]
pub struct Event {
    /// Who sent what to whom.
    sentence: String,
    actor: String,
    partner: Option<String>,
    /// What is written on its arrow, or in its box.
    text: String,
}

/// A step's event if it has one, and apart from that the text of its `put` statements and its
/// abstract states.
pub fn event_and_output(description: &Description, step: &Step) -> (Option<Event>, String) {
    let (mut event, mut output) = (None::<Event>, String::new());
    for (note, words) in &step.notes {
        let text = || description.note_value(*note, words).to_string();
        match description.notes[*note as usize].purpose {
            Purpose::Output => output += &text(),
            Purpose::Narration(phrase) => event.get_or_insert_default().add(phrase, &text()),
            _ => {}
        }
    }
    for (model, state) in &step.abstract_states {
        let gap = if output.is_empty() || output.ends_with('\n') { "" } else { "\n" };
        output += &format!("{gap}[{model}] {state}\n");
    }
    (event, output)
}

/// The line at which the receiver of a step's message waited.
pub fn partner_line(description: &Description, step: &Step) -> Option<u32> {
    step.notes.iter().find_map(|(note, _)| match description.notes[*note as usize].purpose {
        Purpose::Narration(Phrase::Partner(line)) => Some(line),
        _ => None,
    })
}

impl Event {
    fn add(&mut self, phrase: Phrase, text: &str) {
        self.sentence += text.trim_end_matches('\n');
        match phrase {
            Phrase::Actor => self.actor += text,
            Phrase::Partner(_) => *self.partner.get_or_insert_default() += text,
            Phrase::Port => self.text.insert_str(0, text),
            Phrase::Deed => self.text += text,
            Phrase::Filler => {}
        }
    }
}
