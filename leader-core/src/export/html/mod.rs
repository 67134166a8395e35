//! A failure as one web page. The page is fixed, and draws itself from a block of JSON.

mod tree;

use std::io::{self, Write};

use serde_json::json;

use crate::Failure;
use tree::Tree;

impl Failure {
    /// Writes a page on which to step through the trace. It needs no other file and no network.
    pub fn write_html(&self, mut out: impl Write) -> io::Result<()> {
        let page = include_str!("page.html")
            .replace("{style}", include_str!("page.css"))
            .replace("{script}", include_str!("page.js"));
        // Only `<` can end a script element or open a comment in one, and JSON has it only in strings.
        let data = self.page_data().to_string().replace('<', "\\u003c");
        out.write_all(page.replace("{data}", &data).as_bytes())?;
        out.flush()
    }

    fn page_data(&self) -> serde_json::Value {
        let (trace, description) = (&self.trace, self.trace.description());
        let mut tree = Tree::of(trace);
        let steps = trace.steps.iter().enumerate().map(|(index, step)| {
            let rules_before = if index == 0 { 0 } else { description.starts.len() };
            json!({
                "title": trace.heading(index, step),
                "rule": rules_before + step.origin.rule() as usize,
                "output": step.output,
                "changes": tree.advance(trace.state(index)),
            })
        });
        let steps: Vec<_> = steps.collect();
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
            "steps": steps,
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
        let data = Checker::new(model).run().assert_fails("deadlock").page_data();
        assert_eq!(data["nodes"], json!([[0, ""], [0, "pair"], [1, "[0]"], [1, "[1]"], [0, "list"]]));
        assert_eq!(data["steps"][1]["changes"], json!([[3, "2"], [4, "[0: true, 1: true]"]]));
    }
}
