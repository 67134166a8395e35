//! A failure as one web page. The page is fixed, and draws itself from a block of JSON.

mod tree;

use std::io::{self, BufWriter, Write};

use serde_json::json;

use crate::Failure;
use tree::Tree;

impl Failure {
    /// Writes a page on which to step through the trace. It needs no other file and no network.
    pub fn write_html(&self, out: impl Write) -> io::Result<()> {
        let page = include_str!("page.html")
            .replace("{style}", include_str!("page.css"))
            .replace("{script}", include_str!("page.js"));
        let (before, after) = page.split_once("{data}").expect("the page has a place for its data");
        let mut out = BufWriter::new(out);
        out.write_all(before.as_bytes())?;
        self.write_data(&mut out)?;
        out.write_all(after.as_bytes())?;
        out.flush()
    }

    /// Writes the page's JSON one step at a time, so that a long trace is never unpacked whole.
    fn write_data(&self, out: &mut impl Write) -> io::Result<()> {
        // Only `<` can end a script element or open a comment in one, and JSON has it only in strings.
        let text = |value: serde_json::Value| value.to_string().replace('<', "\\u003c");
        let (trace, mut tree) = (&self.trace, Tree::of(&self.trace));
        let header = text(self.header(&tree));
        write!(out, "{},\"steps\":[", header.strip_suffix('}').expect("the header is an object"))?;
        for index in 0..trace.steps.len() {
            let step = trace.step(index);
            let (comma, rules_before) =
                if index == 0 { ("", 0) } else { (",", trace.description().starts.len()) };
            let entry = json!({
                "title": trace.heading(index, &step),
                "rule": rules_before + step.origin.rule() as usize,
                "output": step.output,
                "changes": tree.advance(trace.state(index)),
            });
            write!(out, "{comma}{}", text(entry))?;
        }
        write!(out, "]}}")
    }

    /// All of the page's data but the steps.
    fn header(&self, tree: &Tree) -> serde_json::Value {
        let (trace, description) = (&self.trace, self.trace.description());
        let rules = description.starts.iter().chain(&description.rules);
        let property = description.predicates.iter().find(|predicate| {
            let (file, line) = description.locate(predicate.line);
            let lines = line..line + predicate.source.lines().count() as u32;
            line > 0 && predicate.name == self.name && file == self.file && lines.contains(&self.line)
        });
        let listing = |line, source: &str| {
            let (file, line) = description.locate(line);
            json!({"file": file, "line": line, "source": source})
        };
        json!({
            "property": property.map(|property| listing(property.line, &property.source)),
            "headline": self.headline(),
            "file": self.file,
            "line": self.line,
            "loop_start": trace.loop_start,
            "nodes": tree.outline(),
            "rules": rules.map(|rule| listing(rule.line, &rule.source)).collect::<Vec<_>>(),
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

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
        Checker::new(model).run().assert_fails("deadlock").write_data(&mut text).unwrap();
        let data: serde_json::Value = serde_json::from_slice(&text).unwrap();
        assert_eq!(data["nodes"], json!([[0, ""], [0, "pair"], [1, "[0]"], [1, "[1]"], [0, "list"]]));
        assert_eq!(data["steps"][1]["changes"], json!([[3, "2"], [4, "[0: true, 1: true]"]]));
    }
}
