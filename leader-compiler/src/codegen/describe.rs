//! A model's description, in the JSON that `leader_core::description` reads.

use serde::Serialize;

use super::unit::{Plan, Unit};
use crate::ir::{self, Binder, PredicateId, TypeId, TypeKind};
use crate::layout::Cells;
use crate::span::Span;
use crate::symmetry::Obstacle;

/// The words of scratch space that sieves need for each word of a state.
const SCRATCH_PER_WORD: usize = 65;

/// A place where generated code can fault.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Site {
    pub kind: Kind,
    pub name: Option<String>,
    pub message: String,
    pub value_type: Option<TypeId>,
    pub line: u32,
    /// It keeps sites apart, so that their numbers do not depend on where lines break.
    #[serde(skip)]
    pub span: Span,
}

impl Site {
    pub fn new(kind: Kind, span: Span, message: String) -> Site {
        Site { kind, name: None, message, value_type: None, line: span.line, span }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Invariant,
    Assertion,
    Error,
    Undefined,
    Range,
    Runtime,
}

/// Something that a step says about itself.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Note {
    pub purpose: Purpose,
    pub content: Content,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Output,
    Label,
    Item(usize),
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    Text(String),
    Value(TypeId),
}

#[derive(Serialize)]
struct Description<'a> {
    file: &'a str,
    words: usize,
    scratch_words: usize,
    stack_bytes: usize,
    types: Vec<Type<'a>>,
    variables: Vec<Field<'a>>,
    starts: Vec<Rule<'a>>,
    rules: Vec<Rule<'a>>,
    predicates: Vec<Predicate<'a>>,
    truth_slots: usize,
    sites: &'a [Site],
    notes: &'a [Note],
    liveness: &'a [ir::Liveness],
    fairness: &'a [PredicateId],
    premises: &'a [PredicateId],
    equations: &'a [ir::Equation],
    checks: &'a [ir::Check],
    scalarsets: Vec<Scalarset>,
    externs: Vec<Extern<'a>>,
}

#[derive(Serialize)]
struct Extern<'a> {
    name: &'a str,
    line: u32,
    parameters: Vec<TypeId>,
    result: Option<TypeId>,
}

#[derive(Serialize)]
struct Scalarset {
    ty: TypeId,
    obstacle: Option<Obstacle>,
    sites: Vec<usize>,
}

#[derive(Serialize)]
struct Type<'a> {
    name: &'a Option<String>,
    bits: usize,
    shape: Shape<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Shape<'a> {
    Boolean,
    Integer,
    Range { low: i128, high: i128 },
    Enum(&'a [String]),
    Scalarset(u64),
    Union(&'a [TypeId]),
    Record(Vec<Field<'a>>),
    Array { index: TypeId, element: TypeId, cells: Cells },
    Multiset { element: TypeId, cells: Cells, empty_bit: usize },
}

#[derive(Serialize)]
struct Field<'a> {
    name: &'a str,
    ty: TypeId,
    offset: usize,
}

#[derive(Serialize)]
struct Rule<'a> {
    name: &'a Option<String>,
    line: u32,
    source: String,
    parameters: Vec<Parameter<'a>>,
    fairness: ir::Fairness,
    actors: &'a [ir::Actor],
    action: Option<&'a str>,
}

#[derive(Serialize)]
struct Parameter<'a> {
    name: &'a str,
    ty: TypeId,
    first: i128,
    step: i128,
    count: u32,
    chosen: bool,
}

#[derive(Serialize)]
struct Predicate<'a> {
    name: &'a Option<String>,
    line: u32,
    source: String,
    parameters: Vec<Parameter<'a>>,
    role: Role,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Role {
    Invariant,
    Assumption,
    Cover(usize),
    Final(usize),
    Atom(usize),
}

pub fn describe(plan: &Plan, unit: &Unit, file: &str) -> String {
    let (model, words) = (plan.model, plan.layout.state.words());
    let description = Description {
        file,
        words,
        scratch_words: SCRATCH_PER_WORD * words,
        stack_bytes: unit.stack_bytes,
        types: model.types.0.iter().map(|(id, ty)| describe_type(plan, id, ty)).collect(),
        variables: (model.variables.iter())
            .map(|(id, variable)| Field {
                name: &variable.name,
                ty: variable.ty,
                offset: plan.layout.offset(id),
            })
            .collect(),
        starts: model.starts.iter().map(|start| describe_rule(plan, start)).collect(),
        rules: model.rules.iter().map(|rule| describe_rule(plan, rule)).collect(),
        predicates: model
            .predicates
            .iter()
            .map(|(id, predicate)| describe_predicate(plan, id, predicate))
            .collect(),
        truth_slots: plan.truth_slots[model.predicates.items().len()],
        sites: &unit.sites.items,
        notes: &unit.notes.items,
        liveness: &model.liveness,
        fairness: &model.fairness,
        premises: &model.premises,
        equations: model.equations.items(),
        checks: &model.checks,
        scalarsets: describe_scalarsets(plan, unit),
        externs: model.externs().map(|(_, function)| describe_extern(model, function)).collect(),
    };
    serde_json::to_string(&description).expect("a description has no maps, whose keys alone can fail")
}

fn describe_extern<'a>(model: &ir::Model, function: &'a ir::Routine) -> Extern<'a> {
    let parameters = function.parameters.iter().map(|parameter| model.locals[parameter.local].ty).collect();
    Extern { name: &function.name, line: function.span.line, parameters, result: function.result }
}

fn describe_scalarsets(plan: &Plan, unit: &Unit) -> Vec<Scalarset> {
    let sites = |ty| unit.disorders.iter().filter(move |&(_, sets)| sets & plan.order.involved(ty) != 0);
    (plan.order.scalarsets.iter())
        .map(|set| Scalarset {
            ty: set.ty,
            obstacle: set.obstacle,
            sites: sites(set.ty).map(|(&site, _)| site).collect(),
        })
        .collect()
}

fn describe_type<'a>(plan: &Plan, id: TypeId, ty: &'a ir::Type) -> Type<'a> {
    let packing = &plan.layout[id];
    let shape = match &ty.kind {
        TypeKind::Boolean => Shape::Boolean,
        TypeKind::Integer => Shape::Integer,
        &TypeKind::Range { low, high } => Shape::Range { low, high },
        TypeKind::Enum(members) => Shape::Enum(members),
        TypeKind::Scalarset(size) => Shape::Scalarset(*size),
        TypeKind::Union(members) => Shape::Union(members),
        TypeKind::Record(fields) => Shape::Record(
            (fields.iter().zip(&packing.offsets))
                .map(|(field, &offset)| Field { name: &field.name, ty: field.ty, offset })
                .collect(),
        ),
        &TypeKind::Array { index, element } => Shape::Array { index, element, cells: packing.cells },
        &TypeKind::Multiset { element, .. } => {
            Shape::Multiset { element, cells: packing.cells, empty_bit: plan.layout[element].bits }
        }
    };
    Type { name: &ty.name, bits: packing.bits, shape }
}

fn describe_rule<'a>(plan: &Plan<'a>, rule: &'a ir::Rule) -> Rule<'a> {
    Rule {
        name: &rule.name,
        line: rule.span.line,
        source: (plan.text)(rule.span),
        parameters: parameters(plan, &rule.context),
        fairness: rule.fairness,
        actors: &rule.actors,
        action: rule.action.map(|action| plan.model.actions[action].name.as_str()),
    }
}

fn describe_predicate<'a>(plan: &Plan<'a>, id: PredicateId, predicate: &'a ir::Predicate) -> Predicate<'a> {
    let slot = plan.truth_slots[id.index()];
    Predicate {
        name: &predicate.name,
        line: predicate.span.line,
        source: (plan.text)(predicate.span),
        parameters: parameters(plan, &predicate.context),
        role: match predicate.role {
            ir::Role::Invariant => Role::Invariant,
            ir::Role::Assumption => Role::Assumption,
            ir::Role::Cover => Role::Cover(slot),
            ir::Role::Final => Role::Final(slot),
            ir::Role::Atom => Role::Atom(slot),
        },
    }
}

fn parameters<'a>(plan: &Plan<'a>, context: &[Binder]) -> Vec<Parameter<'a>> {
    let parameter = |binder: &Binder| {
        let (local, first, step, chosen) = match *binder {
            Binder::Parameter { local, first, step, .. } => (local, first, step, false),
            Binder::Choose { local, .. } => (local, 0, 1, true),
            Binder::Alias(_) => return None,
        };
        let ir::Local { name, ty, .. } = &plan.model.locals[local];
        Some(Parameter { name, ty: *ty, first, step, count: plan.choices(binder), chosen })
    };
    context.iter().filter_map(parameter).collect()
}
