//! One run of a model, played on real code.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::support::{Variables, instance};
use super::{Divergence, Typed};
use crate::model::panic_text;
use crate::{Step, Trace};

/// Real code that should do what the model `M` does. A panic in any method is a divergence.
pub trait Implementation<M: Typed> {
    /// Does what the rule stands for. It is also given rules that the model disables, and must then
    /// refuse them, or otherwise stay as it was.
    fn apply(&mut self, rule: M::Rule);

    /// Says how the system differs from the model's state, if it does.
    fn compare(&self, state: &M::State) -> Result<(), String>;

    /// Whether the real system could now be asked for a rule that the model disables. It could not
    /// be asked to receive a message that was never sent. By default, any rule can arise.
    fn can_arise(&self, _rule: &M::Rule) -> bool {
        true
    }

    /// Takes the place of `apply` for a rule that the model disables. Write it where `apply` would
    /// take a refusal for an error, as by unwrapping a result.
    fn offer(&mut self, rule: M::Rule) {
        self.apply(rule);
    }
}

/// A run, and the disabled instances to offer in each of its states.
pub(super) struct Script<'t> {
    pub trace: &'t Trace,
    /// One list for each entry of the trace, or for just its first entries.
    pub offers: Vec<Vec<Step>>,
}

impl Script<'_> {
    /// Gives the system as it ends up, and how many instances it was offered.
    pub fn play<M: Typed, I: Implementation<M>>(
        &self,
        build: impl Fn(&M::State) -> I,
    ) -> Result<(I, u64), Divergence> {
        let description = self.trace.description();
        let rule = |step: &Step| -> M::Rule {
            instance(description, &description.rules, step).expect("a step that ends has noted its items")
        };
        let read = |step: &Step| -> M::State { Variables::read(description.read_state(&step.state)) };
        let (mut reached, mut offered, mut refusals) = (0, None, 0);
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let mut system = build(&read(&self.trace.steps[0]));
            for (position, step) in self.trace.steps.iter().take_while(|step| !step.failed).enumerate() {
                (reached, offered) = (position, None);
                if position > 0 {
                    system.apply(rule(step));
                }
                let state = read(step);
                system.compare(&state)?;
                for offer in self.offers.get(position).into_iter().flatten() {
                    offered = Some(offer);
                    let rule = rule(offer);
                    if system.can_arise(&rule) {
                        refusals += 1;
                        system.offer(rule);
                        system.compare(&state)?;
                    }
                }
            }
            Ok(system)
        }));
        match outcome.unwrap_or_else(|payload| Err(format!("it panicked: {}", panic_text(&*payload)))) {
            Ok(system) => Ok((system, refusals)),
            Err(message) => Err(Divergence {
                trace: Trace::of(&self.trace.description, self.trace.steps[..=reached].to_vec()),
                message,
                offered: offered.map(|step| Box::new((step.clone(), format!("{:?}", rule(step))))),
                needs_earlier_offers: false,
            }),
        }
    }
}
