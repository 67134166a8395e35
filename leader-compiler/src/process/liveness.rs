//! What each node does with a process's variables, and where each of them is live.

use std::collections::BTreeSet;

use super::graph::{Graph, Kind, NodeId};
use super::term::Step;
use super::{Lowering, LoweringError};
use crate::ir::{Effects, Expr, LocalId, Position, Statement, Storage};

pub(super) type Locals = BTreeSet<LocalId>;

/// What a piece of code does with locals.
#[derive(Clone, Default)]
pub(super) struct UseDef {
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
    /// Whether it may meet an `assert` or an `error`.
    pub asserts: bool,
}

impl UseDef {
    pub(super) fn of(lowering: &Lowering, kind: &Kind) -> UseDef {
        match kind {
            Kind::Jump | Kind::Loop | Kind::End => UseDef::default(),
            Kind::Call { bindings, .. } => UseDef::reading(lowering, bindings.iter().map(|(_, value)| value))
                .then(UseDef::killing(bindings.iter().map(|&(parameter, _)| parameter))),
            Kind::Compute(statement) | Kind::Step(Step::Write(statement)) => {
                UseDef::statement(lowering, statement)
            }
            Kind::Await(condition) | Kind::Branch(condition) => UseDef::reading(lowering, [condition]),
            Kind::Choice(indices) => UseDef::killing(indices.iter().copied()),
            Kind::Step(step) => {
                let before = UseDef::reading(lowering, step.clone().operands().into_iter().map(|it| &*it));
                let Step::In(input) = step else { return before };
                before.then(UseDef::killing(input.bound())).then(UseDef::reading(lowering, &input.condition))
            }
        }
    }

    pub(super) fn reading<'e>(lowering: &Lowering, exprs: impl IntoIterator<Item = &'e Expr>) -> UseDef {
        let use_def = |expr| UseDef::from(lowering.effects.of_expr(lowering.model, expr));
        exprs.into_iter().map(use_def).fold(UseDef::default(), UseDef::then)
    }

    fn killing(locals: impl Iterator<Item = LocalId>) -> UseDef {
        let kills: Locals = locals.collect();
        UseDef { writes: kills.clone(), kills, ..UseDef::default() }
    }

    fn statement(lowering: &Lowering, statement: &Statement) -> UseDef {
        let [reads, kills] = lowering.effects.exposed_and_killed(lowering.model, statement);
        UseDef { reads, kills, ..UseDef::from(lowering.effects.of_statement(lowering.model, statement)) }
    }

    fn then(mut self, later: UseDef) -> UseDef {
        self.reads.extend(later.reads.difference(&self.kills));
        self.writes.extend(later.writes);
        self.kills.extend(later.kills);
        self.reads_state |= later.reads_state;
        self.assumes |= later.assumes;
        self.asserts |= later.asserts;
        self
    }
}

impl From<Effects> for UseDef {
    fn from(effects: Effects) -> UseDef {
        let locals = |storage: &BTreeSet<Storage>| -> Locals {
            storage
                .iter()
                .filter_map(|it| if let Storage::Local(local) = it { Some(*local) } else { None })
                .collect()
        };
        let (reads, writes) = (locals(&effects.reads), locals(&effects.writes));
        let reads_state = reads.len() < effects.reads.len();
        UseDef {
            reads,
            writes,
            kills: Locals::new(),
            reads_state,
            assumes: effects.assumes,
            asserts: effects.asserts,
        }
    }
}

/// Each node's uses and definitions, and the variables whose values can matter there.
pub(super) struct Liveness {
    use_defs: Vec<UseDef>,
    live: Vec<Locals>,
}

impl Liveness {
    pub(super) fn new(lowering: &mut Lowering, graph: &Graph) -> Result<Liveness, LoweringError> {
        let count = graph.nodes.len();
        let mut liveness =
            Liveness { use_defs: vec![UseDef::default(); count], live: vec![Locals::new(); count] };
        let mut predecessors = vec![Vec::new(); count];
        let mut variables = Locals::new();
        for &id in &graph.order {
            let node = &graph.nodes[id];
            liveness.use_defs[id.index()] = UseDef::of(lowering, &node.kind);
            node.possible().iter().for_each(|next| predecessors[next.index()].push(id));
            if let Kind::Call { .. } = node.kind {
                variables.extend(&liveness.use_def(id).writes);
            }
        }
        for &id in &graph.order {
            // Other locals are indices, or are bound inside one statement.
            let use_def = &mut liveness.use_defs[id.index()];
            use_def.reads.retain(|local| variables.contains(local));
            use_def.writes.retain(|local| variables.contains(local));
        }
        for &id in &graph.order {
            for variable in liveness.use_def(id).reads.clone() {
                lowering.count_bytes(liveness.spread(variable, id, &predecessors), graph.nodes[id].span)?;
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
                let keeps = |earlier: &&NodeId| !self.use_def(**earlier).kills.contains(&variable);
                pending.extend(predecessors[node.index()].iter().filter(keeps));
                reached += 1;
            }
        }
        reached
    }

    pub(super) fn use_def(&self, node: NodeId) -> &UseDef {
        &self.use_defs[node.index()]
    }

    /// The variables that are live just before a node.
    pub(super) fn at(&self, node: NodeId) -> &Locals {
        &self.live[node.index()]
    }
}
