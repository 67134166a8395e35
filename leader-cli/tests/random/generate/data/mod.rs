//! Models of variants, options, sets and sequences, in which every value is defined.

mod expressions;
mod patterns;
mod statements;
mod types;

use super::{Access, Generator};
use crate::syntax::{
    Binder, Body, Call, Connective, Expr, Parameter, Place, Property, Role, Routine, Rule, Signature,
    Statement, Type,
};

impl Generator {
    pub(super) fn data_rule(&mut self, priority: u32, acts: bool) -> Option<Rule> {
        self.at_top_level(|this| {
            let binders = this.member_rulesets(if acts { 2 } else { 1 });
            let binding = if this.chance(30) { this.binding_test(1) } else { None };
            let test =
                if acts && this.chance(40) { None } else { Some(this.test(if acts { 1 } else { 3 })?) };
            let guard = binding.into_iter().chain(test).reduce(|all, test| all.join(Connective::And, test));
            let statements = if acts { this.data_block(2) } else { Vec::new() };
            Some(Rule {
                name: this.name(),
                binders,
                priority,
                guard,
                body: Body { locals: Vec::new(), statements },
            })
        })
    }

    pub(super) fn data_property(&mut self, role: Role) -> Option<Property> {
        self.at_top_level(|this| {
            let binders = this.member_rulesets(1);
            Some(Property { role, name: this.name(), binders, test: this.test(3)? })
        })
    }

    fn member_rulesets(&mut self, most: u32) -> Vec<Binder> {
        (0..self.rng.u32(..=most)).filter_map(|_| self.clause(1, false)).map(Binder::Members).collect()
    }

    /// A call of a new function, which sees its parameter and the state.
    fn data_call(&mut self, result: &Type, depth: u32) -> Option<Expr> {
        let (argument, ty) = self.operand(depth, &|ty| ty.member().is_some() || !ty.variants().is_empty())?;
        let (name, variable) = (self.name(), self.variable(&ty));
        let value = self.scoped(|this| {
            this.context.visible = this.globals.clone();
            this.show(Place::of(&variable), Access::Value);
            this.value_of(result, depth + 1)
        })?;
        let parameters = vec![Parameter { variable, is_var: false }];
        let signature = Signature { name, parameters, result: Some(result.clone()) };
        let body = Body { locals: Vec::new(), statements: vec![Statement::Return(Some(value))] };
        self.model.routines.push(Routine { signature, body });
        Some(Expr::Call(Call { routine: name, arguments: vec![argument] }))
    }
}
