//! `count`, `sum`, `min` and `max`. Each is a loop of the kind whose order is known not to matter.

use leader_interface::description::FailureKind;

use super::build::{assign, block, checked, operation, relation, versus, when};
use super::members::{Clause, Stream, Walk, count_slots, increment, run};
use crate::ast::data::{Aggregate, Generator};
use crate::ast::{self};
use crate::check::Checker;
use crate::diagnostic::Outcome;
use crate::ir::fold::{junction, number, read, truth, value_of};
use crate::ir::{Body, Comparison, Expr, Operator, Place, Statement, StatementKind, Types};
use crate::span::Span;

impl<'a> Checker<'a> {
    pub(super) fn aggregate(
        &mut self,
        aggregate: Aggregate,
        generator: &'a Generator,
        span: Span,
    ) -> Outcome<Expr> {
        let result = match (aggregate, &generator.value) {
            (Aggregate::Count, Some(value)) => {
                return self
                    .fail(value.span, "`count` takes no value; write it as in `count(x in s where p)`");
            }
            (Aggregate::Count, None) => {
                let walk = if generator.quantifiers.len() == 1 { Walk::Test } else { Walk::Loop };
                let (clauses, ()) = self.under(&generator.quantifiers, walk, |_| {});
                self.count(clauses?, span)
            }
            _ => {
                let stream = self.generated(generator, None)?;
                self.combined(aggregate, vec![stream], span)?
            }
        };
        self.require_no_writes(&result);
        Ok(result)
    }

    /// An aggregate of several integers, or of the members of one collection.
    pub(super) fn aggregate_of(
        &mut self,
        aggregate: Aggregate,
        arguments: &'a [ast::Expr],
        span: Span,
    ) -> Outcome<Expr> {
        let streams = match (aggregate, arguments) {
            (Aggregate::Count, [source]) => {
                return self.source(source).and_then(|source| self.length(source));
            }
            (Aggregate::Count, _) | (_, []) => {
                return self.fail(span, "this needs a collection, or quantifiers such as `x in s where p`");
            }
            (_, [source]) => vec![self.source(source).and_then(|source| self.members(source, Walk::Loop))?],
            _ => {
                let values = self.each(arguments, Self::integer)?;
                let constants: Option<Vec<i128>> = values.iter().map(value_of).collect();
                let folded = constants.and_then(|all| match aggregate {
                    Aggregate::Min => all.into_iter().min(),
                    Aggregate::Max => all.into_iter().max(),
                    _ => all.into_iter().try_fold(0, i128::checked_add),
                });
                if let Some(value) = folded {
                    return Ok(number(value, span));
                }
                values.into_iter().map(|value| Stream { clauses: Vec::new(), value }).collect()
            }
        };
        self.combined(aggregate, streams, span)
    }

    /// How many turns some loops take.
    pub(super) fn count(&mut self, mut clauses: Vec<Clause>, span: Span) -> Expr {
        let mut body = Body::default();
        if let Some(at) = clauses.iter().position(|clause| matches!(clause, Clause::Slots(..))) {
            let (mut filters, mut slots) = (Vec::new(), None);
            for clause in clauses.split_off(at) {
                match clause {
                    Clause::Slots(slot, multiset) => slots = Some((slot, multiset)),
                    Clause::Where(filter) => filters.push(filter),
                    Clause::Prepare(_) | Clause::Each(_) => unreachable!("one quantifier has one loop"),
                }
            }
            run(&mut body, clauses, Vec::new(), span);
            let (slot, multiset) = slots.expect("the first of them was found to be the slots");
            return block(body, count_slots(slot, multiset, junction(true, filters, span)), span);
        }
        let count = self.accumulator(&mut body, 0, (0, self.turns(&clauses).into()), span);
        run(&mut body, clauses, vec![increment(&count)], span);
        block(body, read(count), span)
    }

    fn accumulator(&mut self, body: &mut Body, first: i128, extent: (i128, i128), span: Span) -> Place {
        let ty = self.range_for(extent, span);
        let place = self.variable(body, ty, span);
        body.statements.push(assign(place.clone(), number(first, span)));
        place
    }

    fn combined(&mut self, aggregate: Aggregate, streams: Vec<Stream>, span: Span) -> Outcome<Expr> {
        let streams = self.each(streams, |this, Stream { clauses, value }| {
            Ok(Stream { clauses, value: this.require_compatible(value, Types::INTEGER)? })
        })?;
        let ty = self.type_for(&Vec::from_iter(streams.iter().map(|stream| &stream.value)), span)?;
        let mut body = Body::default();
        let term = self.variable(&mut body, ty, span);
        let result = match aggregate {
            Aggregate::Sum => self.sum(&mut body, &term, streams),
            _ => self.extreme(&mut body, &term, streams, aggregate == Aggregate::Max),
        };
        Ok(block(body, result, span))
    }

    /// Gains and losses are added up apart, so that no order of them can leave a range.
    fn sum(&mut self, body: &mut Body, term: &Place, streams: Vec<Stream>) -> Expr {
        let (span, (low, high)) = (term.span, self.extent(&read(term.clone())));
        let turns = streams.iter().map(|stream| self.turns(&stream.clauses)).fold(0, u64::saturating_add);
        let (mut totals, mut turn) = (Vec::new(), Vec::new());
        for (sign, most) in [(1, high), (-1, -low)].into_iter().filter(|&(sign, most)| most > 0 || sign > 0) {
            let total = self.accumulator(body, 0, (0, most.max(0).saturating_mul(turns.into())), span);
            let amount = self.accumulator(body, 0, (0, most.max(0)), span);
            let signed = operation(read(term.clone()), Operator::Multiply, number(sign, span));
            let add =
                assign(total.clone(), operation(read(total.clone()), Operator::Add, read(amount.clone())));
            turn.push(when(
                versus(signed.clone(), Comparison::Greater, 0),
                vec![assign(amount, signed), add],
            ));
            totals.push(read(total));
        }
        self.each_term(body, term, streams, &turn);
        totals
            .into_iter()
            .reduce(|gains, losses| operation(gains, Operator::Subtract, losses))
            .expect("gains count")
    }

    fn extreme(&mut self, body: &mut Body, term: &Place, streams: Vec<Stream>, greatest: bool) -> Expr {
        let (span, (low, high)) = (term.span, self.extent(&read(term.clone())));
        let best = self.accumulator(body, if greatest { low } else { high }, (low, high), span);
        let beats = if greatest { Comparison::Greater } else { Comparison::Less };
        let is_better = relation(read(term.clone()), beats, read(best.clone()));
        let mut turn = vec![when(is_better, vec![assign(best.clone(), read(term.clone()))])];
        let mut found = truth(true, span);
        if streams.iter().all(|stream| !stream.clauses.is_empty()) {
            let flag = self.stored(body, truth(false, span));
            turn.push(assign(flag.clone(), std::mem::replace(&mut found, read(flag))));
        }
        self.each_term(body, term, streams, &turn);
        let message = format!("`{}` has no value to choose from", self.quote(span));
        checked(found, read(best), FailureKind::Runtime, message)
    }

    fn each_term(&mut self, body: &mut Body, term: &Place, streams: Vec<Stream>, turn: &[Statement]) {
        for Stream { clauses, value } in streams {
            let take = StatementKind::Assign(term.clone(), self.defined(value));
            let statements =
                [Statement { kind: take, span: term.span }].into_iter().chain(turn.iter().cloned());
            run(body, clauses, statements.collect(), term.span);
        }
    }
}
