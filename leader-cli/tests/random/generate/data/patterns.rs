//! What brings names into scope: patterns, clauses, and the test that a sequence has elements.

use super::super::{Access, Generator, Visible};
use crate::syntax::{
    Arm, Clause, DataExpr, Declared, Expr, Name, Operator, Pattern, Place, Selector, Shape, Source, Type,
};

fn has_variants(ty: &Declared) -> bool {
    !ty.variants().is_empty()
}

impl Generator {
    pub(super) fn new_name(&mut self, ty: &Type) -> Name {
        let variable = self.variable(ty);
        self.show(Place::of(&variable), Access::Value);
        variable.name
    }

    /// A variant's pattern. If it is `total`, it fits any fields.
    fn variant_pattern(&mut self, ty: &Type, ordinal: usize, total: bool) -> Pattern {
        let field = |field: &Type| match self.rng.u32(..10) {
            0 => Pattern::Any,
            1..5 if !total && has_variants(field) => self.pattern(field),
            1..4 if !total && field.is_simple() && !matches!(field.shape, Shape::Scalarset(_)) => {
                Pattern::Literal(self.pick(&Vec::from_iter(field.values())))
            }
            _ => Pattern::Bind(self.new_name(field)),
        };
        Pattern::Construct(ty.clone(), ordinal, ty.variants()[ordinal].iter().map(field).collect())
    }

    fn pattern(&mut self, ty: &Type) -> Pattern {
        let ordinal = self.rng.usize(..ty.variants().len());
        self.variant_pattern(ty, ordinal, false)
    }

    /// A test after which more is in scope: a pattern's names, or an end of a sequence.
    pub(super) fn binding_test(&mut self, depth: u32) -> Option<Expr> {
        if self.chance(30)
            && let Some(Visible { place, access, .. }) =
                self.data_place(Access::Value, &|ty| matches!(ty.shape, Shape::Sequence { .. }))
            && let Shape::Sequence { first, member, .. } = &place.ty.shape
        {
            let method =
                |name| Expr::from(DataExpr::Method(place.read(), place.ty.clone(), name, Vec::new()));
            let last = method("len").apply(Operator::Add, Expr::integer(first - 1));
            let index = self.pick(&[Expr::integer(*first), last]);
            self.show(place.select(Selector::Position(index, place.ty.clone()), member), access);
            return Some(method("is_empty").negated());
        }
        let (subject, ty) = self.operand(depth, &has_variants)?;
        Some(DataExpr::Is(subject, self.pattern(&ty)).into())
    }

    /// The subject and the arms of a `match`. Each variant has a last arm that takes what is left.
    pub(super) fn arms<T>(
        &mut self,
        depth: u32,
        mut then: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<(Expr, Vec<Arm<T>>)> {
        let (subject, ty) = self.operand(depth, &has_variants)?;
        let mut ordinals = Vec::from_iter((0..ty.variants().len()).map(Some));
        self.rng.shuffle(&mut ordinals);
        let special = self.rng.usize(..=2);
        let arm = |ordinal: Option<usize>| {
            self.scoped(|this| {
                let (pattern, filter) = match ordinal {
                    Some(ordinal) => (this.variant_pattern(&ty, ordinal, true), None),
                    None => (this.pattern(&ty), Some(this.test(0)?)),
                };
                Some(Arm { pattern, filter, then: then(this)? })
            })
        };
        Some((subject, vec![None; special].into_iter().chain(ordinals).map(arm).collect::<Option<_>>()?))
    }

    /// A clause whose name is then in scope. If it is `ordered`, so are its values.
    pub(super) fn clause(&mut self, depth: u32, ordered: bool) -> Option<Clause> {
        let (source, member, has_subsets) = if self.chance(35) {
            let ty = self.small_type();
            if ordered && matches!(ty.shape, Shape::Scalarset(_)) {
                return None;
            }
            (Source::Type(ty.clone()), ty, !ordered)
        } else {
            let suits = |ty: &Declared| {
                matches!(ty.shape, Shape::Sequence { .. }) || !ordered && ty.member().is_some()
            };
            let (source, ty) = self.operand(depth, &suits)?;
            let has_subsets =
                matches!(source, Expr::Read(_)) && matches!(ty.shape, Shape::Set(..)) && ty.capacity() <= 4;
            (Source::Collection(source), ty.member()?.clone(), has_subsets)
        };
        let subsets = has_subsets && self.chance(25);
        let ty = if subsets { self.declare(Shape::Set(Some(4), member)) } else { member };
        let name = self.new_name(&ty);
        let filter = if self.chance(30) { self.test(0) } else { None };
        Some(Clause { name, subsets, source, filter })
    }
}
