//! A sequential process with all that is known about it, and its part of the state.

use std::collections::{BTreeMap, BTreeSet};

use super::build::{Names, constant, equal, local, part};
use super::graph::{Graph, Kind, NodeId};
use super::liveness::{Liveness, Locals};
use super::network::Component;
use super::paths::{Path, Paths, paths_from, wait_points};
use super::propagate::propagate;
use super::term::Step;
use super::unfold::unfold;
use super::{Lowering, LoweringError};
use crate::ir::fold::{read, truth};
use crate::ir::{Expr, Field, Local, LocalId, Model, Place, Root, Selector, TypeId, TypeKind, Variable};
use crate::span::Span;

/// The processes that one component stands for: one for each value of its indices.
pub(super) struct Family {
    pub number: u32,
    /// Its name in traces, which no other family or variable has.
    pub name: String,
    pub indices: Vec<LocalId>,
    pub graph: Graph,
    pub liveness: Liveness,
    /// Where its processes can wait, each with its value of the program counter.
    pub wait_points: BTreeMap<NodeId, i128>,
    /// The paths from each wait point to a step or to the end.
    pub paths: Vec<Path>,
    /// The paths from each wait point through an assertion.
    pub assertions: Vec<Path>,
    /// The field for each variable that is live at some wait point.
    pub field_of: BTreeMap<LocalId, usize>,
    pub span: Span,
    /// The program counter, unless there is only one wait point, and then the variables.
    fields: Vec<Field>,
    /// The state variable, and the type after each index. There is none if there are no fields.
    storage: Option<(Place, Vec<TypeId>)>,
}

impl Family {
    pub(super) fn new<'a>(
        lowering: &mut Lowering<'a>,
        component: &Component<'a>,
        number: u32,
        name: String,
    ) -> Result<Family, LoweringError> {
        let (indices, span) = (component.scope.indices.clone(), component.span);
        let mut graph = unfold(lowering, component)?;
        propagate(lowering, &mut graph, &indices);
        graph.require_steps_in_cycles(lowering.definitions)?;
        let liveness = Liveness::new(lowering, &graph)?;
        let in_order = wait_points(&graph, &liveness);
        let Paths { complete: paths, assertions } = paths_from(lowering, &graph, &liveness, &in_order)?;
        let wait_points = in_order.iter().copied().zip(0..).collect();
        let (field_of, fields, storage) = Default::default();
        let mut family = Family {
            number,
            name,
            indices,
            graph,
            liveness,
            wait_points,
            paths,
            assertions,
            field_of,
            span,
            fields,
            storage,
        };
        let mut names = Names::default();
        if in_order.len() > 1 {
            let members = family.wait_point_names(lowering, &in_order);
            family.fields.push(Field {
                name: names.unique("at"),
                ty: lowering.model.types.add(TypeKind::Enum(members)),
            });
        }
        family.assign_fields(lowering.model, &mut names);
        family.declare(lowering.model);
        Ok(family)
    }

    /// A wait point is called by its definition, and by its line if the definition has others.
    fn wait_point_names(&self, lowering: &Lowering, wait_points: &[NodeId]) -> Vec<String> {
        let definition = |point: NodeId| self.graph.stack(point).pop();
        let mut counts = BTreeMap::new();
        wait_points.iter().for_each(|&point| *counts.entry(definition(point)).or_insert(0) += 1);
        let mut names = Names::default();
        let name = |&point: &NodeId| {
            names.unique(&match definition(point) {
                None => "end".to_owned(),
                Some(id) if counts[&Some(id)] == 1 => lowering.definitions[id].name.clone(),
                Some(_) => self.graph.title(lowering.definitions, point),
            })
        };
        wait_points.iter().map(name).collect()
    }

    /// Variables share a field if they have the same name and type, and are never needed at once.
    fn assign_fields(&mut self, model: &Model, names: &mut Names) {
        let mut needs: BTreeMap<LocalId, BTreeSet<NodeId>> = BTreeMap::new();
        for &point in self.wait_points.keys() {
            needs.extend(self.liveness.at(point).iter().map(|&variable| (variable, BTreeSet::new())));
        }
        for &id in &self.graph.order {
            for variable in self.needed_at(id) {
                needs.entry(variable).and_modify(|nodes| nodes.extend([id]));
            }
        }
        let mut by_name: BTreeMap<&str, Vec<(usize, BTreeSet<_>)>> = BTreeMap::new();
        for (variable, nodes) in needs {
            let Local { name, ty, .. } = &model.locals[variable];
            let shared = by_name.entry(name).or_default();
            let fits = |(field, taken): &(usize, BTreeSet<_>)| {
                model.types.identical(self.fields[*field].ty, *ty) && taken.is_disjoint(&nodes)
            };
            let position = shared.iter().position(fits).unwrap_or_else(|| {
                shared.push((self.fields.len(), BTreeSet::new()));
                self.fields.push(Field { name: names.unique(name), ty: *ty });
                shared.len() - 1
            });
            shared[position].1.extend(nodes);
            self.field_of.insert(variable, shared[position].0);
        }
    }

    /// The variables that need their storage at a node.
    fn needed_at(&self, node: NodeId) -> Locals {
        match self.graph.nodes[node].kind {
            // A call reads all its arguments first, and stores only what is live at the next node.
            Kind::Call { .. } => self.liveness.at(node).clone(),
            _ => self.liveness.at(node) | &self.liveness.use_def(node).writes,
        }
    }

    fn declare(&mut self, model: &mut Model) {
        if self.fields.is_empty() {
            return;
        }
        let mut ty = model.types.add(TypeKind::Record(self.fields.clone()));
        let mut elements = Vec::new();
        for &index in self.indices.iter().rev() {
            elements.insert(0, ty);
            ty = model.types.add(TypeKind::Array { index: model.locals[index].ty, element: ty });
        }
        let variable = model.variables.alloc(Variable { name: self.name.clone(), ty, span: self.span });
        self.storage =
            Some((Place { root: Root::Variable(variable), path: Vec::new(), ty, span: self.span }, elements));
    }

    /// A field of the process with these indices.
    pub(super) fn field(&self, indices: &[Expr], field: usize) -> Place {
        let (whole, elements) = self.storage.as_ref().expect("a family with a field has storage");
        let index = |place, (index, &ty): (&Expr, _)| part(place, Selector::Index(index.clone()), ty);
        part(
            indices.iter().zip(elements).fold(whole.clone(), index),
            Selector::Field(field),
            self.fields[field].ty,
        )
    }

    /// A process's program counter, if it needs one, and its value at a wait point.
    pub(super) fn counter(&self, indices: &[Expr], point: NodeId) -> Option<(Place, Expr)> {
        (self.wait_points.len() > 1).then(|| {
            (self.field(indices, 0), constant(self.wait_points[&point], self.fields[0].ty, self.span))
        })
    }

    /// Whether a process waits at a wait point.
    pub(super) fn is_at(&self, indices: &[Expr], point: NodeId) -> Expr {
        let compare = |(counter, value)| equal(read(counter), value);
        self.counter(indices, point).map_or(truth(true, self.span), compare)
    }

    pub(super) fn index_values(&self, model: &Model) -> Vec<Expr> {
        self.indices.iter().map(|&index| local(model, index)).collect()
    }

    /// The first node on a path that calls a routine with an `assume`.
    pub(super) fn first_assume(&self, path: &Path) -> Option<NodeId> {
        path.nodes[..path.nodes.len() - 1].iter().copied().find(|&node| self.liveness.use_def(node).assumes)
    }

    /// The step that a path leads to, unless it leads to the end.
    pub(super) fn step(&self, path: &Path) -> Option<&Step> {
        if let Kind::Step(step) = &self.graph.nodes[path.last()].kind { Some(step) } else { None }
    }
}
