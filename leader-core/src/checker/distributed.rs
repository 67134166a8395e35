//! A check as one process of a cluster.

use super::{Checker, phases};
use crate::cluster::{Cluster, Error};
use crate::{Model, Report};

impl<M: Model> Checker<M> {
    /// Like [`Checker::run`], as one process of a cluster. It fails only with [`Error::Mismatch`].
    ///
    /// Liveness and formulas are not checked, and a safe model that has any is
    /// [`Limit::Unchecked`](crate::Limit::Unchecked). No graph is kept. Threads, memory and time are this process's own, and
    /// the cluster's flag to stop takes the place of [`Checker::cancel`].
    pub fn run_on(&self, cluster: Cluster) -> Result<Report, Error> {
        self.with_selection(|system| {
            cluster.run(&system.description, &self.settings, |settings, peers| {
                phases::run(system, settings, peers)
            })
        })
    }
}
