//! The parts of types, and what their [`Form`]s make of them.

pub use leader_interface::description::{Form, Variant};

use super::{Field, Model, Place, Root, Selector, TypeId, TypeKind, Types};

impl Types {
    /// What a type stands for.
    pub fn form(&self, ty: TypeId) -> &Form {
        &self.0[ty].form
    }

    /// Whether two types are not told apart by their forms, though they may be by their parts.
    pub fn same_form(&self, left: TypeId, right: TypeId) -> bool {
        self.is_simple(left) || self.form(left) == self.form(right)
    }

    /// A record's fields. Any other type has none.
    pub fn fields(&self, ty: TypeId) -> &[Field] {
        if let TypeKind::Record(fields) = &self[ty] { fields } else { &[] }
    }

    /// The variants of an enum with fields. Any other type has none.
    pub fn variants(&self, ty: TypeId) -> &[Variant] {
        if let Form::Variants(variants) = self.form(ty) { variants } else { &[] }
    }

    /// The type of an array's indices. Any other type is its own.
    pub fn indices(&self, ty: TypeId) -> TypeId {
        if let TypeKind::Array { index, .. } = self[ty] { index } else { ty }
    }

    /// The type of an array's or a multiset's elements. Any other type is its own.
    pub fn element(&self, ty: TypeId) -> TypeId {
        match self[ty] {
            TypeKind::Array { element, .. } | TypeKind::Multiset { element, .. } => element,
            _ => ty,
        }
    }

    /// Whether `clear` clears the field at a position, or an array's elements. Any other part is
    /// then unused, and so undefined.
    pub fn clears_part(&self, ty: TypeId, position: usize) -> bool {
        match self.form(ty) {
            Form::Plain | Form::Positions(_) => true,
            Form::Variants(variants) => {
                position == 0 || variants[0].fields.iter().any(|&(_, at)| at == position)
            }
            Form::Sequence => position == 0,
            Form::Option | Form::Set => false,
        }
    }
}

impl Model {
    /// The type that each of a place's selectors selects from.
    pub fn owners(&self, place: &Place) -> Vec<TypeId> {
        let mut ty = match &place.root {
            Root::Variable(variable) => self.variables[*variable].ty,
            Root::Local(local) => self.locals[*local].ty,
            Root::Value(value) => value.ty,
        };
        let select = |selector: &Selector| {
            let part = match selector {
                Selector::Field(position) => self.types.fields(ty)[*position].ty,
                Selector::Index(_) | Selector::Slot(_) => self.types.element(ty),
            };
            std::mem::replace(&mut ty, part)
        };
        place.path.iter().map(select).collect()
    }
}
