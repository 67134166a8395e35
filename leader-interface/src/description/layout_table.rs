//! A table of where the bits of a state go.

use super::{Description, Field, Form, Shape};
use crate::numbers::{counted, grouped};

/// A variable, or a part that occurs `count` times in one.
struct Row {
    path: String,
    depth: usize,
    ty: usize,
    count: u64,
}

impl Description {
    /// A table of the bits that each variable takes, and each of its parts. Widest come first.
    pub fn layout(&self) -> String {
        table(self)
    }
}

fn table(description: &Description) -> String {
    let mut rows = Vec::new();
    add_fields(description, &description.variables, None, &mut rows);
    let state_bits = 64 * description.words as u64;
    let bits = |row: &Row| row.count * description.types[row.ty].bits as u64;
    let cells = |row: &Row| {
        let each = format!("{} × {}", grouped(row.count), grouped(description.types[row.ty].bits as u64));
        let name = format!("{}{}: {}", "  ".repeat(row.depth), row.path, spell(description, row.ty));
        let share = format!("{:.0}%", 100.0 * bits(row) as f64 / state_bits as f64);
        [grouped(bits(row)), share, if row.count > 1 { each } else { String::new() }, name]
    };
    let header = ["bits", "share", "made of", "variable"].map(str::to_owned);
    let table: Vec<_> = [header].into_iter().chain(rows.iter().map(cells)).collect();
    let width = |column: usize| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let [a, b, c] = [0, 1, 2].map(width);
    let line =
        |[bits, share, each, name]: &[String; 4]| format!("{bits:>a$}  {share:>b$}  {each:>c$}  {name}\n");

    let used: u64 = rows.iter().filter(|row| row.depth == 0).map(bits).sum();
    format!(
        "{}\nA state is {}: {} for variables and {} between them.\n",
        table.iter().map(line).collect::<String>(),
        counted(description.words as u64, "word"),
        counted(used, "bit"),
        grouped(state_bits.saturating_sub(used)),
    )
}

fn add_fields(description: &Description, fields: &[Field], record: Option<&Row>, rows: &mut Vec<Row>) {
    let mut fields: Vec<&Field> = fields.iter().collect();
    fields.sort_by_key(|field| std::cmp::Reverse(description.types[field.ty].bits));
    let (dot, depth, count) = record.map_or(("", 0, 1), |record| (".", record.depth + 1, record.count));
    for field in fields {
        add(description, Row { path: format!("{dot}{}", field.name), depth, ty: field.ty, count }, rows);
    }
}

fn add(description: &Description, row: Row, rows: &mut Vec<Row>) {
    rows.push(Row { path: row.path.clone(), ..row });
    match &description.types[row.ty].shape {
        _ if description.types[row.ty].bits == 0 => {}
        Shape::Array { .. } if *description.form(row.ty) == Form::Set => {}
        Shape::Record(fields) => add_fields(description, fields, Some(&row), rows),
        &(Shape::Array { element, cells, .. } | Shape::Multiset { element, cells, .. }) => {
            let count = row.count * cells.count as u64;
            add(description, Row { path: "[*]".to_owned(), depth: row.depth + 1, ty: element, count }, rows);
        }
        _ => {}
    }
}

/// A type's name, or else the outermost layer of its definition.
fn spell(description: &Description, ty: usize) -> String {
    match (&description.types[ty].name, &description.types[ty].shape) {
        (Some(name), _) => name.clone(),
        _ if *description.form(ty) == Form::Option => "option".to_owned(),
        _ if *description.form(ty) == Form::Set => "set".to_owned(),
        _ if *description.form(ty) == Form::Sequence => "sequence".to_owned(),
        _ if matches!(description.form(ty), Form::Variants(_)) => "enum with fields".to_owned(),
        (_, Shape::Boolean) => "boolean".to_owned(),
        (_, Shape::Integer) => "integer".to_owned(),
        (_, Shape::Range { low, high }) => format!("{low} .. {high}"),
        (_, Shape::Enum(names)) => format!("enum of {}", names.len()),
        (_, Shape::Scalarset(size)) => format!("scalarset({size})"),
        (_, Shape::Union(_)) => "union".to_owned(),
        (_, Shape::Record(_)) => "record".to_owned(),
        (_, Shape::Array { index, .. }) => format!("array [{}]", spell(description, *index)),
        (_, Shape::Multiset { cells, .. }) => format!("multiset [{}]", cells.count),
    }
}
