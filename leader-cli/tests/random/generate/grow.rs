//! Grows a model piece by piece, keeping what the naive search approves of.

use super::rules::{has_fuel, meter};
use super::{Flavour, Generator};
use crate::naive::{Counts, Verdict, firings, reachable, search};
use crate::syntax::{Connective, Deadlock, Model, Place, Role, Shape};

/// No generated model has more states.
pub const MOST_STATES: usize = 700;
const RULES: usize = 7;
const FAILURES: [&str; 8] =
    ["invariant", "assertion", "error", "cover", "deadlock", "undefined", "range", "runtime"];

/// The model of a seed. Every third is meant to fail, in each way in turn.
pub fn generate(seed: u64, flavour: Flavour) -> Model {
    let mut grower = Grower::new(Generator::new(seed, flavour));
    grower.add_rules();
    grower.add_properties();
    if seed % 3 == 2 {
        let kinds = if flavour == Flavour::Data { &["runtime", "range", "invariant"][..] } else { &FAILURES };
        grower.add_failure(kinds[(seed / 3) as usize % kinds.len()]);
    } else {
        grower.choose_deadlock_mode();
        grower.add_probes();
        grower.add_checksum();
    }
    grower.generator.model
}

struct Grower {
    generator: Generator,
    /// A state variable that only falls, and that random code does not see.
    fuel: Place,
    /// The priority of most rules. A few come before them.
    priority: u32,
    /// The size of the model so far.
    counts: Counts,
}

impl Grower {
    fn new(mut generator: Generator) -> Self {
        if generator.flavour == Flavour::Data {
            generator.declare_data();
        } else {
            generator.declare_simple_types();
            generator.declare_variables();
        }
        let tank = Shape::Range(0, generator.rng.i128(2..=3));
        let tank = generator.declare(tank);
        let fuel = generator.variable(&tank);
        generator.model.variables.push(fuel.clone());
        let priority = if generator.unportable(25) { 2 } else { 0 };
        let mut grower = Grower { generator, fuel: Place::of(&fuel), priority, counts: Counts::default() };
        for _ in 0..grower.generator.rng.u32(1..=2) {
            let add = |this: &mut Self| {
                this.generator.start_state(&this.fuel).map(|it| this.model().starts.push(it))
            };
            assert!(grower.improve(100, MOST_STATES, add, holds), "no start state works");
        }
        grower
    }

    fn model(&mut self) -> &mut Model {
        &mut self.generator.model
    }

    /// Makes a change, up to so many times, until one leaves a model that is approved of.
    fn improve(
        &mut self,
        attempts: u32,
        limit: usize,
        mut change: impl FnMut(&mut Self) -> Option<()>,
        approve: impl Fn(&Verdict) -> bool,
    ) -> bool {
        (0..attempts).any(|_| {
            let before = self.model().clone();
            match change(self).and_then(|()| search(self.model(), limit)).filter(&approve) {
                Some(Verdict::Holds(counts)) => self.counts = counts,
                Some(Verdict::Fails { .. }) => {}
                None => {
                    *self.model() = before;
                    return false;
                }
            }
            true
        })
    }

    fn add_rule(&mut self) -> Option<()> {
        let urgent = self.generator.chance(25);
        let priority = if urgent { self.generator.rng.u32(..=self.priority) } else { self.priority };
        let mut rule = self.generator.rule(priority, true)?;
        if self.generator.chance(55) {
            meter(&mut rule, &self.fuel);
        }
        self.model().rules.push(rule);
        Some(())
    }

    fn add_property(&mut self, role: Role) -> Option<()> {
        let mut property = self.generator.property(role)?;
        // Most random invariants are false at the start. This one is first tested far from there.
        if role == Role::Invariant && self.generator.chance(50) {
            property.test = has_fuel(&self.fuel).join(Connective::Or, property.test);
        }
        self.model().properties.push(property);
        Some(())
    }

    /// The limit rises with each rule, which leaves the later ones room to do something.
    fn add_rules(&mut self) {
        for nth in 1..=RULES {
            let limit = MOST_STATES * nth * nth / (RULES * RULES) + 10;
            let before = self.counts;
            let enough = (before.states + 1).max(limit / 8);
            let grows = |it: &Verdict| matches!(it, Verdict::Holds(after) if after.states >= enough);
            let fires =
                |it: &Verdict| matches!(it, Verdict::Holds(after) if after.transitions > before.transitions);
            let limit = limit.min(MOST_STATES);
            let _ = self.improve(12, limit, Self::add_rule, grows)
                || self.improve(8, limit, Self::add_rule, fires);
        }
    }

    fn add_properties(&mut self) {
        if self.generator.chance(25) {
            let states = self.counts.states;
            let trims = |it: &Verdict| matches!(it, Verdict::Holds(after) if (states / 2..states).contains(&after.states));
            self.improve(6, MOST_STATES, |this| this.add_property(Role::Assume), trims);
        }
        for role in [Role::Invariant, Role::Invariant, Role::Cover] {
            self.improve(6, MOST_STATES, |this| this.add_property(role), holds);
        }
    }

    fn set_deadlock_mode(&mut self) -> Option<()> {
        self.model().deadlock = self.generator.pick(&[Deadlock::Stuck, Deadlock::Stuttering]);
        if self.generator.unportable(60) { self.add_property(Role::Final) } else { Some(()) }
    }

    fn choose_deadlock_mode(&mut self) {
        self.improve(2, MOST_STATES, Self::set_deadlock_mode, holds);
    }

    /// Rules that do nothing, so that the transitions count where their guards hold. These need no
    /// new search, so a model can try many.
    fn add_probes(&mut self) {
        let states = reachable(self.model());
        for _ in 0..self.generator.rng.u32(6..=16) {
            let before = self.model().clone();
            match self.generator.rule(self.priority, false) {
                Some(probe) if firings(self.model(), &probe, &states).is_some() => {
                    self.model().rules.push(probe)
                }
                _ => *self.model() = before,
            }
        }
    }

    /// A digest tells a scalarset's values apart, and so would forbid any reduction.
    fn add_checksum(&mut self) {
        if self.generator.flavour != Flavour::Symmetric {
            let rule = self.generator.checksum_rule(self.priority);
            self.model().rules.extend(rule);
        }
    }

    /// Prefers a failure some steps in, where levels are wide.
    fn add_failure(&mut self, kind: &str) {
        let change = |this: &mut Self| match kind {
            "invariant" => this.add_property(Role::Invariant),
            "cover" => this.add_property(Role::Cover),
            "deadlock" => this.set_deadlock_mode(),
            _ if this.generator.chance(10) => this.add_property(Role::Invariant),
            _ if this.generator.chance(if kind == "runtime" { 80 } else { 30 }) => this.add_rule(),
            _ => {
                let mishap = this.generator.mishap(kind)?;
                this.generator.rng.choice(&mut this.generator.model.rules)?.body.statements.push(mishap);
                Some(())
            }
        };
        for least in [2, 0] {
            let fails = |verdict: &Verdict| match verdict {
                Verdict::Fails { ties, steps } => {
                    ties.iter().all(|tie| tie.kind() == kind) && steps.is_none_or(|steps| steps >= least)
                }
                Verdict::Holds(_) => false,
            };
            if self.improve(30, MOST_STATES, change, fails) {
                return;
            }
        }
    }
}

fn holds(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Holds(_))
}
