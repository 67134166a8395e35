//! A rule that makes the number of transitions a checksum of the reachable states.
//!
//! Counts alone would miss a wrong value that leaves the graph's shape as it was. This rule loops
//! on each state as many times as a digest of the whole state says.

use super::{Context, Flavour, Generator};
use crate::syntax::{
    Binder, Block, Body, Call, Expr, Name, Operator, Parameter, Place, Relation, Routine, Rule, Selector,
    Shape, Signature, SlotTest, Statement, Type,
};

const MODULUS: i128 = 1009;
const MOST_LOOPS: i128 = 7;

/// The digest function of each type so far.
type Digests = Vec<(Type, Name)>;

impl Generator {
    pub(super) fn checksum_rule(&mut self, priority: u32) -> Option<Rule> {
        self.context = Context::default();
        let mut digests = Digests::new();
        let globals = self.globals.clone();
        let each = globals.iter().map(|global| self.digest(&global.place, &mut digests));
        let total = each.reduce(|all, next| Some(mix(all?, next?)))??;
        let loops = self.declare(Shape::Range(1, MOST_LOOPS));
        let nth = self.each(&loops);
        let digest = self.variable(&loops);
        let guard = Place::of(&nth.variable).read().order(Relation::AtMost, Place::of(&digest).read());
        let total = total.apply(Operator::Remainder, Expr::integer(MOST_LOOPS + 1));
        let binders = vec![Binder::Alias(digest.name, total), Binder::Ruleset(nth)];
        let body = Body::default();
        Some(Rule { name: self.name(), binders, priority, guard: Some(guard), body })
    }

    fn digest(&mut self, place: &Place, digests: &mut Digests) -> Option<Expr> {
        if self.flavour == Flavour::Data {
            return Some(self.data_digest(place));
        }
        let known = digests.iter().find(|(ty, _)| *ty == place.ty).map(|(_, routine)| *routine);
        let routine = known.or_else(|| self.digest_function(&place.ty, digests))?;
        Some(Expr::Call(Call { routine, arguments: vec![place.read()] }))
    }

    fn digest_function(&mut self, ty: &Type, digests: &mut Digests) -> Option<Name> {
        let result = self.declare(Shape::Range(0, MODULUS - 1));
        let variable = self.variable(ty);
        let value = Place::of(&variable);
        let body = self.body(|this| {
            let sum = this.local(&result);
            let mut block = vec![Statement::Assign(sum.clone(), Expr::integer(1))];
            block.extend(this.absorb(&value, &sum, digests)?);
            block.push(Statement::Return(Some(sum.read())));
            Some(block)
        })?;
        let name = self.name();
        let signature =
            Signature { name, parameters: vec![Parameter { variable, is_var: false }], result: Some(result) };
        self.model.routines.push(Routine { signature, body });
        digests.push((ty.clone(), name));
        Some(name)
    }

    /// Statements that mix a value into a sum.
    fn absorb(&mut self, value: &Place, sum: &Place, digests: &mut Digests) -> Option<Block> {
        let add = |term| Statement::Assign(sum.clone(), mix(sum.read(), term));
        let if_defined = |statement| {
            Statement::If(vec![(Expr::IsUndefined(value.clone()).negated(), vec![statement])], Block::new())
        };
        Some(match &value.ty.shape {
            Shape::Record(fields) => (fields.iter().enumerate())
                .map(|(position, ty)| {
                    self.digest(&value.select(Selector::Field(position), ty), digests).map(add)
                })
                .collect::<Option<_>>()?,
            Shape::Array(index, element) => {
                let each = self.each(index);
                let selector = Selector::Index(Place::of(&each.variable).read(), index.clone());
                vec![Statement::For(each, vec![add(self.digest(&value.select(selector, element), digests)?)])]
            }
            // How many items have each remainder does not depend on the order of the slots.
            Shape::Multiset(_, element) => {
                let remainders = self.declare(Shape::Range(0, 2));
                let (each, slot) = (self.each(&remainders), self.name());
                let item = self.digest(&value.select(Selector::Slot(slot), element), digests)?;
                let test = item
                    .apply(Operator::Remainder, Expr::integer(3))
                    .order(Relation::AtMost, Place::of(&each.variable).read());
                vec![Statement::For(
                    each,
                    vec![add(Expr::Count(Box::new(SlotTest { slot, multiset: value.clone(), test })))],
                )]
            }
            Shape::Range(low, _) => {
                vec![if_defined(add(value.read().apply(Operator::Subtract, Expr::integer(*low))))]
            }
            _ => {
                let each = self.each(&value.ty);
                let sides = Box::new([value.read(), Place::of(&each.variable).read()]);
                let term = Expr::Equality { equal: true, ty: value.ty.clone(), sides }
                    .select(Expr::integer(1), Expr::integer(0));
                vec![if_defined(Statement::For(each, vec![add(term)]))]
            }
        })
    }
}

pub fn mix(sum: Expr, term: Expr) -> Expr {
    let scaled = sum.apply(Operator::Multiply, Expr::integer(31));
    scaled.apply(Operator::Add, term).apply(Operator::Remainder, Expr::integer(MODULUS))
}
