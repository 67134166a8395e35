//! Linear temporal logic under fairness: is there a fair run that satisfies a formula?

mod assumptions;
mod cycles;
mod lasso;
mod moves;
mod partial;
mod product;
mod tracker;

use std::ops::ControlFlow;

use super::{Structure, Witness};
use crate::Limit;
use crate::containers::{Bits, Components};
use crate::temporal::normal::Normal;
use assumptions::Assumptions;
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
        let mut runs = FairRuns { structure, assumptions: Assumptions::new(structure)?, viable: None };
        // Fairness to steps rules out no state: a run can always go on to a component with no way
        // out, and take every step there.
        if !runs.assumptions.recurring.is_empty() {
            runs.viable = Some(runs.viable_nodes()?);
        }
        Ok(runs)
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
        match self.any_in_whole_product(formula, instance)? {
            Some(found) => Ok(found),
            None => Ok(self.lasso(formula, instance)?.is_some()),
        }
    }

    /// A short fair run that satisfies an instance of a formula.
    pub(super) fn find(&self, formula: &Normal, instance: u32) -> Result<Option<Witness>, Limit> {
        match self.any_in_whole_product(formula, instance)? {
            Some(false) => Ok(None),
            _ => self.lasso(formula, instance),
        }
    }

    fn product(&self, formula: &Normal, instance: u32) -> Result<Product<'_>, Limit> {
        Product::new(self.structure, &self.assumptions, formula, instance)
    }

    /// The quick way to tell, which is open only to a formula with a small automaton.
    fn any_in_whole_product(&self, formula: &Normal, instance: u32) -> Result<Option<bool>, Limit> {
        let graph = self.structure.graph;
        // Every node is reachable, so `EVENTUALLY f` is `f` from anywhere. That saves a copy of the
        // whole graph in the product.
        let (formula, roots) = match formula.under_future(false) {
            Some(operand) => (operand, graph.nodes()),
            None => (formula, 0..graph.starts),
        };
        let product = self.product(formula, instance)?;
        if !product.is_whole() {
            return Ok(None);
        }
        // Most steps lead to higher numbers, so from the top down most successors are done already.
        let flow = visit_fair_sets(&product, roots.rev(), self.structure.budget, |_| ControlFlow::Break(()))?;
        Ok(Some(flow.is_break()))
    }

    fn lasso(&self, formula: &Normal, instance: u32) -> Result<Option<Witness>, Limit> {
        let mut product = self.product(formula, instance)?;
        loop {
            let has_more = product.extend()?;
            let lasso = lasso::find(self.structure, &product)?;
            if lasso.is_some() || !has_more {
                return Ok(lasso);
            }
        }
    }

    fn viable_nodes(&self) -> Result<Bits, Limit> {
        let (graph, budget) = (self.structure.graph, self.structure.budget);
        let (product, mut viable) =
            (self.product(&Normal::constant(true), 0)?, Bits::empty(graph.len(), budget)?);
        if !product.is_whole() {
            return Err(Limit::Capacity);
        }
        let _ = visit_fair_sets(&product, 0..graph.starts, budget, |members| {
            members.iter().for_each(|&member| _ = viable.insert(product.node(member)));
            ControlFlow::Continue(())
        })?;
        // A component comes after all those that it leads to.
        let _ = Components::new(&graph.steps, budget)?.visit(0..graph.starts, |component| {
            let goes_on =
                |&node: &u32| viable.has(node) || graph.steps.from(node).any(|it| viable.has(it.target));
            if component.members.iter().any(goes_on) {
                component.members.iter().for_each(|&node| _ = viable.insert(node));
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(viable)
    }
}
