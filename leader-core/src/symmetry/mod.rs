//! Symmetry reduction: which scalarsets to reduce by, and what to do when that proves wrong.
//!
//! A search begins with every scalarset that is not known to be unfit. If it meets code that depends
//! on the order of one, or a failure that the unreduced model does not have, it begins again with
//! fewer.

mod canonical;
mod limits;

pub(crate) use canonical::Canonicalizer;

use crate::description::{Description, Obstacle, Role, Shape};
use crate::kernel::Scalarsets;
use crate::settings::Settings;
use crate::{Report, Symmetry, Unreduced};
use canonical::Table;

/// How one search reduces.
pub(crate) struct Reduction {
    table: Table,
    /// The scalarsets whose order the kernel is to check.
    pub watched: Scalarsets,
}

impl Reduction {
    pub fn canonicalizer(&self) -> Canonicalizer<'_> {
        Canonicalizer::new(&self.table)
    }
}

/// Evidence that the model is not symmetric, so that the result of a reduced search cannot stand.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Asymmetry {
    /// The code at this site depends on the order of a scalarset.
    OrderDependent(u32),
    /// The path to a failure is no run of the unreduced model.
    Spurious,
}

/// The scalarsets of one check, each with the reason not to reduce by it if there is one.
pub(crate) struct Choice<'a> {
    description: &'a Description,
    asked: Symmetry,
    /// Whether the model's word is still taken.
    trusting: bool,
    obstacles: Vec<Option<Obstacle>>,
}

impl<'a> Choice<'a> {
    pub fn new(description: &'a Description, settings: &Settings) -> Choice<'a> {
        let positions = 0..if settings.symmetry == Symmetry::Off { 0 } else { description.scalarsets.len() };
        let obstacles = positions.map(|position| limits::obstacle(description, settings, position)).collect();
        let mut choice = Choice { description, asked: settings.symmetry, trusting: true, obstacles };
        if settings.symmetry == Symmetry::Auto {
            choice.distrust();
        }
        choice
    }

    fn distrust(&mut self) {
        self.trusting = false;
        let predicates = &self.description.predicates;
        let counts = |it: &&Obstacle| it.predicate.is_none_or(|at| predicates[at].role != Role::Skipped);
        for (obstacle, scalarset) in self.obstacles.iter_mut().zip(&self.description.scalarsets) {
            *obstacle = obstacle.take().or_else(|| scalarset.obstacles.iter().find(counts).cloned());
        }
    }

    /// The reduction for the next search, if any scalarset is left.
    pub fn reduction(&self) -> Option<Reduction> {
        let fit = || (0..self.obstacles.len()).filter(|&position| self.obstacles[position].is_none());
        let types: Vec<usize> = fit().map(|position| self.description.scalarsets[position].ty).collect();
        let watched = if self.trusting { 0 } else { fit().map(|position| 1 << position).sum() };
        (!types.is_empty()).then(|| Reduction { table: Table::new(self.description, &types), watched })
    }

    /// Gives up enough that the same asymmetry cannot arise again.
    pub fn retreat(&mut self, asymmetry: Asymmetry) {
        if self.trusting {
            return self.distrust();
        }
        for (obstacle, scalarset) in self.obstacles.iter_mut().zip(&self.description.scalarsets) {
            let (line, reason) = match asymmetry {
                Asymmetry::OrderDependent(site) if !scalarset.sites.contains(&site) => continue,
                Asymmetry::OrderDependent(site) => {
                    let site = &self.description.sites[site as usize];
                    (site.line, site.message.as_str())
                }
                Asymmetry::Spurious => (0, "the reduced search met a failure that the model does not have"),
            };
            obstacle.get_or_insert_with(|| Obstacle { line, reason: reason.to_owned(), predicate: None });
        }
    }

    /// Adds to a report what its search was reduced by, and what not.
    pub fn explain(self, report: &mut Report) {
        if self.asked == Symmetry::Trust && !self.trusting {
            let warning = "the model is not symmetric as it declares, so it was checked with symmetry `auto`";
            report.warnings.push(warning.to_owned());
        }
        for (obstacle, scalarset) in self.obstacles.into_iter().zip(&self.description.scalarsets) {
            let name = self.description.types[scalarset.ty].name.clone();
            let scalarset =
                name.unwrap_or_else(|| format!("scalarset({})", size(self.description, scalarset.ty)));
            let Some(Obstacle { line, reason, .. }) = obstacle else {
                report.reduced.push(scalarset);
                continue;
            };
            let (file, line) = self.description.locate(line);
            let line = (line > 0).then_some(line);
            let at = line.map_or(String::new(), |line| format!(" ({file}:{line})"));
            report.remarks.push(format!("not reduced by the symmetry of {scalarset}: {reason}{at}"));
            report.unreduced.push(Unreduced { scalarset, line, reason });
        }
        if !report.reduced.is_empty() {
            let word = if self.trusting { ", on the model's word that order does not matter" } else { "" };
            report.remarks.push(format!("reduced by the symmetry of {}{word}", report.reduced.join(", ")));
        }
    }
}

/// The number of values in an enum or a scalarset.
fn size(description: &Description, ty: usize) -> u64 {
    match &description.types[ty].shape {
        Shape::Enum(names) => names.len() as u64,
        Shape::Scalarset(size) => *size,
        _ => 0,
    }
}
