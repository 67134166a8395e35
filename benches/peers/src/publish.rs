//! The table and the chart in `docs/performance.md`.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::course::Course;
use crate::entrants::{ENTRANTS, Run};

/// A course, with the best run of each entrant. Leader is the first.
pub type Row<'a> = (&'a Course, Vec<Run>);

/// Rewrites the table and the chart, and gives the table.
pub fn publish(rows: &[Row]) -> Result<String> {
    fs::write(in_docs("performance.svg"), chart(rows)?)?;
    let rows = Vec::from_iter(rows.iter().map(|(course, runs)| (title(course), &runs[..])));
    put_table("race", table(&rows)?)
}

/// Rewrites the table of the race on one Rust model, and gives it.
pub fn publish_same_structs(runs: &[Run]) -> Result<String> {
    put_table("same structs", table(&[("Paxos in Rust".to_owned(), runs)])?)
}

fn in_docs(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(file)
}

/// Rewrites the table of this name, and gives it back.
pub fn put_table(name: &str, table: String) -> Result<String> {
    let (opening, closing) = (format!("<!-- {name} -->\n"), format!("<!-- /{name} -->"));
    let page = fs::read_to_string(in_docs("performance.md"))?;
    let (before, rest) = page.split_once(&opening).context("the page has no place for the table")?;
    let (_, after) = rest.split_once(&closing).context("the page's table has no end")?;
    fs::write(in_docs("performance.md"), [before, &opening, &table, &closing, after].concat())?;
    Ok(table)
}

fn title(course: &Course) -> String {
    format!("{}.m, {} = {}", course.name, course.size.0, course.size.1)
}

/// Each row has a title, and the runs of the first so many entrants.
fn table(rows: &[(String, &[Run])]) -> Result<String> {
    let entrants = rows[0].1.len();
    let names = ENTRANTS.map(|(name, _)| name)[..entrants].join(" | ");
    let mut table = format!("| Model | States | {names} | Lead over the next |\n|---|");
    writeln!(table, "{}", "--:|".repeat(entrants + 2))?;
    for (title, runs) in rows {
        write!(table, "| {title} | {:.1} M ", runs[0].states / 1e6)?;
        for run in *runs {
            write!(table, "| {run} ")?;
        }
        let next = runs[1..].iter().map(|run| run.seconds).fold(f64::INFINITY, f64::min);
        writeln!(table, "| {:.1}× |", next / runs[0].seconds)?;
    }
    Ok(table)
}

/// Bars of states a second, on one linear scale.
fn chart(rows: &[Row]) -> Result<String> {
    const LINE: usize = 20;
    const LONGEST_BAR: f64 = 480.0;
    let rate = |run: &Run| run.states / run.seconds / 1e6;
    let fastest = rows.iter().flat_map(|(_, runs)| runs).map(rate).fold(0.0, f64::max);
    let (mut marks, mut y) = (String::new(), LINE);
    for (course, runs) in rows {
        y += LINE * 3 / 2;
        writeln!(marks, r#"<text x="10" y="{y}" font-weight="bold">{}</text>"#, title(course))?;
        for (index, (run, (name, _))) in runs.iter().zip(ENTRANTS).enumerate() {
            y += LINE;
            let (length, colour) =
                (LONGEST_BAR * rate(run) / fastest, if index == 0 { "#1f6feb" } else { "#8c959f" });
            writeln!(marks, r#"<text x="20" y="{y}">{name}</text>"#)?;
            writeln!(
                marks,
                r#"<rect x="100" y="{}" width="{length:.1}" height="14" fill="{colour}"/>"#,
                y - 12
            )?;
            writeln!(marks, r#"<text x="{:.1}" y="{y}">{:.1}</text>"#, 106.0 + length, rate(run))?;
        }
    }
    Ok(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="640" height="{}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="white"/>
<text x="10" y="{LINE}">Millions of states a second</text>
{marks}</svg>
"#,
        y + LINE
    ))
}
