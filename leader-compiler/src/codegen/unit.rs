//! What all the functions of one model share.

use std::collections::{BTreeMap, HashMap};
use std::mem::swap;

use indexmap::IndexSet;
use leader_interface::description::Piece;
use proc_macro2::{Ident, TokenStream};

use super::describe::{Note, Site};
use super::fill::Filler;
use super::interval::Interval;
use super::routine::{Callee, Passing, Variant};
use crate::ir::{
    Binder, Expr, Model, Position, Predicate, PredicateId, Role, RoutineEffects, RoutineId, Rule, TypeId,
    TypeKind,
};
use crate::layout::Layout;
use crate::limits;
use crate::span::Span;
use crate::symmetry::{Order, Scalarsets};

/// A model with what has been worked out about it.
pub struct Plan<'a> {
    pub model: &'a Model,
    pub layout: Layout,
    pub effects: RoutineEffects,
    pub order: Order,
    pub text: &'a dyn Fn(Span) -> String,
    /// The first truth slot of each predicate, and then the number of slots.
    pub truth_slots: Vec<usize>,
    /// Whether a top-level assumption can drop a state.
    pub has_assumption: bool,
    /// One for each of the model's refinements.
    pub abstract_models: Vec<Plan<'a>>,
}

impl<'a> Plan<'a> {
    pub fn new(model: &'a Model, text: &'a dyn Fn(Span) -> String) -> Self {
        let mut plan = Plan::ordered_by(model, text, |effects| Order::new(model, effects));
        for refinement in &model.refinements {
            let (model, mapping) = (&refinement.model, refinement.mapping.index());
            let inner = Plan::ordered_by(model, text, |it| plan.order.of_abstract_model(model, it, mapping));
            plan.abstract_models.push(inner);
        }
        plan
    }

    fn ordered_by(
        model: &'a Model,
        text: &'a dyn Fn(Span) -> String,
        analyse: impl FnOnce(&RoutineEffects) -> Order,
    ) -> Self {
        let (layout, effects) = (Layout::new(model), RoutineEffects::new(model));
        let (order, truth_slots, abstract_models) = (analyse(&effects), vec![0], Vec::new());
        let has_assumption = model.predicates.values().any(|predicate| predicate.role == Role::Assumption);
        let mut plan =
            Plan { has_assumption, model, layout, effects, order, text, truth_slots, abstract_models };
        let mut next = 0;
        for predicate in model.predicates.values() {
            next += match predicate.role {
                Role::Invariant | Role::Assumption | Role::Step | Role::Refinement => 0,
                Role::Cover | Role::Bound | Role::Final => 1,
                Role::Atom => plan.instances(&predicate.context) as usize,
            };
            plan.truth_slots.push(next);
        }
        plan
    }

    /// How many ways there are to fill a context.
    pub fn instances(&self, context: &[Binder]) -> u32 {
        context.iter().map(|binder| self.choices(binder)).fold(1, u32::saturating_mul)
    }

    /// The predicates with a role that have instances, each with its condition.
    pub fn conditions(&self, role: Role) -> impl Iterator<Item = (PredicateId, &'a Predicate, &'a Expr)> {
        let predicates = self.model.predicates.iter();
        let predicates = predicates.filter(move |(_, it)| it.role == role && self.instances(&it.context) > 0);
        predicates.filter_map(|(id, predicate)| Some((id, predicate, predicate.condition.as_ref()?)))
    }

    /// The rules that have instances, with their positions: those of each priority, the most urgent first.
    pub fn by_priority<'r>(&self, rules: &'r [Rule]) -> Vec<Vec<(u32, &'r Rule)>> {
        let mut order =
            Vec::from_iter((0..).zip(rules).filter(|(_, rule)| self.instances(&rule.context) > 0));
        order.sort_by_key(|(_, rule)| rule.priority);
        order.chunk_by(|left, right| left.1.priority == right.1.priority).map(<[_]>::to_vec).collect()
    }

    /// How many values a binder takes.
    pub fn choices(&self, binder: &Binder) -> u32 {
        match binder {
            Binder::Parameter { count, .. } => *count,
            Binder::Choose { multiset, .. } => self.layout[multiset.ty].cells.count as u32,
            Binder::Alias(_) => 1,
        }
    }

    /// The least and greatest value of a simple type.
    pub fn bounds(&self, ty: TypeId) -> Interval {
        let (low, high) = self.model.types.bounds(ty).unwrap_or((0, 0));
        Interval::new(low, high)
    }

    /// The type of an array's or a multiset's elements.
    pub fn element(&self, ty: TypeId) -> TypeId {
        match self.model.types[ty] {
            TypeKind::Array { element, .. } | TypeKind::Multiset { element, .. } => element,
            _ => ty,
        }
    }

    /// The fields on the way to the multisets in a type.
    pub fn multiset_fields(&self, ty: TypeId) -> usize {
        match &self.model.types[ty] {
            _ if !self.layout[ty].has_multiset => 0,
            TypeKind::Record(fields) => fields.iter().map(|field| 1 + self.multiset_fields(field.ty)).sum(),
            _ => self.multiset_fields(self.element(ty)),
        }
    }

    /// The message of a false condition, which quotes all of it.
    pub fn is_false(&self, condition: &Expr) -> String {
        format!("`{}` is false", one_line(&(self.text)(condition.span)))
    }

    /// A piece of source on one line, in backquotes, short enough for a message.
    pub fn quote(&self, span: Span) -> String {
        const LONGEST: usize = 80;
        let text = one_line(&(self.text)(span));
        match text.char_indices().nth(LONGEST) {
            Some((end, _)) => format!("`{}…`", &text[..end]),
            None => format!("`{text}`"),
        }
    }
}

/// An expression's text, with one space for each stretch of white space and comments.
pub fn one_line(mut text: &str) -> String {
    let mut line = String::new();
    while let Some(first) = text.chars().next() {
        let past = |end: &str| text[2..].split_once(end).map_or("", |(_, rest)| rest);
        let (kept, rest) = match text.get(..2) {
            Some("--" | "//") => (' ', past("\n")),
            Some("/*") => (' ', past("*/")),
            _ => (if first.is_whitespace() { ' ' } else { first }, &text[first.len_utf8()..]),
        };
        line.extend(Some(kept).filter(|&kept| kept != ' ' || !line.ends_with(' ')));
        text = rest;
    }
    line
}

/// What has been generated so far.
#[derive(Default)]
pub struct Unit {
    /// Whether its code logs each access to the state.
    pub is_traced: bool,
    /// Whether it is an abstract model's, whose covers and bounds are not reported.
    pub is_abstract: bool,
    pub functions: Vec<TokenStream>,
    /// The bit-sliced guards, and the functions that they call.
    pub sliced: Vec<TokenStream>,
    pub sliced_functions: HashMap<RoutineId, Vec<SlicedFunction>>,
    /// The functions whose results are remembered for a batch.
    pub memos: HashMap<RoutineId, Memo>,
    pub sites: IndexSet<Site>,
    /// The sites that mean a dependence on the order of some scalarsets.
    pub order_dependences: BTreeMap<usize, Scalarsets>,
    pub notes: IndexSet<Note>,
    pub terms: IndexSet<Vec<Piece>>,
    /// The routines that calls have asked for.
    pub callees: HashMap<Variant, Callee>,
    /// How many variants each routine has.
    pub variants: HashMap<RoutineId, usize>,
    /// The callees that are still to be written.
    pub unwritten: Vec<Variant>,
    /// The blocks that are open, in all the functions that are being written.
    pub nesting: usize,
    /// The source that [`Unit::repeat`] has counted.
    repeated_bytes: usize,
    /// What took that past its limit.
    pub excess: Option<Span>,
    /// The functions that clear or undefine large values.
    pub fillers: IndexSet<Filler>,
    /// An upper bound on the stack that the functions take together.
    pub stack_bytes: usize,
}

/// The bit-sliced form of a boolean function, for one way to pass its arguments.
#[derive(Clone)]
pub struct SlicedFunction {
    pub name: Ident,
    pub passing: Vec<Passing>,
    /// The most expressions that a call evaluates.
    pub work: u128,
}

/// The bit-sliced call of a function whose results are remembered.
#[derive(Clone)]
pub struct Memo {
    pub call: TokenStream,
    /// The most expressions that it evaluates.
    pub work: u128,
}

impl Unit {
    pub fn traced() -> Unit {
        Unit { is_traced: true, ..Unit::default() }
    }

    /// Has `write` make the code of an abstract model, whose faults are numbered among this unit's.
    pub fn with_abstract<T>(&mut self, write: impl FnOnce(&mut Unit) -> T) -> T {
        let mut inner = Unit { is_abstract: true, ..Unit::default() };
        self.swap_shared(&mut inner);
        let code = write(&mut inner);
        self.swap_shared(&mut inner);
        code
    }

    fn swap_shared(&mut self, other: &mut Unit) {
        swap(&mut self.sites, &mut other.sites);
        swap(&mut self.order_dependences, &mut other.order_dependences);
        swap(&mut self.repeated_bytes, &mut other.repeated_bytes);
        swap(&mut self.excess, &mut other.excess);
        swap(&mut self.stack_bytes, &mut other.stack_bytes);
    }

    /// The status of a fault at a new or a known site.
    pub fn fault(&mut self, site: Site) -> u32 {
        Unit::status(self.sites.insert_full(site).0)
    }

    /// Counts code that the size of the source does not bound, and says whether it may be written.
    pub fn repeat(&mut self, bytes: impl FnOnce() -> usize, span: Span) -> bool {
        if self.excess.is_none() {
            self.repeated_bytes += bytes();
            self.excess = (self.repeated_bytes > limits::REPEATED_BYTES).then_some(span);
        }
        self.excess.is_none()
    }

    /// The status of a fault at a site. A literal is quicker to compile than a sum.
    pub fn status(site: usize) -> u32 {
        leader_interface::kernel::FAULT + site as u32
    }
}
