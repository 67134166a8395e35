//! What each node does with a process's variables, and where each of them is live.

use std::collections::BTreeSet;

use super::graph::{Graph, Kind, NodeId};
use super::term::Step;
use super::{Lowering, Refusal};
use crate::ir::{Effects, Expr, LocalId, Place, Root, Statement, StatementKind, Storage};

pub(super) type Locals = BTreeSet<LocalId>;

/// What a piece of code does with locals.
#[derive(Clone, Default)]
pub(super) struct Flow {
    /// Those whose earlier values it may read.
    pub reads: Locals,
    /// Those that it may write.
    pub writes: Locals,
    /// Those that it is sure to overwrite whole.
    kills: Locals,
    /// Whether it reads one of the model's variables.
    pub reads_state: bool,
    /// Whether it may meet an `assume`.
    pub assumes: bool,
}

impl Flow {
    pub(super) fn of(lowering: &Lowering, kind: &Kind) -> Flow {
        match kind {
            Kind::Jump | Kind::Loop | Kind::End => Flow::default(),
            Kind::Call { bindings, .. } => Flow::reading(lowering, bindings.iter().map(|(_, value)| value))
                .then(Flow::killing(bindings.iter().map(|&(parameter, _)| parameter))),
            Kind::Compute(statement) | Kind::Step(Step::Write(statement)) => {
                Flow::statement(lowering, statement)
            }
            Kind::Await(condition) | Kind::Branch(condition) => Flow::reading(lowering, [condition]),
            Kind::Choice(indices) => Flow::killing(indices.iter().copied()),
            Kind::Step(step) => {
                let before = Flow::reading(lowering, step.clone().operands().into_iter().map(|it| &*it));
                let Step::In(input) = step else { return before };
                before.then(Flow::killing(input.bound())).then(Flow::reading(lowering, &input.condition))
            }
        }
    }

    pub(super) fn reading<'e>(lowering: &Lowering, exprs: impl IntoIterator<Item = &'e Expr>) -> Flow {
        let flow = |expr| Flow::from(lowering.effects.of_expr(lowering.model, expr));
        exprs.into_iter().map(flow).fold(Flow::default(), Flow::then)
    }

    fn killing(locals: impl Iterator<Item = LocalId>) -> Flow {
        let kills: Locals = locals.collect();
        Flow { writes: kills.clone(), kills, ..Flow::default() }
    }

    fn block(lowering: &Lowering, statements: &[Statement]) -> Flow {
        statements
            .iter()
            .map(|statement| Flow::statement(lowering, statement))
            .fold(Flow::default(), Flow::then)
    }

    fn statement(lowering: &Lowering, statement: &Statement) -> Flow {
        use StatementKind::*;
        let perhaps = |body| Flow::block(lowering, body).or(Flow::default());
        let mut flow = match &statement.kind {
            If(arms, otherwise) => {
                let arm = |rest, (test, body): &(Expr, Vec<Statement>)| {
                    Flow::reading(lowering, [test]).then(Flow::block(lowering, body).or(rest))
                };
                return arms.iter().rfold(Flow::block(lowering, otherwise), arm);
            }
            For(quantifier, body) => {
                return Flow::reading(lowering, quantifier.operands()).then(perhaps(body));
            }
            While(test, body) => return Flow::reading(lowering, [test]).then(perhaps(body)),
            _ => Flow::from(lowering.effects.of_statement(lowering.model, statement)),
        };
        match &statement.kind {
            Assign(place, _) | Clear(place) | Undefine(place) => flow.kills.extend(whole_local(place)),
            // Whether a multiset is full depends on what it held, and an alias can hide such a write.
            _ => flow.reads.extend(&flow.writes),
        }
        flow
    }

    fn then(self, mut later: Flow) -> Flow {
        later.reads.retain(|local| !self.kills.contains(local));
        let kills = &self.kills | &later.kills;
        Flow { kills, ..self.or(later) }
    }

    fn or(mut self, other: Flow) -> Flow {
        self.reads.extend(other.reads);
        self.writes.extend(other.writes);
        self.kills.retain(|local| other.kills.contains(local));
        self.reads_state |= other.reads_state;
        self.assumes |= other.assumes;
        self
    }
}

impl From<Effects> for Flow {
    fn from(effects: Effects) -> Flow {
        let locals = |storage: &BTreeSet<Storage>| -> Locals {
            storage
                .iter()
                .filter_map(|it| if let Storage::Local(local) = it { Some(*local) } else { None })
                .collect()
        };
        let (reads, writes) = (locals(&effects.reads), locals(&effects.writes));
        let reads_state = reads.len() < effects.reads.len();
        Flow { reads, writes, kills: Locals::new(), reads_state, assumes: effects.assumes }
    }
}

fn whole_local(place: &Place) -> Option<LocalId> {
    match place.root {
        Root::Local(local) if place.path.is_empty() => Some(local),
        _ => None,
    }
}

/// Each node's flow, and the variables whose values can matter there.
pub(super) struct Liveness {
    flows: Vec<Flow>,
    live: Vec<Locals>,
}

impl Liveness {
    pub(super) fn new(lowering: &mut Lowering, graph: &Graph) -> Result<Liveness, Refusal> {
        let count = graph.nodes.items().len();
        let mut liveness = Liveness { flows: vec![Flow::default(); count], live: vec![Locals::new(); count] };
        let mut predecessors = vec![Vec::new(); count];
        let mut variables = Locals::new();
        for &id in &graph.order {
            let node = &graph.nodes[id];
            liveness.flows[id.index()] = Flow::of(lowering, &node.kind);
            node.possible().iter().for_each(|next| predecessors[next.index()].push(id));
            if let Kind::Call { .. } = node.kind {
                variables.extend(&liveness.flow(id).writes);
            }
        }
        for &id in &graph.order {
            // Other locals are indices, or are bound inside one statement.
            let flow = &mut liveness.flows[id.index()];
            flow.reads.retain(|local| variables.contains(local));
            flow.writes.retain(|local| variables.contains(local));
        }
        for &id in &graph.order {
            for variable in liveness.flow(id).reads.clone() {
                lowering.spend_bytes(liveness.spread(variable, id, &predecessors), graph.nodes[id].span)?;
            }
        }
        Ok(liveness)
    }

    /// Makes a variable live from a node that reads it back to those that overwrite it, and
    /// says at how many nodes that is news.
    fn spread(&mut self, variable: LocalId, reader: NodeId, predecessors: &[Vec<NodeId>]) -> usize {
        let (mut pending, mut reached) = (vec![reader], 0);
        while let Some(node) = pending.pop() {
            if self.live[node.index()].insert(variable) {
                let keeps = |earlier: &&NodeId| !self.flow(**earlier).kills.contains(&variable);
                pending.extend(predecessors[node.index()].iter().filter(keeps));
                reached += 1;
            }
        }
        reached
    }

    pub(super) fn flow(&self, node: NodeId) -> &Flow {
        &self.flows[node.index()]
    }

    /// The variables that are live just before a node.
    pub(super) fn at(&self, node: NodeId) -> &Locals {
        &self.live[node.index()]
    }
}
