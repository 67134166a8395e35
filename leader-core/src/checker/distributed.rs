//! A check as one process of a cluster.

use super::{Checker, phases, storage};
use crate::cluster::{Cluster, Error};
use crate::{Model, Report};

impl<M: Model> Checker<M> {
    /// Like [`Checker::run`], as one process of a cluster. It fails only with [`Error::Mismatch`].
    ///
    /// Liveness and formulas are not checked, and a safe model that has any is
    /// [`Limit::Unchecked`](crate::Limit::Unchecked). No graph is kept. Threads, memory and time are this process's own, and
    /// the cluster's flag to stop takes the place of [`Checker::cancel`].
    pub fn run_on(&self, cluster: Cluster) -> Result<Report, Error> {
        let mut system = self.model.define().into_system();
        let report = self.with_selection(&mut system, |system| {
            cluster.run(&system.description, &self.settings, |settings, peers| {
                phases::run(system, settings, peers)
            })
        })?;
        Ok(storage::vetted(report, &system))
    }
}
