//! The statements of a process. One with no step, test or call of a process in it stays a statement.

use crate::ast::data::{DataStatement, Match};
use crate::ast::{self, Branches, Domain, ProcessStatement};
use crate::check::Checker;
use crate::check::data::{Cases, Clause, Walk};
use crate::check::scope::Symbol;
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::fold::{compare, junction, truth};
use crate::ir::{Comparison, Expr, Form, LocalId, Statement, StatementKind, Storage};
use crate::process::term::{Step, Term, TermKind};
use crate::span::Span;

type Block = [ast::Statement];

impl<'a> Checker<'a> {
    pub(super) fn terms(&mut self, block: &'a Block) -> Outcome<Vec<Term>> {
        self.scoped(|this| this.each(block, |this, it| Ok(Term { kind: this.term(it)?, span: it.span })))
    }

    fn term(&mut self, statement: &'a ast::Statement) -> Outcome<TermKind> {
        use ast::StatementKind::*;
        let span = statement.span;
        match &statement.kind {
            Process(statement) => self.process_term(statement, span),
            Call(name, arguments) if !matches!(self.scopes.get(&name.text), Some(Symbol::Routine(_))) => {
                self.process_call(name, arguments, None, span).map(TermKind::Call)
            }
            Return(None) => Ok(TermKind::Return),
            Assume(condition) => self.pure_condition(condition).map(TermKind::Await),
            If(arms, otherwise) => {
                let arms = self.each(arms, |this, (condition, block)| this.guarded_terms(condition, block));
                let otherwise = self.terms(otherwise);
                Ok(conditional(arms?, otherwise?, span))
            }
            Switch(subject, arms, otherwise) => self.switch_term(subject, arms, otherwise, span),
            While(condition, block) => Ok(match self.guarded_terms(condition, block)? {
                (condition, block) if is_plain(&block) => {
                    compute(StatementKind::While(condition, plain(block)), span)
                }
                (condition, block) => TermKind::While(condition, block),
            }),
            For(quantifiers, block) => self.for_term(quantifiers, block, span),
            Alias(aliases, block) => self.alias_term(aliases, block, span),
            Data(data) => match &**data {
                DataStatement::Match(written) => self.match_term(written, span),
                _ => self.simple_term(statement),
            },
            _ => self.simple_term(statement),
        }
    }

    fn process_term(&mut self, statement: &'a ProcessStatement, span: Span) -> Outcome<TermKind> {
        use ProcessStatement::*;
        match statement {
            In(port, patterns, condition) => {
                self.input(port, patterns, condition.as_ref()).map(TermKind::Step)
            }
            Out(port, values) => self.output(port, values).map(TermKind::Step),
            Action(name, values) => self.action(name, values).map(TermKind::Step),
            Await(condition) => self.pure_condition(condition).map(TermKind::Await),
            Stop => Ok(TermKind::Stop),
            Select(branches) => {
                let (indices, blocks) = self.branches(branches)?;
                self.processes.variables.extend(&indices);
                Ok(TermKind::Select(indices, blocks))
            }
            Parallel(branches) => {
                self.branches(branches).map(|(indices, blocks)| TermKind::Parallel(indices, blocks))
            }
            Restrict(ports, block) => {
                let (ports, block) = (self.each(ports, Self::named_port), self.terms(block));
                Ok(TermKind::Restrict(ports?, block?))
            }
            Labelled { callee, arguments, label } => {
                self.process_call(callee, arguments, Some(label), span).map(TermKind::Call)
            }
        }
    }

    fn simple_term(&mut self, written: &'a ast::Statement) -> Outcome<TermKind> {
        let statement = Statement { kind: self.statement(written)?, span: written.span };
        let effects = self.processes.effects.of_statement(&self.model, &statement);
        if effects.writes.iter().any(|storage| matches!(storage, Storage::Variable(_))) {
            return Ok(TermKind::Step(Step::Write(Box::new(statement))));
        }
        if effects.covers { Err(self.stepless_cover(written.span)) } else { Ok(TermKind::Compute(statement)) }
    }

    fn stepless_cover(&mut self, span: Span) -> Reported {
        let note = "it would count on a way that is never taken; use a `cover` with `IsIn` after the system";
        self.report(Diagnostic::at(span, "code that takes no step cannot meet a `cover`").note(note))
    }

    /// Checks an expression that is evaluated with no step of its own.
    pub(super) fn pure(&mut self, check: impl FnOnce(&mut Self) -> Outcome<Expr>) -> Outcome<Expr> {
        let value = check(self)?;
        self.require_pure(&value).map(|()| value)
    }

    fn require_pure(&mut self, value: &Expr) -> Outcome<()> {
        let effects = self.processes.effects.of_expr(&self.model, value);
        let name = match effects.writes.first() {
            None if effects.covers => return Err(self.stepless_cover(value.span)),
            None => return Ok(()),
            Some(Storage::State) => "the state",
            Some(&Storage::Variable(variable)) => &self.model.variables[variable].name,
            Some(&Storage::Local(local)) => &self.model.locals[local].name,
        };
        let mistake =
            Diagnostic::at(value.span, format!("this may write to `{name}`, which only a statement can do"));
        Err(self.report(mistake.note("assign the function's result to a variable first")))
    }

    pub(super) fn pure_condition(&mut self, condition: &'a ast::Expr) -> Outcome<Expr> {
        self.pure(|this| this.condition(condition))
    }

    fn guarded_terms(&mut self, condition: &'a ast::Expr, block: &'a Block) -> Outcome<(Expr, Vec<Term>)> {
        let (condition, block) =
            self.scoped(|this| (this.pure(|this| this.binding_test(condition)), this.copying_terms(block)));
        Ok((condition?, block?))
    }

    /// Checks a block, which begins by copying the names around it that it uses.
    fn copying_terms(&mut self, block: &'a Block) -> Outcome<Vec<Term>> {
        let (copies, terms) = self.copying(|this| this.terms(block));
        Ok(computed(copies).chain(terms?).collect())
    }

    fn match_term(&mut self, written: &'a Match<Vec<ast::Statement>>, span: Span) -> Outcome<TermKind> {
        let Cases { first, arms, otherwise } = self.match_statement(written, Self::copying_terms)?;
        self.each(arms.iter().map(|(test, _)| test), Self::require_pure)?;
        let choice = Term { kind: conditional(arms, otherwise.unwrap_or_default(), span), span };
        self.preceded(first, vec![choice], span)
    }

    /// Some terms as one, after statements that store values for them.
    fn preceded(&mut self, first: Vec<Statement>, terms: Vec<Term>, span: Span) -> Outcome<TermKind> {
        for statement in &first {
            if let StatementKind::Assign(_, value) = &statement.kind {
                self.require_pure(value)?;
            }
        }
        let mut terms: Vec<_> = computed(first).chain(terms).collect();
        Ok(match terms.len() {
            1 => terms.remove(0).kind,
            _ => conditional(vec![(truth(true, span), terms)], Vec::new(), span),
        })
    }

    fn switch_term(
        &mut self,
        subject: &'a ast::Expr,
        written: &'a [(Vec<ast::Expr>, Vec<ast::Statement>)],
        otherwise: &'a Block,
        span: Span,
    ) -> Outcome<TermKind> {
        let subject = self.pure(|this| this.switch_subject(subject));
        let ty = subject.as_ref().map(|subject| subject.ty).map_err(|_| Reported);
        let arms = self.each(written, |this, (labels, block)| {
            let labels = this.each(labels, |this, label| this.pure(|this| this.defined_value_for(label, ty)));
            let (block, subject) = (this.terms(block), subject.as_ref().map_err(|_| Reported)?);
            let matches = |label| compare(Comparison::Equal, subject.clone(), label, subject.span);
            Ok((junction(false, labels?.into_iter().map(matches).collect(), subject.span), block?))
        });
        let otherwise = self.terms(otherwise);
        let (subject, mut arms) = (subject?, arms?);
        if written.iter().all(|(labels, _)| labels.is_empty()) {
            // No label evaluates the subject, which may fail.
            let span = subject.span;
            arms.push((compare(Comparison::NotEqual, subject.clone(), subject, span), Vec::new()));
        }
        Ok(conditional(arms, otherwise?, span))
    }

    fn for_term(
        &mut self,
        quantifiers: &'a [ast::Quantifier],
        block: &'a Block,
        span: Span,
    ) -> Outcome<TermKind> {
        let (clauses, block) = self.under(quantifiers, Walk::Statements, |this| this.copying_terms(block));
        let wrap = |block, clause| Ok(vec![Term { kind: self.clause_term(clause, block, span)?, span }]);
        clauses?.into_iter().try_rfold(block?, wrap)?.pop().map(|outermost| outermost.kind).ok_or(Reported)
    }

    /// One level of a loop, around a block.
    fn clause_term(&mut self, clause: Clause, block: Vec<Term>, span: Span) -> Outcome<TermKind> {
        let quantifier = match clause {
            Clause::Each(quantifier) => quantifier,
            Clause::Prepare(body) => {
                let first = self.inline(body);
                return self.preceded(first, block, span);
            }
            Clause::Where(filter) => {
                return self
                    .require_pure(&filter)
                    .map(|()| conditional(vec![(filter, block)], Vec::new(), span));
            }
            Clause::Slots(..) => unreachable!("only a test goes through slots"),
        };
        self.each(quantifier.operands(), Self::require_pure)?;
        if is_plain(&block) {
            return Ok(compute(StatementKind::For(quantifier, plain(block)), span));
        }
        if let Form::Positions(_) = self.model.types.form(self.model.locals[quantifier.local].ty) {
            let message = "a loop over subsets, a multiset or a set with a capacity cannot take a step";
            return Err(self.report(
                Diagnostic::at(span, message).note("it would stop at a place in an order that they lack"),
            ));
        }
        Ok(TermKind::For(quantifier, block))
    }

    fn alias_term(&mut self, aliases: &'a [ast::Binding], block: &'a Block, span: Span) -> Outcome<TermKind> {
        let (aliases, block) = self.scoped(|this| (this.each(aliases, Self::alias), this.terms(block)));
        let (aliases, block): (Vec<_>, _) = (aliases?.into_iter().flatten().collect(), block?);
        self.each(aliases.iter().map(|alias| &alias.value), Self::require_pure)?;
        if is_plain(&block) {
            let statement = Statement { kind: StatementKind::Alias(aliases, plain(block)), span };
            let writes = self.processes.effects.of_statement(&self.model, &statement).writes;
            if writes.iter().all(|storage| matches!(storage, Storage::Local(_))) {
                return Ok(TermKind::Compute(statement));
            }
        }
        let note =
            "that rules out steps, tests, calls of processes, `return`, and writes to the model's variables";
        Err(self
            .report(Diagnostic::at(span, "in a process, `alias` can hold only local computation").note(note)))
    }

    fn branches(
        &mut self,
        Branches { indices, blocks }: &'a Branches,
    ) -> Outcome<(Vec<LocalId>, Vec<Vec<Term>>)> {
        let (checked, blocks) = self.scoped(|this| {
            (this.each(indices, Self::quantifier), this.each(blocks, |this, block| this.terms(block)))
        });
        if let Some(filter) = indices.iter().find_map(|index| index.filter.as_ref()) {
            return self.fail(filter.span, "an index of branches takes no `where`; begin each with `await`");
        }
        if let Some(counter) = indices.iter().find(|index| matches!(index.domain, Domain::Steps(_))) {
            return self.fail(counter.span, "this index needs a type, such as `i: 1 .. 3`");
        }
        Ok((checked?.iter().map(|index| index.local).collect(), blocks?))
    }
}

fn compute(kind: StatementKind, span: Span) -> TermKind {
    TermKind::Compute(Statement { kind, span })
}

fn computed(statements: Vec<Statement>) -> impl Iterator<Item = Term> {
    statements.into_iter().map(|statement| Term { span: statement.span, kind: TermKind::Compute(statement) })
}

fn is_plain(block: &[Term]) -> bool {
    block.iter().all(|term| matches!(term.kind, TermKind::Compute(_)))
}

/// The statements of a plain block.
fn plain(block: Vec<Term>) -> Vec<Statement> {
    let statement =
        |term: Term| if let TermKind::Compute(statement) = term.kind { Some(statement) } else { None };
    block.into_iter().filter_map(statement).collect()
}

fn conditional(arms: Vec<(Expr, Vec<Term>)>, otherwise: Vec<Term>, span: Span) -> TermKind {
    if !(is_plain(&otherwise) && arms.iter().all(|(_, block)| is_plain(block))) {
        return TermKind::If(arms, otherwise);
    }
    let arms = arms.into_iter().map(|(condition, block)| (condition, plain(block))).collect();
    compute(StatementKind::If(arms, plain(otherwise)), span)
}
