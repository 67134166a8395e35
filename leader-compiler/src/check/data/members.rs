//! Quantifiers over the members of a collection and over the subsets of a set, and their `where`.

use super::build::{assign, block, cast, is_defined, operation, plus, versus, when};
use super::types::Collection;
use crate::ast::{self, Domain};
use crate::check::Checker;
use crate::check::scope::{Access, Symbol};
use crate::diagnostic::{Diagnostic, Outcome};
use crate::ir::fold::{boolean, junction, not, number, read, value_of};
use crate::ir::{
    Body, Comparison, Expr, ExprKind, LocalId, Operator, Place, Quantifier, Root, Selector, SlotTest,
    Statement, StatementKind, TypeId, Types,
};
use crate::span::Span;

/// The most members of a set whose subsets are taken.
const SUBSET_MEMBERS: u64 = 24;

/// What goes through the members.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Walk {
    /// A condition.
    Test,
    /// Statements that leave the collection alone.
    Loop,
    /// Any statements, which therefore go through a copy.
    Statements,
}

/// One level of the loops that some quantifiers stand for.
#[allow(clippy::large_enum_variant, reason = "there are a few at a time")]
pub(in crate::check) enum Clause {
    /// Code that runs first.
    Prepare(Body),
    Each(Quantifier),
    /// Each occupied slot of a multiset. Only a [`Walk::Test`] has it.
    Slots(LocalId, Place),
    Where(Expr),
}

/// A value for each turn of some loops.
pub(super) struct Stream {
    pub clauses: Vec<Clause>,
    pub value: Expr,
}

impl<'a> Checker<'a> {
    /// Checks some quantifiers, and then what they govern.
    pub(in crate::check) fn under<T>(
        &mut self,
        quantifiers: &'a [ast::Quantifier],
        walk: Walk,
        check: impl FnOnce(&mut Self) -> T,
    ) -> (Outcome<Vec<Clause>>, T) {
        self.scoped(|this| {
            let clauses = this.each(quantifiers, |this, quantifier| this.clauses(quantifier, walk));
            (clauses.map(|clauses| clauses.into_iter().flatten().collect()), check(this))
        })
    }

    fn clauses(&mut self, written: &'a ast::Quantifier, walk: Walk) -> Outcome<Vec<Clause>> {
        let stream = match &written.domain {
            Domain::Members(source) => Some(self.source(source).and_then(|it| self.members(it, walk))),
            Domain::Subsets(source) => Some(self.source(source).and_then(|it| self.subsets(it, walk))),
            Domain::Type(_) | Domain::Steps(_) => None,
        };
        let clauses = match stream {
            Some(stream) => self.declare_member(&written.name, stream),
            None => self.quantifier(written).map(|quantifier| vec![Clause::Each(quantifier)]),
        };
        let filter = written.filter.as_ref().map(|filter| self.binding_test(filter)).transpose();
        let mut clauses = clauses?;
        if walk == Walk::Test && matches!(written.domain, Domain::Members(_)) {
            self.name_loop(&clauses, &written.name.text);
        }
        clauses.extend(filter?.map(Clause::Where));
        Ok(clauses)
    }

    /// Names the loop over a collection, for a report of the members for which a test fails.
    fn name_loop(&mut self, clauses: &[Clause], member: &str) {
        for clause in clauses {
            match *clause {
                Clause::Slots(slot, _) => member.clone_into(&mut self.model.locals[slot].name),
                Clause::Each(Quantifier { local, steps: Some(_) }) => {
                    self.model.locals[local].name = format!("the index of {member}");
                }
                _ => {}
            }
        }
    }

    fn declare_member(&mut self, name: &'a ast::Name, stream: Outcome<Stream>) -> Outcome<Vec<Clause>> {
        let Stream { clauses, value } = stream.inspect_err(|_| self.declare(name, Symbol::Invalid))?;
        match (&value.kind, clauses.iter().find_map(Clause::quantified)) {
            // The loop's own name never changes, so it needs no copy.
            (ExprKind::Read(Place { root: Root::Local(read), .. }), Some(local)) if *read == local => {
                self.model.locals[local].name.clone_from(&name.text);
                self.declare(name, Symbol::Local(local, Access::Quantified, 0));
            }
            _ => self.declare_copy(name, Ok(value)),
        }
        Ok(clauses)
    }

    /// A collection, or the name of a simple type, which stands for the set of its values.
    pub(super) fn source(&mut self, written: &'a ast::Expr) -> Outcome<Expr> {
        let value = match self.named_as_type(written) {
            Some(ty) => self.all_values(ty, written.span)?,
            None => self.expr(written)?,
        };
        self.require_collection(&value).map(|_| value)
    }

    pub(super) fn require_collection(&mut self, value: &Expr) -> Outcome<Collection> {
        self.collection(value.ty).ok_or_else(|| {
            let message =
                format!("expected a set, a sequence or a multiset, found `{}`", self.type_name(value.ty));
            self.report(Diagnostic::at(value.span, message))
        })
    }

    /// A collection as a place that stays as it is during a walk.
    fn steady(&mut self, body: &mut Body, collection: Expr, walk: Walk) -> Place {
        if walk == Walk::Statements {
            self.stored(body, collection)
        } else {
            self.settled_place(body, collection)
        }
    }

    pub(super) fn members(&mut self, source: Expr, walk: Walk) -> Outcome<Stream> {
        let (span, mut body) = (source.span, Body::default());
        let (clauses, member) = match self.require_collection(&source)? {
            Collection::Bits { element } => {
                let (local, member) = self.hidden(element, span);
                let mut clauses = vec![Clause::Each(Quantifier { local, steps: None })];
                if !super::set::is_every_value(&source) {
                    let set = self.steady(&mut body, source, walk);
                    clauses.push(Clause::Where(is_defined(
                        self.cell(&set, Selector::Index(read(member.clone()))),
                    )));
                }
                (clauses, member)
            }
            Collection::Slots { capacity, .. } if walk == Walk::Test => {
                let multiset = self.settled_place(&mut body, source);
                let (slot, member) = self.any_slot(&multiset, capacity);
                (vec![Clause::Slots(slot, multiset)], member)
            }
            Collection::Slots { capacity, .. } => {
                let slots = self.slots(&mut body, source, capacity)?;
                let (clauses, _, member) = self.occupied(&slots);
                (clauses, member)
            }
            Collection::Sequence(sequence) => {
                let whole = self.steady(&mut body, source, walk);
                let (quantifier, index) = self.indices(&whole, sequence);
                (vec![Clause::Each(quantifier)], self.element_at(&whole, index))
            }
        };
        Ok(Stream { clauses: prepared(body, clauses), value: read(member) })
    }

    /// A name for a slot of a multiset, and the element there.
    pub(super) fn any_slot(&mut self, multiset: &Place, capacity: u64) -> (LocalId, Place) {
        let ty = self.range_for((0, i128::from(capacity) - 1), multiset.span);
        self.slot_types.insert(ty);
        let (local, slot) = self.hidden(ty, multiset.span);
        (local, self.cell(multiset, Selector::Slot(read(slot))))
    }

    /// A copy of a multiset's slots as an array, with the empty ones last.
    fn slots(&mut self, body: &mut Body, multiset: Expr, capacity: u64) -> Outcome<Place> {
        let ty = self.slots_of(multiset.ty, capacity, multiset.span)?;
        Ok(self.stored(body, cast(multiset, ty)))
    }

    /// The loop over the occupied slots in such a copy, the position of each, and its element.
    fn occupied(&mut self, slots: &Place) -> (Vec<Clause>, Expr, Place) {
        let (local, position) = self.hidden(self.model.types.indices(slots.ty), slots.span);
        let slot = self.cell(slots, Selector::Index(read(position.clone())));
        let clauses = vec![
            Clause::Each(Quantifier { local, steps: None }),
            Clause::Where(is_defined(self.part(&slot, 1))),
        ];
        (clauses, read(position), self.part(&slot, 0))
    }

    /// The type whose numbers stand for the subsets of a set, with a bit for each possible member.
    pub(super) fn subset_numbers(&mut self, set: &Expr) -> Outcome<TypeId> {
        let collection = self.require_collection(set)?;
        let most = self.capacity(collection);
        if !collection.is_set() {
            self.fail(set.span, format!("only a set has subsets, and this is `{}`", self.type_name(set.ty)))
        } else if most > SUBSET_MEMBERS {
            self.fail(
                set.span,
                format!("this set can have {most} members; the limit for `subset` is {SUBSET_MEMBERS}"),
            )
        } else {
            self.positions_in(set.ty, (1 << most) - 1, set.span)
        }
    }

    pub(super) fn subsets(&mut self, set: Expr, walk: Walk) -> Outcome<Stream> {
        let (ty, span, mut body) = (set.ty, set.span, Body::default());
        let numbers = self.subset_numbers(&set)?;
        let (local, chosen) = self.hidden(numbers, span);
        let (each, chosen) = (Clause::Each(Quantifier { local, steps: None }), read(chosen));
        let Some(Collection::Slots { capacity, .. }) = self.collection(ty) else {
            let whole = match super::set::is_every_value(&set) {
                true => set,
                false => read(self.steady(&mut body, set, walk)),
            };
            let subset = cast(chosen, ty);
            let is_within = self.is_subset(subset.clone(), whole, span)?;
            return Ok(Stream {
                clauses: prepared(body, vec![each, Clause::Where(is_within)]),
                value: subset,
            });
        };
        let set = self.settled(&mut body, set);
        let size = self.length(set.clone())?;
        let beyond = operation(chosen.clone(), Operator::ShiftRight, read(self.stored(&mut body, size)));
        let slots = self.slots(&mut body, set, capacity)?;
        let (mut clauses, position, member) = self.occupied(&slots);
        let bit =
            operation(operation(chosen, Operator::ShiftRight, position), Operator::BitAnd, number(1, span));
        clauses.push(Clause::Where(versus(bit, Comparison::Equal, 1)));
        let (subset, mut inner) =
            (self.collect(ty, vec![Stream { clauses, value: read(member) }], span)?, Body::default());
        let value = read(self.stored(&mut inner, subset));
        let clauses = vec![each, Clause::Where(versus(beyond, Comparison::Equal, 0)), Clause::Prepare(inner)];
        Ok(Stream { clauses: prepared(body, clauses), value })
    }

    /// The most turns that some loops can take, saturating.
    pub(super) fn turns(&self, clauses: &[Clause]) -> u64 {
        let turns = |local: LocalId| match self.data.counters.get(&local) {
            Some(&(low, high)) => high.abs_diff(low).saturating_add(1),
            None => self.model.types.size(self.model.locals[local].ty),
        };
        let all = clauses.iter().filter_map(Clause::quantified).map(turns).fold(1, u128::saturating_mul);
        u64::try_from(all).unwrap_or(u64::MAX)
    }

    /// `forall` if it is about `all` turns, else `exists`.
    pub(in crate::check) fn quantified(
        &mut self,
        all: bool,
        quantifiers: &'a [ast::Quantifier],
        body: &'a ast::Expr,
        span: Span,
    ) -> Outcome<Expr> {
        let (clauses, body) = self.under(quantifiers, Walk::Test, |this| this.condition(body));
        let test = decided(all, clauses?, body?, span);
        if quantifiers.iter().any(|it| !it.is_plain()) {
            self.require_no_writes(&test);
        }
        Ok(test)
    }

    pub(in crate::check) fn for_loop(
        &mut self,
        quantifiers: &'a [ast::Quantifier],
        block: &'a [ast::Statement],
        span: Span,
    ) -> Outcome<StatementKind> {
        let (clauses, (mut statements, rest)) =
            self.under(quantifiers, Walk::Statements, |this| this.copying(|this| this.statements(block)));
        statements.extend(rest);
        let mut body = Body::default();
        run(&mut body, clauses?, statements, span);
        let mut statements = self.inline(body);
        Ok(if statements.len() == 1 { statements.remove(0).kind } else { super::build::together(statements) })
    }
}

impl Clause {
    fn quantified(&self) -> Option<LocalId> {
        match *self {
            Clause::Each(Quantifier { local, .. }) | Clause::Slots(local, _) => Some(local),
            Clause::Prepare(_) | Clause::Where(_) => None,
        }
    }
}

fn prepared(body: Body, mut clauses: Vec<Clause>) -> Vec<Clause> {
    if !body.statements.is_empty() {
        clauses.insert(0, Clause::Prepare(body));
    }
    clauses
}

/// Whether a test holds in `all` turns of some loops, or else in one.
pub(super) fn decided(all: bool, clauses: Vec<Clause>, test: Expr, span: Span) -> Expr {
    clauses.into_iter().rfold(test, |test, clause| match clause {
        Clause::Prepare(body) => block(body, test, span),
        Clause::Each(quantifier) => {
            let kind = if all { ExprKind::Forall } else { ExprKind::Exists };
            boolean(kind(Box::new(quantifier), Box::new(test)), span)
        }
        Clause::Slots(slot, multiset) if all => {
            versus(count_slots(slot, multiset, not(test, span)), Comparison::Equal, 0)
        }
        Clause::Slots(slot, multiset) => versus(count_slots(slot, multiset, test), Comparison::Greater, 0),
        Clause::Where(filter) if all => junction(false, vec![not(filter, span), test], span),
        Clause::Where(filter) => junction(true, vec![filter, test], span),
    })
}

pub(super) fn count_slots(slot: LocalId, multiset: Place, test: Expr) -> Expr {
    let span = multiset.span;
    Expr {
        kind: ExprKind::MultisetCount(Box::new(SlotTest { slot, multiset, test })),
        ty: Types::INTEGER,
        span,
    }
}

/// Adds to some code the loops that run statements in each turn.
pub(super) fn run(body: &mut Body, clauses: Vec<Clause>, statements: Vec<Statement>, span: Span) {
    let nest = |inner, clause| match clause {
        Clause::Prepare(mut first) => {
            body.variables.append(&mut first.variables);
            first.statements.extend(inner);
            first.statements
        }
        Clause::Each(quantifier) => vec![Statement { kind: StatementKind::For(quantifier, inner), span }],
        Clause::Slots(..) => unreachable!("only a test goes through slots"),
        Clause::Where(filter) if value_of(&filter) == Some(1) => inner,
        Clause::Where(filter) => vec![when(filter, inner)],
    };
    let loops = clauses.into_iter().rfold(statements, nest);
    body.statements.extend(loops);
}

/// `place := place + 1`.
pub(super) fn increment(place: &Place) -> Statement {
    assign(place.clone(), plus(read(place.clone()), 1))
}
