//! Start states, rules and properties.

use super::places::{Purpose, is_multiset};
use super::{Access, Context, Flavour, Generator, Visible};
use crate::syntax::{
    Binder, Block, Body, Connective, Declared, Expr, Name, Operator, Place, Property, Relation, Role, Rule,
    Shape, Statement,
};

/// A slot that `choose` binds, its multiset and its item.
struct Chosen {
    slot: Name,
    multiset: Place,
    item: Visible,
}

impl Generator {
    /// Generates something in the scope of the state variables.
    pub(super) fn at_top_level<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        self.context = Context { visible: self.globals.clone(), pure: true, ..Context::default() };
        generate(self)
    }

    /// A start state with all its fuel, which leaves some optional variables undefined.
    pub(super) fn start_state(&mut self, fuel: &Place) -> Option<Rule> {
        self.context = Context::default();
        let scalarset = self.type_where(|ty| matches!(ty.shape, Shape::Scalarset(_)))?;
        let binders = vec![Binder::Ruleset(self.each(&scalarset))];
        let body = self.body(|this| {
            let mut block = vec![Statement::Assign(fuel.clone(), Expr::Literal(fuel.ty.values().last()?))];
            for global in this.globals.clone() {
                if this.flavour == Flavour::Data {
                    block.extend(this.fill_data(&global.place)?);
                } else if !global.optional || this.chance(40) {
                    block.extend(this.fill(&global.place));
                }
            }
            Some(block)
        })?;
        Some(Rule { name: self.name(), binders, priority: 0, guard: None, body })
    }

    /// A rule with a body if it `acts`, and otherwise with a larger guard.
    pub(super) fn rule(&mut self, priority: u32, acts: bool) -> Option<Rule> {
        if self.flavour == Flavour::Data {
            return self.data_rule(priority, acts);
        }
        self.at_top_level(|this| {
            let mut binders = this.rulesets(if acts { 2 } else { 1 });
            let outside = this.context.visible.len();
            let chosen = this.choices();
            binders.extend(chosen.iter().map(|it| Binder::Choose(it.slot, it.multiset.clone())));
            binders.extend(this.aliases());
            if !acts {
                let guard = Some(this.condition(3)?);
                return Some(Rule { name: this.name(), binders, priority, guard, body: Body::default() });
            }
            let guard = if this.chance(90) { Some(this.guard()?) } else { None };
            this.context.pure = false;
            let body = this.body(|this| {
                let mut block = this.consume(&chosen, outside)?;
                block.extend(this.block(2));
                Some(block)
            })?;
            Some(Rule { name: this.name(), binders, priority, guard, body })
        })
    }

    fn guard(&mut self) -> Option<Expr> {
        if self.unportable(15) {
            // It may call a function that writes the state, and fails if that changes it.
            self.context.pure = false;
        }
        self.condition(2)
    }

    pub(super) fn property(&mut self, role: Role) -> Option<Property> {
        if self.flavour == Flavour::Data {
            return self.data_property(role);
        }
        self.at_top_level(|this| {
            let mut binders = Vec::new();
            if role == Role::Invariant {
                binders = this.rulesets(1);
                binders.extend(this.aliases());
            }
            Some(Property { role, name: this.name(), binders, test: this.condition(3)? })
        })
    }

    /// A statement that any rule's body can take, and that may lead to this kind of failure.
    pub(super) fn mishap(&mut self, kind: &str) -> Option<Statement> {
        self.at_top_level(|this| {
            if this.flavour == Flavour::Data {
                return this.data_statement(0);
            }
            let test = this.condition(2)?;
            let conditional = match kind {
                "assertion" => return Some(Statement::Assert(test, this.name())),
                "error" => Statement::Error(this.name()),
                "undefined" => Statement::Undefine(this.place(Purpose::Use, 1, &|_| true)?),
                _ => Statement::Assign(this.place(Purpose::Use, 1, &Declared::is_integer)?, this.integer(2)?),
            };
            Some(Statement::If(vec![(test, vec![conditional])], Block::new()))
        })
    }

    fn rulesets(&mut self, most: u32) -> Vec<Binder> {
        let count = self.rng.u32(..=most);
        let mut parameter = |_| {
            let ty = self.small_type();
            // Rumur crashes on a ruleset that counts.
            if self.flavour == Flavour::Portable { Some(self.each(&ty)) } else { self.quantifier(0) }
        };
        (0..count).filter_map(&mut parameter).map(Binder::Ruleset).collect()
    }

    fn aliases(&mut self) -> Vec<Binder> {
        let count = self.pick(&[0, 0, 1, 2]);
        (0..count).filter_map(|_| self.alias(1)).map(|(name, value)| Binder::Alias(name, value)).collect()
    }

    /// Perhaps a choice from a multiset, and then from one inside the chosen item.
    fn choices(&mut self) -> Vec<Chosen> {
        let mut chosen = Vec::new();
        let mut next = self.part(Purpose::Copy, 0, &is_multiset).filter(|_| self.chance(45));
        while let Some(multiset) = next {
            let (slot, item) = self.slot(&multiset);
            let nested = item.place.ty.contains(&is_multiset) && self.chance(60);
            let inner = nested.then(|| self.descend(item.place.clone(), 0, &is_multiset)).flatten();
            next = inner.map(|place| Visible { place, ..item });
            chosen.push(Chosen { slot, multiset: multiset.place, item });
        }
        chosen
    }

    /// Uses the chosen items and takes them out of scope, with the aliases that may name them:
    /// once a multiset has been added to or assigned, what its slots hold is not specified.
    fn consume(&mut self, chosen: &[Chosen], outside: usize) -> Option<Block> {
        let Some(Chosen { slot, multiset, item }) = chosen.last() else {
            return Some(Block::new());
        };
        let copy = self.local(&item.place.ty);
        let mut block = vec![Statement::Assign(copy.clone(), item.place.read())];
        if item.place.ty.contains(&Declared::is_simple) && self.chance(40) {
            let leaf = self.descend(item.place.clone(), 0, &Declared::is_simple)?;
            let value = self.purely(|this| this.storable(&leaf.ty, 1, Purpose::Use))?;
            block.push(Statement::Assign(leaf, value));
        }
        let removals = if self.chance(3) { 2 } else { self.pick(&[0, 1, 1, 1]) };
        block.extend(vec![Statement::Remove(*slot, multiset.clone()); removals]);
        self.context.visible.truncate(outside);
        self.context.visible.push(Visible { place: copy, access: Access::Local, ..*item });
        Some(block)
    }
}

/// Makes a rule burn fuel, which bounds how often a run can fire it.
pub fn meter(rule: &mut Rule, fuel: &Place) {
    rule.guard = Some(
        rule.guard.take().into_iter().fold(has_fuel(fuel), |all, guard| all.join(Connective::And, guard)),
    );
    let burn = Statement::Assign(fuel.clone(), fuel.read().apply(Operator::Subtract, Expr::integer(1)));
    rule.body.statements.insert(0, burn);
}

pub fn has_fuel(fuel: &Place) -> Expr {
    fuel.read().order(Relation::Greater, Expr::integer(0))
}
