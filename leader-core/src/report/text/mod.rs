//! Reports as text. What matters most comes last, where a terminal leaves it in view.

mod changes;
mod failure;
mod lines;
mod style;

use std::collections::HashSet;
use std::fmt::{self, Debug, Display, Formatter};

use super::{Report, Verdict, counted, grouped, idle_warning, title};
use crate::Engine;
use lines::Lines;
use style::{GREEN, Plain, RED, YELLOW, styled};

/// The most rules that one warning names.
const MOST_IDLE_RULES: usize = 20;

impl Display for Verdict {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Verdict::Holds => "holds",
            Verdict::Fails => "fails",
            Verdict::Incomplete => "incomplete",
        })
    }
}

impl Report {
    /// A table of how often each rule fired, one line for each.
    pub fn firing_table(&self) -> String {
        let width = self.firing_counts().map(|firings| grouped(firings.count).len()).max().unwrap_or(0);
        let rows = self.firing_counts().zip(&self.description.rules).map(|(firings, rule)| {
            let title = title(&self.description, "rule", firings.rule, rule.line);
            format!("  {:>width$}  {}\n", grouped(firings.count), Plain(title))
        });
        format!("firings:\n{}", rows.collect::<String>())
    }

    /// The warnings of rules that never fired become one.
    fn write_warnings(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let label = styled(f, YELLOW, "warning");
        let warned: HashSet<&String> = self.warnings.iter().collect();
        let idle: Vec<_> = self
            .idle_rules()
            .filter(|rule| warned.contains(&idle_warning(&self.description, rule)))
            .collect();
        let mut summed_up = HashSet::new();
        if idle.len() > 1 {
            summed_up.extend(idle.iter().map(|rule| idle_warning(&self.description, rule)));
            let mut names: Vec<String> = (idle.iter().take(MOST_IDLE_RULES))
                .map(|rule| {
                    title(&self.description, "rule", rule.name.as_deref(), rule.line)
                        .replacen("rule \"", "\"", 1)
                })
                .collect();
            names
                .extend((idle.len() > names.len()).then(|| format!("and {} more", idle.len() - names.len())));
            let mut lines =
                Lines(vec![format!("warning: {} never fired:", counted(idle.len() as u64, "rule"))]);
            lines.words(2, &names.join(", "));
            let lines: Vec<String> = lines.0.iter().map(|line| Plain(line).to_string()).collect();
            writeln!(f, "{}", lines.join("\n").replacen("warning", &label, 1))?;
        }
        let mut others = self.warnings.iter().filter(|warning| !summed_up.contains(*warning));
        others.try_for_each(|warning| writeln!(f, "{label}: {}", Plain(warning)))
    }

    fn write_verdict(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let colour = match self.verdict() {
            Verdict::Holds => GREEN,
            Verdict::Fails => RED,
            Verdict::Incomplete => YELLOW,
        };
        write!(f, "{}: ", styled(f, colour, self.verdict()))?;
        match (&self.failure, self.incomplete) {
            (Some(failure), _) => write!(f, "{} after ", Plain(failure.title()))?,
            (None, Some(limit)) => write!(f, "{limit} after ")?,
            (None, None) => {}
        }
        if let Some(seed) = self.seed {
            let (steps, seconds) = (counted(&self.totals.states, "random step"), self.elapsed.as_secs_f64());
            return write!(f, "{steps}, depth {}, {seconds:.2} s, seed {seed}", self.depth());
        }
        let (states, transitions) =
            (counted(&self.totals.states, "state"), counted(self.transition_count(), "transition"));
        write!(f, "{states}, {transitions}, ")?;
        self.totals.depth.map_or(Ok(()), |depth| write!(f, "depth {depth}, "))?;
        write!(f, "{:.2} s", self.elapsed.as_secs_f64())?;
        if self.engine == Engine::Symbolic { f.write_str(", symbolic engine") } else { Ok(()) }
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.failure.iter().try_for_each(|failure| failure.write_trace(f))?;
        self.formulas
            .iter()
            .try_for_each(|(name, value)| writeln!(f, "formula {} is {value}", Plain(name)))?;
        self.remarks.iter().try_for_each(|remark| writeln!(f, "note: {}", Plain(remark)))?;
        self.write_warnings(f)?;
        self.failure.iter().try_for_each(|failure| failure.write_cause(f))?;
        self.hint().iter().try_for_each(|hint| writeln!(f, "hint: {hint}"))?;
        self.write_verdict(f)
    }
}

impl Debug for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}
