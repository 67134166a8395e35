//! Chooses the order of the levels, on which the cost of everything else depends.
//!
//! The first order comes from the declarations, the way up that reaches more states in a short
//! trial. Whenever the reached set has grown wide, it is sifted for a better one.

use super::reach::Search;
use super::system::TransitionSystem;
use super::translate::TranslationError;
use crate::Limit;

/// The work of a trial.
const TRIAL: u64 = 1 << 17;
/// A diagram with fewer edges than this a level is not worth sifting.
const NARROW: usize = if cfg!(test) { 1 } else { 40 };

impl Search<'_> {
    /// Turns the order upside down, if that does better.
    pub fn choose_direction(&mut self, starts: &[u64]) -> Result<(), TranslationError> {
        let (learner, meter) = (&self.learner, self.learner.meter);
        let mut reversed = TransitionSystem::new(
            self.system.space.encoding.cells().rev(),
            learner.description.words,
            meter,
        )?;
        let trial = |system: &mut TransitionSystem<'_>, steps| {
            let (starts, before) = (system.space.set_of(starts)?, meter.work());
            let (reached, _) = system.space.reach(&starts, steps, before + TRIAL)?;
            let cost = meter.work() - before;
            Ok::<_, Limit>(((system.space.count(&reached)?, std::cmp::Reverse(cost)), reached))
        };
        let steps = (self.system.steps(learner)?, reversed.steps(learner)?);
        let (upright, upside_down) = (trial(&mut self.system, steps.0)?, trial(&mut reversed, steps.1)?);
        if upside_down.0 > upright.0 {
            (self.system, self.reached) = (reversed, upside_down.1);
        }
        Ok(())
    }

    /// Sifts the reached set, if it has doubled since it was `sifted`.
    pub fn improve_order(
        &mut self,
        starts: &[u64],
        is_closed: bool,
        sifted: &mut usize,
    ) -> Result<(), Limit> {
        let (space, meter) = (&self.system.space, self.learner.meter);
        let size = space.size(&self.reached)?;
        if size <= 2 * *sifted || size <= NARROW * space.encoding.cells().len() {
            return Ok(());
        }
        *sifted = size;
        if let Some((mut space, reached)) = space.sift(&self.reached, meter.work() * 2)? {
            *sifted = space.size(&reached)?;
            // What a pause leaves is ragged, and costs more to go on from than to make again.
            self.reached = if is_closed { reached } else { space.set_of(starts)? };
            self.system = TransitionSystem::of(space);
        }
        Ok(())
    }
}
