//! Expressions. Only where a type is expected may one be `None`, `{}` or `[]`.

use super::super::{Access, Generator, Visible};
use crate::syntax::{
    Connective, DataExpr, Declared, Expr, Fold, Operator, Relation, Selector, Shape, Type, Value,
};

pub(super) type Suits<'a> = &'a dyn Fn(&Declared) -> bool;

fn is_set(ty: &Declared) -> bool {
    matches!(ty.shape, Shape::Set(..))
}

impl Generator {
    /// A visible place, or a field or an array's element in one.
    pub(super) fn data_place(&mut self, least: Access, suits: Suits) -> Option<Visible> {
        let mut places = Vec::from_iter(self.context.visible.iter().filter(|it| it.access >= least).cloned());
        let mut next = 0;
        while let Some(whole) = places.get(next).cloned() {
            next += 1;
            let parts = match &whole.place.ty.shape {
                Shape::Record(fields) => {
                    fields.iter().enumerate().map(|(at, ty)| (Selector::Field(at), ty)).collect()
                }
                Shape::Array(index, element) => {
                    let names = self.context.visible.iter().filter(|it| it.place.ty == *index);
                    let literals = index.values().filter(|_| !matches!(index.shape, Shape::Scalarset(_)));
                    let indices = Vec::from_iter(
                        names.map(|it| it.place.read()).chain(literals.take(1).map(Expr::Literal)),
                    );
                    Vec::from_iter(
                        self.pick_from(indices).map(|at| (Selector::Index(at, index.clone()), element)),
                    )
                }
                _ => Vec::new(),
            };
            places.extend(
                parts
                    .into_iter()
                    .map(|(selector, ty)| Visible { place: whole.place.select(selector, ty), ..whole }),
            );
        }
        places.retain(|it| suits(&it.place.ty));
        // The newest names are the ones that a body is about.
        let local =
            places.iter().rfind(|it| self.globals.iter().all(|global| global.place.root != it.place.root));
        local.cloned().filter(|_| self.chance(50)).or_else(|| self.pick_from(places))
    }

    /// An expression that has a type of its own, with one that matches it.
    pub(super) fn operand(&mut self, depth: u32, suits: Suits) -> Option<(Expr, Type)> {
        if depth > 0
            && self.chance(25)
            && let Some(part) = self.taken_out(depth - 1).filter(|(_, ty)| suits(ty))
        {
            return Some(part);
        }
        let place = self.data_place(Access::Value, suits)?.place;
        let (whole, ty) = (place.read(), place.ty);
        let derived = match ty.shape {
            _ if depth == 0 || self.chance(55) => return Some((whole, ty)),
            Shape::Set(..) => {
                DataExpr::Infix(whole, self.pick(&["|", "&", "-"]), self.value_of(&ty, depth - 1)?)
            }
            Shape::Sequence { .. } if self.chance(40) => {
                DataExpr::Infix(whole, "+", self.value_of(&ty, depth - 1)?)
            }
            Shape::Sequence { .. } => {
                DataExpr::Method(whole, ty.clone(), self.pick(&["take", "skip"]), vec![self.within(0, 2, 0)?])
            }
            _ => return Some((whole, ty)),
        };
        Some((derived.into(), ty))
    }

    /// What an option holds, or an option of a sequence's element.
    fn taken_out(&mut self, depth: u32) -> Option<(Expr, Type)> {
        let place = self
            .data_place(Access::Value, &|ty| matches!(ty.shape, Shape::Option(_) | Shape::Sequence { .. }))?
            .place;
        let (name, arguments, ty) = match &place.ty.shape {
            Shape::Option(value) if self.chance(20) => ("unwrap", Vec::new(), value.clone()),
            Shape::Option(value) => ("unwrap_or", vec![self.value_of(value, depth)?], value.clone()),
            _ => {
                let name = self.pick(&["first", "last", "get"]);
                let arguments = if name == "get" { vec![self.number(depth)?] } else { Vec::new() };
                (name, arguments, self.declare(Shape::Option(place.ty.member()?.clone())))
            }
        };
        Some((DataExpr::Method(place.read(), place.ty, name, arguments).into(), ty))
    }

    /// A value where a type is expected. It need not fit.
    pub(super) fn value_of(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let inner = depth.saturating_sub(1);
        self.persist(|this| match (this.rng.u32(..if depth == 0 { 10 } else { 20 }), &ty.shape) {
            (0..6, _) => Some(this.operand(depth, &|other| other.matches(ty))?.0),
            (6..12, _) => this.literal_of(ty, inner),
            (12, _) => Some(this.test(inner)?.select(this.value_of(ty, inner)?, this.value_of(ty, inner)?)),
            (13, _) => this
                .arms(inner, |this| this.value_of(ty, inner))
                .map(|(subject, arms)| DataExpr::Match(subject, arms).into()),
            (14, _) if this.chance(30) => this.data_call(ty, inner),
            (_, Shape::Boolean) => this.test(inner),
            (_, &Shape::Range(low, high)) => this.within(low, high, inner),
            (_, Shape::Set(_, member)) => this.gather(Fold::Set, inner, |this| this.value_of(member, inner)),
            (_, Shape::Sequence { member, .. }) => {
                this.gather(Fold::Sequence, inner, |this| this.value_of(member, inner))
            }
            _ => this.literal_of(ty, inner),
        })
    }

    pub(super) fn literal_of(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        if let Some(member) = ty.member() {
            let items = (0..self.rng.usize(..=ty.capacity().min(2))).map(|_| self.value_of(member, depth));
            return Some(DataExpr::List(ty.clone(), items.collect::<Option<_>>()?).into());
        }
        if let Some((ordinal, fields)) = self.pick_from(ty.variants().into_iter().enumerate()) {
            let fields = fields.iter().map(|field| self.value_of(field, depth)).collect::<Option<_>>()?;
            return Some(DataExpr::Construct(ty.clone(), ordinal, fields).into());
        }
        match ty.shape {
            Shape::Scalarset(_) | Shape::Array(..) => Some(self.operand(0, &|other| other == &**ty)?.0),
            _ => self.pick_from(ty.values()).map(Expr::Literal),
        }
    }

    fn gather(
        &mut self,
        fold: Fold,
        depth: u32,
        value: impl FnOnce(&mut Self) -> Option<Expr>,
    ) -> Option<Expr> {
        self.scoped(|this| {
            let clauses = (0..this.pick(&[1, 1, 1, 2])).map(|_| this.clause(depth, fold == Fold::Sequence));
            let clauses = clauses.collect::<Option<_>>()?;
            Some(DataExpr::Gather(fold, clauses, value(this)?).into())
        })
    }

    pub(super) fn within(&mut self, low: i128, high: i128, depth: u32) -> Option<Expr> {
        let natural = self.number(depth)?.apply(Operator::And, Expr::integer(127));
        Some(
            natural
                .apply(Operator::Remainder, Expr::integer(high - low + 1))
                .apply(Operator::Add, Expr::integer(low)),
        )
    }

    fn number(&mut self, depth: u32) -> Option<Expr> {
        let inner = depth.saturating_sub(1);
        self.persist(|this| match this.rng.u32(..if depth == 0 { 6 } else { 12 }) {
            0 => Some(Expr::integer(this.rng.i128(-1..=3))),
            1..4 => Some(this.operand(depth, &Declared::is_integer)?.0),
            4..7 => this
                .operand(depth, &|ty| ty.member().is_some())
                .map(|(whole, ty)| DataExpr::Method(whole, ty, "len", Vec::new()).into()),
            7 => Some(
                this.number(inner)?
                    .apply(this.pick(&[Operator::Add, Operator::Subtract]), this.number(inner)?),
            ),
            8 => this.gather(Fold::Count, inner, |_| Some(Expr::integer(1))),
            _ => {
                let fold = this.pick(&[Fold::Sum, Fold::Sum, Fold::Min, Fold::Max]);
                this.gather(fold, inner, |this| this.number(inner))
            }
        })
    }

    pub(super) fn test(&mut self, depth: u32) -> Option<Expr> {
        let inner = depth.saturating_sub(1);
        let connective = self.pick(&[Connective::And, Connective::Implies, Connective::Or]);
        self.persist(|this| match this.rng.u32(..if depth == 0 { 9 } else { 16 }) {
            0 | 1 => Some(
                this.number(depth)?
                    .order(this.pick(&[Relation::Less, Relation::AtLeast]), this.number(inner)?),
            ),
            2..5 => {
                let (left, ty) =
                    this.operand(depth, &|ty| !ty.contains(&|ty| matches!(ty.shape, Shape::Multiset(..))))?;
                let sides = Box::new([left, this.value_of(&ty, inner)?]);
                Some(Expr::Equality { equal: this.chance(50), ty, sides })
            }
            5..8 => this.question(depth),
            8 => this.scoped(|this| this.binding_test(depth)),
            9 | 10 if !matches!(connective, Connective::Or) => {
                this.scoped(|this| Some(this.binding_test(inner)?.join(connective, this.test(inner)?)))
            }
            9..13 => Some(this.test(inner)?.negated().join(connective, this.test(inner)?)),
            _ => {
                let fold = this.pick(&[Fold::Forall, Fold::Exists]);
                this.gather(fold, inner, |this| this.test(inner))
            }
        })
        .or(Some(Expr::Literal(Value::Boolean(true))))
    }

    /// A question about an option or a collection.
    fn question(&mut self, depth: u32) -> Option<Expr> {
        let (whole, ty) =
            self.operand(depth, &|ty| ty.member().is_some() || matches!(ty.shape, Shape::Option(_)))?;
        let depth = depth.saturating_sub(1);
        // The capacity of anything but a state variable is open.
        let is_declared =
            matches!(&whole, Expr::Read(place) if self.globals.iter().any(|it| it.place.root == place.root));
        let (name, arguments) = match (self.rng.u32(..8), ty.member()) {
            (_, None) => (self.pick(&["is_some", "is_none"]), Vec::new()),
            (0, _) => (if is_declared { "is_full" } else { "is_empty" }, Vec::new()),
            (1, Some(member)) => ("contains", vec![self.value_of(member, depth)?]),
            (2, _) if is_set(&ty) => ("is_subset", vec![self.value_of(&ty, depth)?]),
            (3..5, _) if is_set(&ty) => {
                return Some(
                    DataExpr::Infix(whole, self.pick(&["<=", "<", ">=", ">"]), self.value_of(&ty, depth)?)
                        .into(),
                );
            }
            (2..5, _) if matches!(ty.shape, Shape::Sequence { .. }) => {
                ("starts_with", vec![self.value_of(&ty, depth)?])
            }
            (_, Some(member)) => {
                return Some(DataExpr::Infix(self.value_of(member, depth)?, "in", whole).into());
            }
        };
        Some(DataExpr::Method(whole, ty, name, arguments).into())
    }
}
