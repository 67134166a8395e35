//! Which parts of local variables and parameters may be read before they are next written.

use std::collections::{BTreeSet, HashMap};

use super::alias::Aliases;
use super::node::{Effect, Invocation, Node};
use super::path::{Base, Path, Step};
use crate::ir::*;

/// Cells, each numbered within its base. A record is split into cells; an array is one.
pub type Live = BTreeSet<(Base, usize)>;

/// What a routine does to the cells of its parameters.
struct Summary {
    /// Those whose first values it may read.
    exposed: Live,
    /// Those too that it may leave as they are.
    spared: Live,
}

pub struct Liveness<'a> {
    model: &'a Model,
    /// The cells in each type that has been met.
    sizes: HashMap<TypeId, usize>,
    /// A routine that has none may read all of its arguments.
    summaries: Vec<Summary>,
    /// What is live where the code at hand returns.
    at_return: Live,
    /// What may be live after a call of each routine.
    after_calls: HashMap<RoutineId, Live>,
    /// What is live between the iterations of each loop.
    at_loops: HashMap<LocalId, Live>,
}

impl<'a> Liveness<'a> {
    /// Enough for [`Liveness::before`].
    pub fn new(model: &'a Model) -> Self {
        let (sizes, summaries, at_return, after_calls, at_loops) = Default::default();
        Liveness { model, sizes, summaries, at_return, after_calls, at_loops }
    }

    /// Enough for [`Liveness::is_dead`], in the `roots` and in the routines that they call.
    pub fn of_loops(
        model: &'a Model,
        roots: &[Vec<Node>],
        routines: &[Vec<Node>],
        aliases: &[Option<Aliases>],
    ) -> Self {
        let mut this = Liveness::new(model);
        for ((_, routine), code) in model.routines.iter().zip(routines) {
            let all = this.parameters(routine);
            let summary = Summary { exposed: this.before(code, Live::new()), spared: this.before(code, all) };
            this.summaries.push(summary);
        }
        roots.iter().for_each(|root| this.record(root, Live::new(), &Aliases::default()));
        for (id, _) in model.routines.iter().rev() {
            let Some(aliases) = &aliases[id.index()] else { continue };
            // A recursive call can make more of the parameters live.
            let mut known = None;
            while known.as_ref() != Some(this.after_calls.entry(id).or_default()) {
                this.record(
                    &routines[id.index()],
                    known.insert(this.after_calls[&id].clone()).clone(),
                    aliases,
                );
            }
        }
        this
    }

    /// Whether nothing that one iteration of a loop leaves at a path can be read after it.
    pub fn is_dead(&mut self, path: &Path, loop_name: LocalId, aliases: &Aliases) -> bool {
        let (mut cells, _) = self.cells(path);
        aliases.is_unique(path.base) && cells.all(|cell| !self.at_loops[&loop_name].contains(&cell))
    }

    /// What is live before some code, given what is live after it.
    pub fn before(&mut self, code: &[Node], after: Live) -> Live {
        self.at_return = after.clone();
        self.block(code, after, None)
    }

    fn record(&mut self, code: &[Node], after: Live, aliases: &Aliases) {
        self.at_return = after.clone();
        self.block(code, after, Some(aliases));
    }

    /// It records what it finds at loops and calls only if it is given the aliases.
    fn block(&mut self, nodes: &[Node], mut live: Live, recording: Option<&Aliases>) -> Live {
        for node in nodes.iter().rev() {
            match node {
                Node::Access(path, Effect::Write(_), _) => self.kill(path, &mut live),
                Node::Declare(local) => self.kill(&Base::Local(*local).into(), &mut live),
                Node::Access(path, ..) => live.extend(self.cells(path).0),
                Node::Call(call) => self.call(call, &mut live, recording),
                Node::Return => live = self.at_return.clone(),
                Node::Branch(arms) => {
                    let after = std::mem::take(&mut live);
                    for arm in arms.iter().rev() {
                        live.extend(self.block(&arm.body, after.clone(), recording));
                        live = self.block(&arm.test, live, recording);
                    }
                }
                Node::Loop(inner) => {
                    live.extend(self.block(&inner.body, Live::new(), None));
                    if recording.is_some() {
                        inner
                            .name
                            .into_iter()
                            .for_each(|name| self.at_loops.entry(name).or_default().extend(&live));
                        self.block(&inner.body, live.clone(), recording);
                    }
                }
                _ => {}
            }
        }
        live
    }

    fn call(&mut self, call: &Invocation, live: &mut Live, recording: Option<&Aliases>) {
        let (mut read, mut overwritten) = (Vec::new(), Vec::new());
        let parameters = &self.model.routines[call.routine].parameters;
        for (position, (parameter, argument)) in parameters.iter().zip(&call.arguments).enumerate() {
            let (outer, is_exact) = self.cells(argument);
            let outer = Vec::from_iter(outer);
            for inner in self.cells(&Base::Parameter(position, parameter.local).into()).0 {
                let cell = outer.get(if is_exact { inner.1 } else { 0 });
                let summary = self.summaries.get(call.routine.index());
                read.extend(cell.filter(|_| summary.is_none_or(|it| it.exposed.contains(&inner))).copied());
                overwritten.extend(
                    cell.filter(|_| is_exact && summary.is_some_and(|it| !it.spared.contains(&inner)))
                        .copied(),
                );
                if recording.is_some_and(|it| {
                    !it.is_unique(argument.base) || cell.is_some_and(|cell| live.contains(cell))
                }) {
                    self.after_calls.entry(call.routine).or_default().insert(inner);
                }
            }
        }
        overwritten.iter().for_each(|cell| _ = live.remove(cell));
        live.extend(read);
    }

    fn kill(&mut self, path: &Path, live: &mut Live) {
        if let (cells, true) = self.cells(path) {
            cells.for_each(|cell| _ = live.remove(&cell));
        }
    }

    fn parameters(&mut self, routine: &Routine) -> Live {
        let bases =
            routine.parameters.iter().enumerate().map(|(position, it)| Base::Parameter(position, it.local));
        bases.flat_map(|base| self.cells(&base.into()).0).collect()
    }

    /// The cells that a path touches, and whether it is all of them. Other memory has none.
    pub fn cells(&mut self, path: &Path) -> (impl Iterator<Item = (Base, usize)> + use<>, bool) {
        let (model, base) = (self.model, path.base);
        let (mut ty, mut first, mut is_exact) = (base.ty(model), 0, true);
        let is_tracked = matches!(base, Base::Local(_) | Base::Parameter(..));
        for step in path.steps.iter().filter(|_| is_tracked) {
            let (&Step::Field(position), TypeKind::Record(fields)) = (step, &model.types[ty]) else {
                is_exact = false;
                break;
            };
            first += fields[..position].iter().map(|field| self.size(field.ty)).sum::<usize>();
            ty = fields[position].ty;
        }
        let count = if is_tracked { self.size(ty) } else { 0 };
        ((first..first + count).map(move |cell| (base, cell)), is_exact)
    }

    fn size(&mut self, ty: TypeId) -> usize {
        let TypeKind::Record(fields) = &self.model.types[ty] else { return 1 };
        if !self.sizes.contains_key(&ty) {
            let size = fields.iter().map(|field| self.size(field.ty)).sum();
            self.sizes.insert(ty, size);
        }
        self.sizes[&ty]
    }
}
