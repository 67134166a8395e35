//! Puts together a model's description.

use leader_interface::description::{
    self, Check, Claim, Declaration, Description, Equation, Extern, Field, Fingerprinter, Formula, Include,
    Liveness, Ltl, Obstacle, Parameter, Predicate, Role, Rule, Scalarset, Shape, Type,
};
pub use leader_interface::description::{Content, FailureKind as Kind, Note, Purpose};
use leader_interface::kernel::{SCRATCH_PER_MEMO, SCRATCH_PER_WORD};
use proc_macro2::{TokenStream, TokenTree};

use super::unit::{Plan, Unit};
use crate::independence::sleep_sets;
use crate::ir::{self, Binder, Id, Position, PredicateId, TypeId, TypeKind};
use crate::source::File;
use crate::span::Span;
use crate::stale::late_reads;

/// A place where generated code can fault.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Site {
    pub kind: Kind,
    pub name: Option<String>,
    pub message: String,
    pub value_type: Option<TypeId>,
    /// It keeps sites apart, so that their numbers do not depend on where lines break.
    pub span: Span,
}

impl Site {
    pub fn new(kind: Kind, span: Span, message: String) -> Site {
        Site { kind, name: None, message, value_type: None, span }
    }
}

/// For each file, the lines in those before it. A description numbers lines through all the files.
struct Lines(Vec<u32>);

impl Lines {
    fn new(files: &[File]) -> Lines {
        let last_line = |file: &File| file.first_line + file.text.matches('\n').count() as u32;
        Lines(
            files
                .iter()
                .scan(0, |before, file| Some(std::mem::replace(before, *before + last_line(file))))
                .collect(),
        )
    }

    fn of(&self, span: Span) -> u32 {
        self.0[span.file as usize] + span.line
    }
}

pub fn describe(plan: &Plan, unit: &Unit, kernel: &TokenStream, files: &[File]) -> Description {
    let (model, words) = (plan.model, plan.layout.state.words());
    let lines = &Lines::new(files);
    let mut description = Description {
        file: files[0].path.clone(),
        includes: (files[1..].iter().zip(&lines.0[1..]))
            .map(|(file, &lines_before)| Include { path: file.path.clone(), lines_before })
            .collect(),
        words,
        scratch_words: SCRATCH_PER_WORD * words + SCRATCH_PER_MEMO * unit.memos.len(),
        stack_bytes: unit.stack_bytes,
        types: model.types.0.iter().map(|(id, ty)| describe_type(plan, id, ty)).collect(),
        forms: model.types.0.values().map(|ty| ty.form.clone()).collect(),
        variables: (model.variables.iter())
            .map(|(id, variable)| field(&variable.name, variable.ty, plan.layout.offset(id)))
            .collect(),
        starts: model.starts.iter().map(|start| describe_rule(lines, plan, start)).collect(),
        rules: model.rules.iter().map(|rule| describe_rule(lines, plan, rule)).collect(),
        sleep_sets: sleep_sets(model, &plan.effects),
        predicates: model
            .predicates
            .iter()
            .map(|(id, predicate)| describe_predicate(lines, plan, id, predicate))
            .collect(),
        truth_slots: plan.truth_slots[model.predicates.len()],
        sites: unit.sites.iter().map(|it| describe_site(lines, it)).collect(),
        declarations: (model.declarations.iter())
            .map(|(name, span)| Declaration {
                name: name.clone(),
                line: lines.of(*span),
                source: (plan.text)(*span).trim_end().to_owned(),
            })
            .collect(),
        notes: unit.notes.iter().cloned().collect(),
        terms: unit.terms.iter().cloned().collect(),
        liveness: model.liveness.iter().map(|it| describe_liveness(lines, it)).collect(),
        fairness: positions(&model.fairness),
        premises: positions(&model.premises),
        equations: model.equations.values().map(describe_equation).collect(),
        checks: model.checks.iter().map(|it| describe_check(lines, it)).collect(),
        scalarsets: describe_scalarsets(lines, plan, unit),
        externs: model.externs().map(|(_, function)| describe_extern(lines, model, function)).collect(),
        late_reads: late_reads(model, &plan.effects).into_iter().map(|span| lines.of(span)).collect(),
        digest: 0,
    };
    let mut code = Fingerprinter::default();
    hash_tokens(kernel.clone(), &mut code);
    description.digest = code.finish();
    description.digest = description.fingerprint();
    description
}

/// Goes token by token, since the spacing of a printed stream differs between versions of Rust.
fn hash_tokens(tokens: TokenStream, hash: &mut Fingerprinter) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => {
                hash.add("(");
                hash_tokens(group.stream(), hash);
                hash.add(")");
            }
            leaf => hash.add(&leaf.to_string()),
        }
    }
}

fn positions<T>(ids: &[Id<T>]) -> Vec<usize> {
    ids.iter().map(|id| id.index()).collect()
}

fn field(name: &str, ty: TypeId, offset: usize) -> Field {
    Field { name: name.to_owned(), ty: ty.index(), offset }
}

fn describe_site(lines: &Lines, site: &Site) -> description::Site {
    let Site { kind, name, message, value_type, span } = site.clone();
    description::Site { kind, name, message, value_type: value_type.map(Id::index), line: lines.of(span) }
}

fn describe_liveness(lines: &Lines, property: &ir::Liveness) -> Liveness {
    let claim = match &property.claim {
        ir::Claim::CanGetTo { from, to } => Claim::CanGetTo { from: from.map(Id::index), to: to.index() },
        ir::Claim::Ltl(formula) => Claim::Ltl(describe_ltl(formula)),
    };
    Liveness { name: property.name.clone(), line: lines.of(property.span), claim }
}

fn describe_ltl(formula: &ir::Ltl) -> Ltl {
    let operand = |formula| Box::new(describe_ltl(formula));
    match formula {
        ir::Ltl::Atom(atom) => Ltl::Atom(atom.index()),
        ir::Ltl::Not(a) => Ltl::Not(operand(a)),
        ir::Ltl::And(a, b) => Ltl::And(operand(a), operand(b)),
        ir::Ltl::Or(a, b) => Ltl::Or(operand(a), operand(b)),
        ir::Ltl::Implies(a, b) => Ltl::Implies(operand(a), operand(b)),
        ir::Ltl::Always(a) => Ltl::Always(operand(a)),
        ir::Ltl::Eventually(a) => Ltl::Eventually(operand(a)),
        ir::Ltl::Until(a, b) => Ltl::Until(operand(a), operand(b)),
        ir::Ltl::Forall(count, body) => Ltl::Forall(*count, operand(body)),
    }
}

fn describe_equation(equation: &ir::Equation) -> Equation {
    let formula = describe_formula(&equation.formula);
    Equation { name: equation.name.clone(), greatest: equation.greatest, formula }
}

fn describe_formula(formula: &ir::Formula) -> Formula {
    match formula {
        ir::Formula::Atom(atom) => Formula::Atom(atom.index()),
        ir::Formula::Variable(equation) => Formula::Variable(equation.index()),
        ir::Formula::And(operands) => Formula::And(operands.iter().map(describe_formula).collect()),
        ir::Formula::Or(operands) => Formula::Or(operands.iter().map(describe_formula).collect()),
        ir::Formula::Diamond(rules, next) => Formula::Diamond(rules.clone(), describe_formula(next).into()),
        ir::Formula::Box(rules, next) => Formula::Box(rules.clone(), describe_formula(next).into()),
    }
}

fn describe_check(lines: &Lines, check: &ir::Check) -> Check {
    let (name, equation) = (check.name.clone(), check.equation.index());
    Check { name, line: lines.of(check.span), equation, expected: check.expected }
}

fn describe_extern(lines: &Lines, model: &ir::Model, function: &ir::Routine) -> Extern {
    Extern {
        name: function.name.clone(),
        line: lines.of(function.span),
        parameters: function.parameters.iter().map(|one| model.locals[one.local].ty.index()).collect(),
        result: function.result.expect("only a function can be `EXTERN`").index(),
    }
}

fn describe_scalarsets(lines: &Lines, plan: &Plan, unit: &Unit) -> Vec<Scalarset> {
    let sites =
        |ty| unit.order_dependences.iter().filter(move |&(_, sets)| sets & plan.order.involved(ty) != 0);
    (plan.order.scalarsets.iter())
        .map(|set| Scalarset {
            ty: set.ty.index(),
            obstacles: (set.obstacles.iter())
                .map(|it| Obstacle {
                    line: lines.of(it.span),
                    reason: it.reason.to_owned(),
                    predicate: it.predicate,
                })
                .collect(),
            sites: sites(set.ty).map(|(&site, _)| site as u32).collect(),
        })
        .collect()
}

fn describe_type(plan: &Plan, id: TypeId, ty: &ir::Type) -> Type {
    let packing = &plan.layout[id];
    let shape = match &ty.kind {
        TypeKind::Boolean => Shape::Boolean,
        TypeKind::Integer => Shape::Integer,
        &TypeKind::Range { low, high } => Shape::Range { low, high },
        TypeKind::Enum(members) => Shape::Enum(members.clone()),
        TypeKind::Scalarset(size) => Shape::Scalarset(*size),
        TypeKind::Union(members) => Shape::Union(positions(members)),
        TypeKind::Record(fields) => Shape::Record(
            (fields.iter().zip(&packing.offsets))
                .map(|(it, &offset)| field(&it.name, it.ty, offset))
                .collect(),
        ),
        &TypeKind::Array { index, element } => {
            Shape::Array { index: index.index(), element: element.index(), cells: packing.cells }
        }
        &TypeKind::Multiset { element, .. } => Shape::Multiset {
            element: element.index(),
            cells: packing.cells,
            empty_bit: plan.layout[element].bits,
        },
    };
    Type { name: ty.name.clone(), bits: packing.bits, shape }
}

fn describe_rule(lines: &Lines, plan: &Plan, rule: &ir::Rule) -> Rule {
    Rule {
        name: rule.name.clone(),
        line: lines.of(rule.span),
        source: (plan.text)(rule.span),
        parameters: parameters(plan, &rule.context),
        priority: rule.priority,
        fairness: rule.fairness,
        actors: rule.actors.clone(),
        action: rule.action.map(|action| plan.model.actions[action].name.clone()),
    }
}

fn describe_predicate(lines: &Lines, plan: &Plan, id: PredicateId, predicate: &ir::Predicate) -> Predicate {
    let slot = plan.truth_slots[id.index()];
    Predicate {
        name: predicate.name.clone(),
        line: lines.of(predicate.span),
        source: (plan.text)(predicate.span),
        parameters: parameters(plan, &predicate.context),
        role: match predicate.role {
            ir::Role::Invariant => Role::Invariant,
            ir::Role::Assumption => Role::Assumption,
            ir::Role::Step => Role::Step,
            ir::Role::Refinement => Role::Refinement,
            ir::Role::Cover => Role::Cover(slot),
            ir::Role::Bound => Role::Bound(slot),
            ir::Role::Final => Role::Final(slot),
            ir::Role::Atom => Role::Atom(slot),
        },
    }
}

fn parameters(plan: &Plan, context: &[Binder]) -> Vec<Parameter> {
    let parameter = |binder: &Binder| {
        let (local, first, step, chosen) = match *binder {
            Binder::Parameter { local, first, step, .. } => (local, first, step, false),
            Binder::Choose { local, .. } => (local, 0, 1, true),
            Binder::Alias(_) => return None,
        };
        let ir::Local { name, ty, .. } = &plan.model.locals[local];
        Some(Parameter {
            name: name.clone(),
            ty: ty.index(),
            first,
            step,
            count: plan.choices(binder),
            chosen,
        })
    };
    context.iter().filter_map(parameter).collect()
}
