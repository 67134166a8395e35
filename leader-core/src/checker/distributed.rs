//! A check as one process of a cluster.

use super::{Checker, choice, phases, storage};
use crate::budget::Budget;
use crate::cluster::{Cluster, Error};
use crate::{Engine, Model, Report};

impl<M: Model> Checker<M> {
    /// Like [`Checker::run`], as one process of a cluster. It fails only with [`Error::Mismatch`].
    ///
    /// Liveness and formulas are not checked, and a safe model that has any is
    /// [`Limit::Unchecked`](crate::Limit::Unchecked). No graph is kept. Threads, memory and time are this process's own, and
    /// the cluster's flag to stop takes the place of [`Checker::cancel`].
    pub fn run_on(&self, cluster: Cluster) -> Result<Report, Error> {
        let mut system = self.model.define().into_system();
        if self.settings.engine == Engine::Symbolic {
            return Ok(choice::refusal(&system, "a cluster"));
        }
        let report = self.with_selection(&mut system, |system| {
            cluster.run(&system.description, &self.settings, |settings, peers| {
                phases::explicit(system, settings, &Budget::new(settings), peers, &mut |_| Ok(()))
            })
        })?;
        Ok(storage::vetted(report, &system))
    }
}
