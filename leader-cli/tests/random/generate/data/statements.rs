//! Statements.

use super::super::{Access, Generator};
use crate::syntax::{Block, DataExpr, DataStatement, Expr, Place, Shape, Statement, Variable};

impl Generator {
    pub(super) fn data_block(&mut self, depth: u32) -> Block {
        let length = self.rng.u32(1..=depth + 1);
        (0..length).filter_map(|_| self.persist(|this| this.data_statement(depth))).collect()
    }

    pub(in super::super) fn data_statement(&mut self, depth: u32) -> Option<Statement> {
        let inner = depth.saturating_sub(1);
        Some(Statement::Data(match self.rng.u32(..if depth == 0 { 10 } else { 18 }) {
            0..4 => {
                let place = self.data_place(Access::Shared, &|_| true)?.place;
                let value = self.value_of(&place.ty, 2)?;
                return Some(Statement::Assign(place, value));
            }
            4..10 => return self.change(),
            10 => {
                let ty = self.data_place(Access::Value, &|_| true)?.place.ty;
                let value = self.value_of(&ty, 2)?;
                self.scoped(|this| {
                    DataStatement::Let(
                        Variable { name: this.new_name(&ty), ty },
                        value,
                        this.data_block(inner),
                    )
                })
            }
            11 => DataStatement::Bound(self.test(1)?),
            12 | 13 => {
                self.scoped(|this| Some(DataStatement::For(this.clause(1, false)?, this.data_block(inner))))?
            }
            14 | 15 => {
                let (subject, arms) = self.arms(1, |this| Some(this.data_block(0)))?;
                DataStatement::Match(subject, arms)
            }
            _ => {
                let arm = self.scoped(|this| Some((this.binding_test(1)?, this.data_block(inner))))?;
                return Some(Statement::If(vec![arm], self.data_block(0)));
            }
        }))
    }

    /// A method that changes a collection, mostly under the test that it needs.
    fn change(&mut self) -> Option<Statement> {
        let place: Place = self.data_place(Access::Shared, &|ty| ty.member().is_some())?.place;
        let member = self.value_of(place.ty.member()?, 1)?;
        let (name, arguments, obstacle) = match (self.rng.u32(..16), &place.ty.shape) {
            (0, _) => ("clear", Vec::new(), None),
            (1..5, _) => ("send", vec![member], None),
            (5..9, Shape::Sequence { .. }) => {
                (self.pick(&["push", "push_back", "push_front"]), vec![member], Some("is_full"))
            }
            (9..12, Shape::Sequence { .. }) => {
                (self.pick(&["pop", "pop_back", "pop_front"]), Vec::new(), Some("is_empty"))
            }
            (12, Shape::Sequence { .. }) => ("truncate", vec![self.within(0, 2, 0)?], None),
            (choice, &Shape::Sequence { first, .. }) => {
                let last = first + self.rng.i128(0..=1);
                let index = self.within(first, last, 0)?;
                if choice == 13 {
                    ("remove", vec![index], Some("is_empty"))
                } else {
                    ("insert", vec![index, member], Some("is_full"))
                }
            }
            (5..11, _) => ("insert", vec![member], Some("is_full")),
            _ => ("remove", vec![member], None),
        };
        let test = obstacle
            .map(|name| Expr::from(DataExpr::Method(place.read(), place.ty.clone(), name, Vec::new())));
        let change = Statement::Data(DataStatement::Change(place, name, arguments));
        Some(match test.filter(|_| self.chance(80)) {
            Some(test) => Statement::If(vec![(test.negated(), vec![change])], Block::new()),
            None => change,
        })
    }
}
