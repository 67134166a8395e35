//! The same code under other assumptions.

use super::{Definition, Model};
use crate::description::Description;

/// A model with other temporal properties or other fairness, and no need to compile it again.
///
/// `edit` may change `liveness`, `fairness`, `premises`, `equations`, `checks` and each rule's
/// fairness. The rest of a description must go on matching the model's code.
pub fn revised<M: Model>(model: M, edit: impl Fn(&mut Description)) -> impl Model<State = M::State> {
    struct Revised<M, F>(M, F);

    impl<M: Model, F: Fn(&mut Description)> Model for Revised<M, F> {
        type State = M::State;

        fn define(&self) -> Definition<'_, M::State> {
            let mut definition = self.0.define();
            self.1(definition.description_mut());
            definition
        }
    }

    Revised(model, edit)
}
