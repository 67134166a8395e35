//! Cuts a model down to what a disagreement needs.

use crate::syntax::{Block, DataStatement, Model, Statement};

/// Removes rules, properties and statements for as long as the model stays `interesting`.
pub fn shrink(mut model: Model, interesting: impl Fn(&Model) -> bool) -> Model {
    for cut in [cut_declaration, cut_statement, cut_declaration] {
        let mut position = 0;
        loop {
            let mut smaller = model.clone();
            if !cut(&mut smaller, position) {
                break;
            }
            drop_unused_routines(&mut smaller);
            if interesting(&smaller) {
                model = smaller;
            } else {
                position += 1;
            }
        }
    }
    model
}

/// Removes the item at `position`, or else takes the items off `position`.
fn remove<T>(items: &mut Vec<T>, position: &mut usize) -> bool {
    if *position < items.len() {
        items.remove(*position);
        return true;
    }
    *position -= items.len();
    false
}

fn cut_declaration(model: &mut Model, mut position: usize) -> bool {
    remove(&mut model.properties, &mut position)
        || remove(&mut model.rules, &mut position)
        || model.starts.len() > 1 && remove(&mut model.starts, &mut position)
}

fn cut_statement(model: &mut Model, mut position: usize) -> bool {
    let rules = model.rules.iter_mut().map(|rule| &mut rule.body);
    let mut bodies = rules.chain(model.routines.iter_mut().rev().map(|routine| &mut routine.body));
    bodies.any(|body| cut_within(&mut body.statements, &mut position))
}

fn cut_within(block: &mut Block, position: &mut usize) -> bool {
    remove(block, position)
        || block.iter_mut().flat_map(inner_blocks).any(|inner| cut_within(inner, position))
}

fn inner_blocks(statement: &mut Statement) -> Vec<&mut Block> {
    match statement {
        Statement::If(arms, last) => arms.iter_mut().map(|arm| &mut arm.1).chain([last]).collect(),
        Statement::Switch(_, arms, last) => arms.iter_mut().map(|arm| &mut arm.1).chain([last]).collect(),
        Statement::For(_, block) | Statement::While(_, block) | Statement::Alias(_, _, block) => vec![block],
        Statement::Data(DataStatement::For(_, block) | DataStatement::Let(_, _, block)) => vec![block],
        Statement::Data(DataStatement::Match(_, arms)) => arms.iter_mut().map(|arm| &mut arm.then).collect(),
        _ => Vec::new(),
    }
}

/// Callers come after what they call, so one pass from the end finds them all.
fn drop_unused_routines(model: &mut Model) {
    for position in (0..model.routines.len()).rev() {
        let routine = model.routines.remove(position);
        if model.to_string().contains(&format!("{}(", routine.signature.name)) {
            model.routines.insert(position, routine);
        }
    }
}
