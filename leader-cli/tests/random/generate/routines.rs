//! Calls, and the routines that are made for them on demand.

use super::places::Purpose;
use super::{Access, Context, Flavour, Generator};
use crate::syntax::{
    Block, Call, Expr, Operator, Parameter, Place, Relation, Routine, Shape, Signature, Statement, Type,
};

impl Generator {
    /// A call of an old or a new function with this result, or with `None` of a procedure.
    pub(super) fn call(&mut self, result: Option<&Type>, depth: u32) -> Option<Call> {
        // For a guard that calls a function with such a result, Rumur writes C that does not compile.
        let is_aggregate = result.is_some_and(|ty| !ty.is_simple());
        if self.context.slot_by_slot || is_aggregate && self.flavour == Flavour::Portable {
            return None;
        }
        // C leaves the order of operands open, so Rumur's functions must have no effects.
        let pure = self.context.pure || result.is_some() && !self.unportable(40);
        let suits = |it: &&Signature| {
            it.result.as_ref() == result && (!pure || self.pure_routines.contains(&it.name))
        };
        let known: Vec<_> =
            self.model.routines.iter().map(|it| &it.signature).filter(suits).cloned().collect();
        let signature = match self.pick_from(known) {
            Some(known) if self.chance(50) => known,
            _ if self.context.routine.is_some() && self.chance(85) => return None,
            _ => self.routine(result, pure)?,
        };
        let arguments = self.arguments(&signature.parameters, depth.min(1))?;
        Some(Call { routine: signature.name, arguments })
    }

    /// Arguments, which often overlap each other.
    fn arguments(&mut self, parameters: &[Parameter], depth: u32) -> Option<Vec<Expr>> {
        let mut passed: Vec<Place> = Vec::new();
        let mut argument = |Parameter { variable, is_var }: &Parameter| {
            let wanted = |ty: &_| ty == &*variable.ty;
            let earlier = self.pick_from(passed.iter().filter(|place| place.ty.contains(&wanted)).cloned());
            let place = match earlier {
                Some(earlier) if self.chance(50) => self.descend(earlier, depth, &wanted)?,
                _ if *is_var => self.place(Purpose::Write, depth, &wanted)?,
                _ => return self.storable(&variable.ty, depth, Purpose::Use),
            };
            passed.push(place.clone());
            Some(place.read())
        };
        parameters.iter().map(&mut argument).collect()
    }

    fn routine(&mut self, result: Option<&Type>, pure: bool) -> Option<Signature> {
        let recursive = self.chance(25);
        let signature = Signature {
            name: self.name(),
            parameters: self.parameters(pure, recursive),
            result: result.cloned(),
        };
        let body = self.body(|this| {
            let routine = Some(signature.clone());
            this.context = Context { visible: this.globals.clone(), pure, routine, ..Context::default() };
            for Parameter { variable, is_var } in &signature.parameters {
                let writable = if pure { Access::Local } else { Access::Shared };
                this.show(Place::of(variable), if *is_var { writable } else { Access::ReadOnly });
            }
            this.routine_statements(&signature, recursive)
        })?;
        self.pure_routines.extend(pure.then_some(signature.name));
        self.model.routines.push(Routine { signature: signature.clone(), body });
        Some(signature)
    }

    /// A recursive routine's first parameter counts its calls down.
    fn parameters(&mut self, pure: bool, recursive: bool) -> Vec<Parameter> {
        let mut parameters: Vec<Parameter> = Vec::new();
        if recursive {
            let calls_left = self.declare(Shape::Range(0, 2));
            parameters.push(Parameter { variable: self.variable(&calls_left), is_var: false });
        }
        for _ in 0..self.rng.u32(..=3) {
            let like_last =
                parameters.last().map(|last| last.variable.ty.clone()).filter(|_| self.chance(35));
            let ty = like_last.or_else(|| self.type_where(|_| true)).expect("some type is declared");
            parameters.push(Parameter { variable: self.variable(&ty), is_var: !pure && self.chance(50) });
        }
        parameters
    }

    fn routine_statements(&mut self, signature: &Signature, recursive: bool) -> Option<Block> {
        // A function that is one expression can be expanded in place.
        if signature.result.is_some() && self.chance(50) {
            return Some(vec![self.return_statement()?]);
        }
        let (result, setup) = signature.result.as_ref().map(|ty| self.filled_local(ty)).unzip();
        let mut block = setup.unwrap_or_default();
        block.extend(self.block(1));
        if recursive {
            let calls_left = Place::of(&signature.parameters[0].variable).read();
            let mut arguments = vec![calls_left.clone().apply(Operator::Subtract, Expr::integer(1))];
            arguments.extend(self.arguments(&signature.parameters[1..], 1)?);
            let call = Call { routine: signature.name, arguments };
            let again = match &result {
                Some(result) => Statement::Assign(result.clone(), Expr::Call(call)),
                None => Statement::Call(call),
            };
            let goes_on = calls_left.order(Relation::Greater, Expr::integer(0));
            block.push(Statement::If(vec![(goes_on, vec![again])], Block::new()));
            block.extend(self.block(0));
        }
        if let Some(result) = result
            && (self.flavour == Flavour::Portable || self.chance(98))
        {
            block.push(if self.chance(50) {
                Statement::Return(Some(result.read()))
            } else {
                self.return_statement()?
            });
        }
        Some(block)
    }

    pub(super) fn return_statement(&mut self) -> Option<Statement> {
        match self.context.routine.as_ref().and_then(|routine| routine.result.clone()) {
            Some(ty) => self.storable(&ty, 2, Purpose::Use).map(|value| Statement::Return(Some(value))),
            None => Some(Statement::Return(None)),
        }
    }
}
