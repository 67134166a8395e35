//! Loops of the kinds that symmetric models have. Some cannot depend on the order of their turns,
//! and some only look that way.

use super::places::Purpose;
use super::{Access, Generator, Visible};
use crate::syntax::{
    Block, Connective, Declared, Expr, Operator, Place, Relation, Selector, Shape, Statement, Value,
};

impl Generator {
    /// A loop over an array whose turns write only their own element.
    pub(super) fn sweep(&mut self, depth: u32) -> Option<Statement> {
        self.over_array(|this, array, mut own| {
            if this.is_careful() || this.chance(50) {
                this.context.visible.retain(|it| it.place.root != array.place.root);
            }
            let writable = this.context.visible.iter_mut().filter(|it| it.access > Access::ReadOnly);
            writable.for_each(|it| it.access = Access::ReadOnly);
            // Pure code calls nothing that could write another element.
            (this.context.pure, own.access) = (true, Access::Local);
            this.context.visible.push(own);
            Some(this.block(depth))
        })
    }

    /// A loop that sums up an array, or searches it.
    pub(super) fn survey(&mut self) -> Option<Statement> {
        self.over_array(|this, _, own| {
            let length = if this.is_careful() { 1 } else { this.rng.u32(1..=2) };
            (0..length).map(|_| this.persist(|this| this.accumulation(&own))).collect()
        })
    }

    /// A loop over an array, whose block is made from the array and the turn's element.
    fn over_array(
        &mut self,
        block: impl FnOnce(&mut Self, &Visible, Visible) -> Option<Block>,
    ) -> Option<Statement> {
        let array = self.part(Purpose::Write, 0, &|ty| matches!(ty.shape, Shape::Array(..)))?;
        let Shape::Array(index, element) = &array.place.ty.shape else { return None };
        self.scoped(|this| {
            let each = this.each(index);
            let selector = Selector::Index(Place::of(&each.variable).read(), index.clone());
            let own = Visible { place: array.place.select(selector, element), ..array };
            Some(Statement::For(each, block(this, &array, own)?))
        })
    }

    fn accumulation(&mut self, own: &Visible) -> Option<Statement> {
        let test = self.purely(|this| this.test_of(own, 0))?;
        let only_if = |test, statement| Statement::If(vec![(test, vec![statement])], Block::new());
        let is_boolean = |ty: &Declared| ty.shape == Shape::Boolean;
        Some(match self.rng.u32(..if self.is_careful() { 5 } else { 8 }) {
            0 | 1 => {
                let count = self.place(Purpose::Write, 0, &Declared::is_integer)?;
                let next =
                    count.read().apply(self.pick(&[Operator::Add, Operator::Subtract]), Expr::integer(1));
                only_if(test, Statement::Assign(count, next))
            }
            2 => {
                let flag = self.place(Purpose::Write, 0, &is_boolean)?;
                let joined = flag.read().join(self.pick(&[Connective::And, Connective::Or]), test);
                Statement::Assign(flag, joined)
            }
            3 => {
                let flag = self.place(Purpose::Write, 0, &is_boolean)?;
                only_if(test, Statement::Assign(flag, Expr::Literal(Value::Boolean(self.rng.bool()))))
            }
            4 if !own.place.ty.contains(&Declared::is_integer) => return None,
            4 => {
                let best = self.place(Purpose::Write, 0, &Declared::is_integer)?;
                let candidate = self.descend(own.place.clone(), 0, &Declared::is_integer)?.read();
                let better =
                    candidate.clone().order(self.pick(&[Relation::Less, Relation::AtLeast]), best.read());
                only_if(better, Statement::Assign(best, candidate))
            }
            5 => only_if(test, self.return_statement()?),
            _ => Statement::If(vec![(test, self.block(0))], Block::new()),
        })
    }
}
