//! Linear temporal logic under fairness: is there a fair run that satisfies a formula?

mod cycles;
mod lasso;
mod product;
mod tracker;

use std::ops::ControlFlow;

use super::{Structure, Witness};
use crate::Limit;
use crate::containers::Bits;
use crate::temporal::fairness::Assumptions;
use crate::temporal::normal::Normal;
use cycles::visit_fair_sets;
use product::Product;

/// The fair runs of a graph.
pub(super) struct FairRuns<'a> {
    structure: &'a Structure<'a>,
    assumptions: Assumptions<'a>,
    /// The nodes from which a fair run goes on; `None` if all are.
    viable: Option<Bits>,
}

impl<'a> FairRuns<'a> {
    pub(super) fn new(structure: &'a Structure<'a>) -> Result<Self, Limit> {
        let assumptions =
            Assumptions::new(structure.description, &structure.graph.labels, &structure.graph.truths);
        // Fairness to steps rules out no state: a run can always go on to a component with no way
        // out, and take every step there.
        let viable = match assumptions.recurring.is_empty() {
            true => None,
            false => Some(viable_nodes(structure, &assumptions)?),
        };
        Ok(FairRuns { structure, assumptions, viable })
    }

    /// Whether any run is fair.
    pub(super) fn exist(&self) -> bool {
        (0..self.structure.graph.starts).any(|start| self.pass_through(start))
    }

    /// Whether a fair run passes through a node.
    pub(super) fn pass_through(&self, node: u32) -> bool {
        self.viable.as_ref().is_none_or(|viable| viable.has(node))
    }

    /// Whether some fair run satisfies an instance of a formula.
    pub(super) fn any(&self, formula: &Normal, instance: u32) -> Result<bool, Limit> {
        let graph = self.structure.graph;
        // Every node is reachable, so `EVENTUALLY f` is `f` from anywhere. That saves a copy of the
        // whole graph in the product.
        let (root, roots) = match formula.eventuality() {
            Some(operand) => (operand, graph.nodes()),
            None => (formula.root, 0..graph.starts),
        };
        let product = Product::new(self.structure, formula, root, instance)?;
        // Most steps lead to higher numbers, so from the top down most successors are done already.
        let roots = roots.rev();
        let stop = |_: &[u32]| ControlFlow::Break(());
        Ok(visit_fair_sets(&product, &self.assumptions, roots, self.structure.budget, stop)?.is_break())
    }

    /// A short fair run that satisfies an instance of a formula.
    pub(super) fn find(&self, formula: &Normal, instance: u32) -> Result<Option<Witness>, Limit> {
        if !self.any(formula, instance)? {
            return Ok(None);
        }
        let product = Product::new(self.structure, formula, formula.root, instance)?;
        let lasso = lasso::find(self.structure, &self.assumptions, &product)?;
        Ok(Some(lasso.expect("both products have the same runs")))
    }
}

fn viable_nodes(structure: &Structure, assumptions: &Assumptions) -> Result<Bits, Limit> {
    let (graph, budget) = (structure.graph, structure.budget);
    let product = Product::unconstrained(structure)?;
    let mut on_fair_cycle = Bits::empty(graph.len(), budget)?;
    let _ = visit_fair_sets(&product, assumptions, 0..graph.starts, budget, |members| {
        for &member in members {
            on_fair_cycle.insert(product.node(member));
        }
        ControlFlow::Continue(())
    })?;
    structure.reversed()?.closure(budget, |node| on_fair_cycle.has(node))
}
