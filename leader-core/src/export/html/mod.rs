//! A failure as one web page. The page is fixed, and draws itself from a block of JSON.

mod event;
mod excerpts;
mod tree;

use std::io::{self, BufWriter, Write};

use serde_json::{Value as Json, json};

use crate::report::arguments;
use crate::{Case, Failure, Step};
use excerpts::Excerpts;
use tree::Tree;

const MOST_CASES: usize = 20;

/// The scripts share one scope, and each uses only the data of those before it.
const SCRIPT: &str = concat!(
    include_str!("script/dom.js"),
    include_str!("script/trace.js"),
    include_str!("script/chart.js"),
    include_str!("script/steps.js"),
    include_str!("script/state.js"),
    include_str!("script/source.js"),
    include_str!("script/main.js"),
);

impl Failure {
    /// Writes a page on which to step through the trace. It needs no other file and no network.
    pub fn write_html(&self, out: impl Write) -> io::Result<()> {
        let page = include_str!("page.html")
            .replace("{style}", include_str!("page.css"))
            .replace("{script}", SCRIPT);
        let (head, tail) = page.split_once("{data}").expect("the page has a place for its data");
        let mut out = BufWriter::new(out);
        out.write_all(head.as_bytes())?;
        self.write_page_data(&mut out)?;
        out.write_all(tail.as_bytes())?;
        out.flush()
    }

    /// One JSON object, written a step at a time.
    fn write_page_data(&self, out: &mut impl Write) -> io::Result<()> {
        let (trace, description) = (&self.trace, self.trace.description());
        let (mut tree, mut excerpts, mut before) = (Tree::of(trace), Excerpts::new(description), None);
        write!(out, "{{\"nodes\":{},\"steps\":[", embedded(&json!(tree.number())))?;
        for index in 0..trace.steps.len() {
            let (step, state, mut changes) = (trace.step(index), trace.state(index), Vec::new());
            tree.compare(&state, before.as_ref(), &mut changes);
            before = Some(state);
            let mut entry = self.page_step(index, &step);
            (entry["rule"], entry["changes"]) = (excerpts.of_step(index, &step).into(), json!(changes));
            write!(out, "{}{}", if index == 0 { "" } else { ",\n" }, embedded(&entry))?;
        }
        let line = if self.line > 0 { format!(":{}", self.line) } else { String::new() };
        let (cases, more) = self.trace.cases.shown(MOST_CASES);
        let rest = [
            ("headline", json!(self.headline())),
            ("title", json!(self.title() + &arguments(&self.params))),
            ("file", json!(description.file)),
            ("kind", json!(self.kind.as_str())),
            ("place", json!(self.file.clone() + &line)),
            ("cases", json!(cases.iter().map(Case::on_one_line).chain(more).collect::<Vec<_>>())),
            ("loop_start", json!(trace.loop_start)),
            ("omitted", json!(trace.omitted.map(|limit| limit.to_string()))),
            ("failing", json!(excerpts.of_failure(self))),
            ("rules", json!(excerpts.rules)),
            ("excerpts", json!(excerpts.excerpts)),
        ];
        write!(out, "]")?;
        rest.iter().try_for_each(|(key, value)| write!(out, ",\n\"{key}\":{}", embedded(value)))?;
        write!(out, "}}")
    }

    fn page_step(&self, index: usize, step: &Step) -> Json {
        let (event, output) = event::event_and_output(self.trace.description(), step);
        let mut entry = json!({"title": self.trace.heading(index, step), "output": output});
        if let Some(event) = event {
            entry["event"] = json!(event);
        }
        if step.failed {
            entry["failed"] = json!(true);
        }
        entry
    }
}

/// Only `<` can end a script element or open a comment in one, and JSON has it only in strings.
fn embedded(json: &Json) -> String {
    json.to_string().replace('<', "\\u003c")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Checker, from_fn};

    #[test]
    fn a_value_that_changes_its_shape_is_shown_whole() {
        let model = from_fn(|m| {
            m.start(1u64);
            m.rule("grow", |&n| (n < 2).then_some(n + 1));
            m.variable("pair", |&n| [0, n]);
            m.variable("list", |&n| vec![true; n as usize]);
        });
        let mut text = Vec::new();
        Checker::new(model).run().assert_fails("deadlock").write_page_data(&mut text).unwrap();
        let data: Json = serde_json::from_slice(&text).unwrap();
        assert_eq!(data["nodes"], json!([[0, ""], [0, "pair"], [1, "[0]"], [1, "[1]"], [0, "list"]]));
        assert_eq!(data["steps"][1]["changes"], json!([[3, "2"], [4, "[0..1: true]"]]));
    }
}
