//! From statements and expressions to [`Node`]s. Only this module resolves names, aliases and places.

use std::collections::HashMap;
use std::mem::{replace, take};

use super::node::{Arm, Effect, Invocation, Loop, LoopKind, Node, Update};
use super::path::{Base, Path, Step, Term};
use super::update::{recognise, room_check, same_place};
use crate::ir::*;
use crate::span::Span;

pub struct Resolver<'a> {
    model: &'a Model,
    /// For each routine so far, whether it leaves all but its own variables alone.
    pure: &'a [bool],
    names: HashMap<LocalId, Path>,
    result: Option<TypeId>,
    nodes: Vec<Node>,
    statement: Span,
    /// The copies and temporaries that are in use.
    temporaries: u32,
}

impl<'a> Resolver<'a> {
    pub fn new(model: &'a Model, pure: &'a [bool]) -> Self {
        let (names, result, nodes, statement, temporaries) = Default::default();
        Resolver { model, pure, names, result, nodes, statement, temporaries }
    }

    pub fn routine(mut self, routine: &Routine) -> Vec<Node> {
        (self.result, self.statement) = (routine.result, routine.span);
        for (position, parameter) in routine.parameters.iter().enumerate() {
            self.bind(parameter.local, Base::Parameter(position, parameter.local));
        }
        self.body(&routine.body);
        self.nodes
    }

    /// A rule, a predicate, or a part of a process.
    pub fn code(
        mut self,
        context: &[Binder],
        test: Option<&Expr>,
        variables: &[LocalId],
        body: &[Statement],
    ) -> Vec<Node> {
        for binder in context {
            match binder {
                Binder::Parameter { local, .. } => _ = self.bind(*local, Base::Counter(*local)),
                Binder::Alias(alias) => self.alias(alias),
                Binder::Choose { local, multiset } => {
                    self.statement = multiset.span;
                    let multiset = self.read(multiset);
                    self.bind(*local, Base::Slot(*local));
                    self.nodes.push(Node::Choose(*local, multiset));
                }
            }
        }
        if let Some(test) = test {
            self.statement = test.span;
            self.value(test);
        }
        self.nodes.extend(variables.iter().copied().map(Node::Declare));
        self.block(body);
        self.nodes
    }

    fn body(&mut self, body: &Body) {
        self.nodes.extend(body.variables.iter().copied().map(Node::Declare));
        self.block(&body.statements);
    }

    fn block(&mut self, statements: &[Statement]) {
        let outer = (self.statement, self.temporaries);
        for (position, statement) in statements.iter().enumerate() {
            self.statement = statement.span;
            if self
                .update(statement)
                .or_else(|| self.early_add(statement, &statements[position + 1..]))
                .is_none()
            {
                self.execute(statement);
            }
            (self.statement, self.temporaries) = outer;
        }
    }

    fn execute(&mut self, Statement { kind, span }: &Statement) {
        use StatementKind::*;
        match kind {
            Assign(place, value) => {
                let value = self.value_before(value, place);
                self.write(place, value);
            }
            Clear(place) => self.write(place, Term::Cleared),
            Undefine(place) => self.write(place, Term::Undefined),
            If(arms, otherwise) => {
                let mut failed = None;
                let tests = arms.iter().map(|(test, body)| (Some(test), body));
                self.branch(tests.chain([(None, otherwise)]), |this, (test, body)| {
                    replace(&mut failed, test).into_iter().for_each(|earlier| this.assume(earlier, false));
                    test.into_iter().for_each(|test| _ = this.value(test));
                    this.capture(|this| {
                        test.into_iter().for_each(|test| this.assume(test, true));
                        this.block(body);
                    })
                });
            }
            Switch(subject, arms, otherwise) => {
                let subject = self.value(subject);
                let arms = arms.iter().map(|(labels, body)| (&labels[..], body));
                self.branch(arms.chain([(&[][..], otherwise)]), |this, (labels, body)| {
                    this.short_circuit(labels, |this, label| this.compare(&subject, label));
                    this.capture(|this| this.block(body))
                });
            }
            For(quantifier, body) => self.quantified(quantifier, true, *span, |this| this.block(body)),
            While(test, body) => {
                let test = self.capture(|this| _ = this.value(test));
                let body = [test.clone(), self.capture(|this| this.block(body))].concat();
                self.nodes.push(Node::Loop(Loop { kind: LoopKind::While, name: None, body, span: *span }));
                self.nodes.extend(test);
            }
            Alias(aliases, body) => {
                aliases.iter().for_each(|alias| self.alias(alias));
                self.block(body);
            }
            Call(call) => _ = self.call(call),
            Return(value) => {
                if let Some((value, ty)) = value.as_ref().zip(self.result) {
                    self.store(Base::Result(ty), value);
                }
                self.nodes.push(Node::Return);
            }
            Assert(test, _) => {
                self.value(test);
                self.nodes.push(Node::MayFail);
            }
            Error(_) => self.nodes.push(Node::Fail),
            // Which bound a step meets first is only remarked on.
            Cover(_, goal) if self.model.predicates[*goal].role == Role::Bound => {}
            Assume(test) | Cover(test, _) => {
                self.value(test);
                let base = if matches!(kind, Assume(_)) { Base::Assumption } else { Base::Coverage };
                self.access(base.into(), Effect::Write(Term::Cleared));
            }
            Put(Output::Value(value)) | Note(_, Output::Value(value)) => {
                self.short_circuit([value], |this, value| _ = this.value(value));
            }
            Put(Output::Text(_)) | Note(_, Output::Text(_)) => {}
            MultisetAdd(item, place) => {
                let (item, multiset) = (self.value_before(item, place), self.locate(place));
                self.resize(&multiset, Step::Vacancy(item), Update::Add);
            }
            MultisetSend(item, place, _) => {
                let (item, multiset) = (self.value_before(item, place), self.locate(place));
                self.access(multiset.then(&[Step::Vacancy(item)]), Effect::Update(Update::Add));
                self.access(Base::Assumption.into(), Effect::Write(Term::Cleared));
                self.access(multiset.then(&[Step::Occupancy]), Effect::Update(Update::Send));
            }
            MultisetRemove(slot, place) => {
                let (slot, multiset) = (Step::Slot(self.value(slot)), self.locate(place));
                self.access(multiset.then(&[slot.clone(), Step::Occupancy]), Effect::Read);
                self.resize(&multiset, slot, Update::Remove);
            }
            MultisetRemoveWhere(test) => self.test_items(test, true),
        }
    }

    /// Resolves a statement as one [`Update`], if it is one and its operands have no side effects.
    fn update(&mut self, statement: &Statement) -> Option<()> {
        let pattern = recognise(&self.model.types, statement)?;
        pattern.operands.iter().all(|operand| self.is_pure(operand)).then_some(())?;
        let target = self.locate(pattern.target);
        self.short_circuit(pattern.operands, |this, operand| _ = this.value(operand));
        let update = Node::Access(target, Effect::Update(pattern.update), self.statement);
        self.nodes.push(match statement.kind {
            StatementKind::Assign(..) => update,
            _ => Node::Branch(vec![Arm { test: Vec::new(), body: vec![update] }, Arm::default()]),
        });
        Some(())
    }

    /// An assertion that a multiset has room counts as the addition that follows it, which would
    /// fail without it. Only stores to unrelated local variables may lie between the two.
    fn early_add(&mut self, statement: &Statement, later: &[Statement]) -> Option<()> {
        let StatementKind::Assert(test, _) = &statement.kind else { return None };
        let place = room_check(&self.model.types, test).filter(|place| !place.calls())?;
        let multiset = self.peek(place);
        for statement in later {
            let stored = match &statement.kind {
                StatementKind::MultisetAdd(item, to) if !item.calls() && same_place(to, place) => {
                    let multiset = self.locate(place);
                    self.access(multiset.then(&[Step::Occupancy]), Effect::Update(Update::Add));
                    self.nodes.push(Node::MayFail);
                    return Some(());
                }
                StatementKind::Assign(stored, value) if !value.calls() => stored,
                StatementKind::Undefine(stored) => stored,
                _ => break,
            };
            let base = self.peek(stored).base;
            let mut is_unrelated =
                |path: &Path| path.base != base && !matches!(path.base, Base::Temporary(..));
            let is_local = matches!(base, Base::Local(_)) && !stored.calls();
            (is_local && Term::load(multiset.clone()).rests_on(&mut is_unrelated)).then_some(())?;
        }
        None
    }

    fn is_pure(&self, expression: &Expr) -> bool {
        !matches!(&expression.kind, ExprKind::Call(call) if self.pure.get(call.routine.index()) != Some(&true))
            && expression.operands().into_iter().all(|operand| self.is_pure(operand))
    }

    /// Evaluates an expression. A result that is not a load or `Undefined` is a defined value.
    fn value(&mut self, expression: &Expr) -> Term {
        use ExprKind::*;
        match &expression.kind {
            Constant(value) => return self.constant(*value, expression),
            Undefined => return Term::Undefined,
            Read(place) => return Term::load(self.read(place)),
            Call(call) => return self.call(call).map_or(Term::Unknown, Term::load),
            Arithmetic(operator, left, right) => {
                return Term::arithmetic(*operator, [self.value(left), self.value(right)]);
            }
            Conditional(test, first, second) => {
                let result = Base::Temporary(self.temporary(), expression.ty);
                self.branch([(Some(test), first), (None, second)], |this, (test, arm)| {
                    test.into_iter().for_each(|test| _ = this.value(test));
                    this.capture(|this| this.store(result, arm))
                });
                return Term::load(result);
            }
            Defined(operand) => return self.value(operand),
            Cast(operand) => {
                let (value, types) = (self.value(operand), &self.model.types);
                if types.is_simple(operand.ty) == types.is_simple(expression.ty) {
                    return value;
                }
            }
            Checked(checked) => {
                self.value(&checked.condition);
                return self.value(&checked.value);
            }
            Block(block) => {
                self.body(&block.body);
                return self.value(&block.value);
            }
            IsUndefined(place) => _ = self.read(place),
            Not(operand) | IsMember(operand, _) => _ = self.value(operand),
            And(operands) | Or(operands) => self.short_circuit(operands, |this, operand| {
                this.value(operand);
                this.assume(operand, matches!(expression.kind, And(_)));
            }),
            Compare(_, left, right) => {
                let left = self.value(left);
                self.compare(&left, right);
            }
            Forall(quantifier, body) | Exists(quantifier, body) => {
                self.quantified(quantifier, false, expression.span, |this| _ = this.value(body));
            }
            MultisetCount(test) => self.test_items(test, false),
        }
        Term::Unknown
    }

    /// A value that must outlast the calls in a place.
    fn value_before(&mut self, expression: &Expr, place: &Place) -> Term {
        let value = self.value(expression);
        if place.calls() { Term::load(self.copy(value, expression.ty)) } else { value }
    }

    fn constant(&mut self, value: i128, expression: &Expr) -> Term {
        let types = &self.model.types;
        if matches!(types[expression.ty], TypeKind::Integer | TypeKind::Range { .. }) {
            return Term::Constant(Types::INTEGER, value);
        }
        let within = types.members(expression.ty).into_iter().rfind(|&(_, first)| first <= value);
        let (member, first) = within.unwrap_or((expression.ty, 0));
        if matches!(types[member], TypeKind::Scalarset(_)) {
            self.nodes.push(Node::Member(member, expression.span));
        }
        Term::Constant(member, value - first)
    }

    fn compare(&mut self, left: &Term, right: &Expr) {
        let slots = [left.slot(), self.value(right).slot()];
        if slots != [None, None] {
            self.nodes.push(Node::CompareSlots(slots, right.span));
        }
    }

    /// Notes the places whose values must differ if a condition has this value.
    fn assume(&mut self, condition: &Expr, holds: bool) {
        match (&condition.kind, holds) {
            (ExprKind::Not(operand), _) => self.assume(operand, !holds),
            (ExprKind::And(operands), true) | (ExprKind::Or(operands), false) => {
                operands.iter().for_each(|operand| self.assume(operand, holds));
            }
            (ExprKind::Compare(Comparison::NotEqual, left, right), true)
            | (ExprKind::Compare(Comparison::Equal, left, right), false) => {
                if let Some((left, right)) = self.member_at(left).zip(self.member_at(right)) {
                    self.nodes.push(Node::Distinct(left, right));
                }
            }
            _ => {}
        }
    }

    /// The value of a scalarset or a union that an expression reads with no index, so cannot fail to.
    fn member_at(&mut self, expression: &Expr) -> Option<Term> {
        let ExprKind::Read(place) = &expression.kind else { return None };
        let is_member = matches!(self.model.types[place.ty], TypeKind::Scalarset(_) | TypeKind::Union(_));
        (is_member && place.operands().next().is_none()).then(|| Term::load(self.peek(place)))
    }

    fn quantified(
        &mut self,
        quantifier: &Quantifier,
        is_statement: bool,
        span: Span,
        body: impl FnOnce(&mut Self),
    ) {
        let steps =
            quantifier.steps.as_ref().map(|it| Box::new([&it.from, &it.to, &it.by].map(|it| self.value(it))));
        self.bind(quantifier.local, Base::Counter(quantifier.local));
        let (kind, body) = (LoopKind::Quantified { steps, is_statement }, self.capture(body));
        self.nodes.push(Node::Loop(Loop { kind, name: Some(quantifier.local), body, span }));
    }

    /// A `MultisetCount`, or a `MultisetRemovePred` if it `removes`.
    fn test_items(&mut self, SlotTest { slot, multiset, test }: &SlotTest, removes: bool) {
        let multiset = self.locate(multiset);
        let cell = Step::Slot(Term::load(self.bind(*slot, Base::Slot(*slot))));
        let sought = self.sought(test, &multiset.then(std::slice::from_ref(&cell)));
        let mut items = None;
        let body = self.capture(|this| match sought {
            Some(member) => items = Some(Step::Items(this.value(member))),
            None => _ = this.value(test),
        });
        self.access(multiset.then(items.as_slice()), Effect::Read);
        let kind = LoopKind::Items { multiset: multiset.clone(), removes };
        self.nodes.push(Node::Loop(Loop { kind, name: Some(*slot), body, span: test.span }));
        if removes {
            self.resize(&multiset, items.unwrap_or(cell), Update::Remove);
        }
    }

    /// The `p` of a test `m[i] = p`, which concerns only the items that equal it.
    fn sought<'e>(&mut self, test: &'e Expr, cell: &Path) -> Option<&'e Expr> {
        let ExprKind::Compare(Comparison::Equal, left, right) = &test.kind else { return None };
        [(left, right), (right, left)].into_iter().find_map(|(item, member)| {
            let ExprKind::Read(item) = &item.kind else { return None };
            let is_other = self
                .member_at(member)?
                .rests_on(&mut |path| path.base != cell.base || !cell.is_prefix_of(path));
            (is_other && !item.calls() && self.peek(item) == *cell).then_some(&**member)
        })
    }

    fn resize(&mut self, multiset: &Path, items: Step, update: Update) {
        self.access(multiset.then(&[items]), Effect::Update(update));
        self.access(multiset.then(&[Step::Occupancy]), Effect::Update(update));
    }

    /// Gives the place of the result.
    fn call(&mut self, call: &Call) -> Option<Path> {
        let (model, routine) = (self.model, call.routine);
        let arguments: Vec<Path> = (model.routines[routine].parameters.iter().zip(&call.arguments))
            .map(|(parameter, argument)| self.reference(argument, model.locals[parameter.local].ty))
            .collect();
        // Rust code has no statements of its own, so its reads belong to this one.
        if model.routines[routine].external {
            arguments.iter().for_each(|argument| self.access(argument.clone(), Effect::Read));
        }
        let result = model.routines[routine].result.map(|ty| Base::Temporary(self.temporary(), ty).into());
        self.nodes.push(Node::Call(Invocation { routine, arguments, result: result.clone() }));
        result
    }

    /// An alias keeps its place, so each index that could change is copied.
    fn alias(&mut self, alias: &Alias) {
        let path = self.reference(&alias.value, alias.value.ty).map(|index| {
            let mut is_fixed =
                |path: &Path| matches!(path.base, Base::Counter(_) | Base::Slot(_) | Base::Copy(..));
            if index.rests_on(&mut is_fixed) {
                index.clone()
            } else {
                Term::load(self.copy(index.clone(), Types::INTEGER))
            }
        });
        self.names.insert(alias.local, path);
    }

    /// A place of this type as itself, and any other expression as a copy.
    fn reference(&mut self, expression: &Expr, ty: TypeId) -> Path {
        match &expression.kind {
            ExprKind::Read(place) if self.model.types.identical(place.ty, ty) => self.locate(place),
            _ => {
                let value = self.value(expression);
                self.copy(value, ty)
            }
        }
    }

    /// Evaluates a place's indices, but does not read it.
    fn locate(&mut self, place: &Place) -> Path {
        let mut path = match &place.root {
            Root::Variable(variable) => Base::Variable(*variable).into(),
            Root::Local(local) => self.names.get(local).cloned().unwrap_or(Base::Local(*local).into()),
            Root::Value(value) => self.reference(value, value.ty),
        };
        for selector in &place.path {
            path.steps.push(match selector {
                Selector::Field(position) => Step::Field(*position),
                Selector::Index(index) => Step::Index(self.value(index)),
                Selector::Slot(slot) => Step::Slot(self.value(slot)),
            });
            if let Selector::Slot(_) = selector {
                self.access(path.then(&[Step::Occupancy]), Effect::Read);
            }
        }
        path
    }

    /// The path that a place would have, with no trace in the code.
    fn peek(&mut self, place: &Place) -> Path {
        let before = self.nodes.len();
        let path = self.locate(place);
        self.nodes.truncate(before);
        path
    }

    fn read(&mut self, place: &Place) -> Path {
        let path = self.locate(place);
        if !path.base.is_transient() && !matches!(path.base, Base::Counter(_)) {
            self.access(path.clone(), Effect::Read);
        }
        path
    }

    fn write(&mut self, place: &Place, value: Term) {
        let path = self.locate(place);
        self.access(path, Effect::Write(value));
    }

    fn store(&mut self, base: Base, value: &Expr) {
        let value = self.value(value);
        self.access(base.into(), Effect::Write(value));
    }

    fn copy(&mut self, value: Term, ty: TypeId) -> Path {
        let copy = Path::from(Base::Copy(self.temporary(), ty));
        self.access(copy.clone(), Effect::Write(value));
        copy
    }

    fn temporary(&mut self) -> u32 {
        self.temporaries += 1;
        self.temporaries
    }

    fn bind(&mut self, name: LocalId, base: Base) -> Path {
        self.names.insert(name, base.into());
        base.into()
    }

    fn access(&mut self, path: Path, effect: Effect) {
        self.nodes.push(Node::Access(path, effect, self.statement));
    }

    /// `resolve` resolves an arm's test, and gives its body.
    fn branch<T>(
        &mut self,
        arms: impl IntoIterator<Item = T>,
        mut resolve: impl FnMut(&mut Self, T) -> Vec<Node>,
    ) {
        let outer = take(&mut self.nodes);
        let arms = arms.into_iter().map(|arm| {
            let body = resolve(self, arm);
            Arm { test: take(&mut self.nodes), body }
        });
        let branch = Node::Branch(arms.collect());
        self.nodes = outer;
        self.nodes.push(branch);
    }

    /// Operands that run in turn, until any one of them decides.
    fn short_circuit<T>(
        &mut self,
        operands: impl IntoIterator<Item = T>,
        mut resolve: impl FnMut(&mut Self, T),
    ) {
        self.branch(operands, |this, operand| {
            resolve(this, operand);
            Vec::new()
        });
        self.nodes.pop_if(|branch| matches!(branch, Node::Branch(arms) if arms.is_empty()));
    }

    fn capture(&mut self, resolve: impl FnOnce(&mut Self)) -> Vec<Node> {
        let outer = take(&mut self.nodes);
        resolve(self);
        replace(&mut self.nodes, outer)
    }
}
