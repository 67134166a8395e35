//! Runs the `leader` program on many models, and reads its reports.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::thread;

use serde_json::Value;

/// What a report says, by name. `result` is the kind of failure, or else the verdict.
pub type Facts = BTreeMap<&'static str, String>;

/// The facts of the JSON report on a model file. Its cache lasts for this one run.
pub fn facts_of_file(model: &Path, arguments: &[&str]) -> Facts {
    let cache = tempfile::tempdir().expect("a folder for the cache");
    let mut leader = Command::new(env!("CARGO_BIN_EXE_leader"));
    leader.args(["check", "--json"]).arg(model).args(arguments).env("LEADER_CACHE", cache.path());
    let output = leader.output().expect("leader starts");
    match serde_json::from_slice(&output.stdout) {
        Ok(report) => facts(&report),
        Err(_) => {
            let complaint = String::from_utf8_lossy(&output.stderr);
            Facts::from([("result", format!("no report ({}): {complaint}", output.status))])
        }
    }
}

/// The facts of the JSON report on a model's text.
pub fn facts_of_text(model: &str, arguments: &[&str]) -> Facts {
    let file = tempfile::Builder::new().suffix(".m").tempfile().expect("a file for the model");
    std::fs::write(&file, model).expect("the model is written");
    facts_of_file(file.path(), arguments)
}

/// The facts of a JSON report.
pub fn facts(report: &Value) -> Facts {
    let failure = &report["failure"];
    let trace = failure["trace"].as_array();
    let diagnostics = |key: &str| {
        let each = report["diagnostics"].as_array()?.iter().map(|diagnostic| text(&diagnostic[key]));
        Some(each.collect::<Option<Vec<_>>>()?.join(", "))
    };
    let all = [
        ("result", text(&failure["kind"]).or_else(|| text(&report["verdict"]))),
        ("states", text(&report["states"])),
        ("transitions", text(&report["transitions"])),
        ("depth", text(&report["depth"])),
        ("reduced", text(&report["reduced"])),
        ("remarks", text(&report["remarks"])),
        ("warnings", text(&report["warnings"])),
        ("name", text(&failure["name"])),
        ("params", text(&failure["params"])),
        ("message", text(&failure["message"])),
        ("steps", trace.and_then(|trace| trace.len().checked_sub(1)).map(|steps| steps.to_string())),
        ("last rule", trace.and_then(|trace| text(&trace.last()?["rule"]))),
        ("last state", trace.and_then(|trace| text(&trace.last()?["state"]))),
        ("last output", trace.and_then(|trace| text(&trace.last()?["output"]))),
        ("lines", diagnostics("line")),
        ("messages", diagnostics("message")),
    ];
    all.into_iter().filter_map(|(name, fact)| Some((name, fact?))).collect()
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}

/// Judges every case, one on each core, and panics with all the complaints.
pub fn judge_all<T>(cases: impl Iterator<Item = T> + Send, judge: impl Fn(T) -> Result<(), String> + Sync) {
    let cases = Mutex::new(cases);
    let next = || cases.lock().expect("no judge panicked").next();
    let verdicts: Vec<_> = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let work = || std::iter::from_fn(next).map(&judge).collect::<Vec<_>>();
        let judges: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        judges.into_iter().flat_map(|judge| judge.join().expect("no judge panicked")).collect()
    });
    let total = verdicts.len();
    assert!(total > 0, "there was no case to judge");
    let complaints: Vec<_> = verdicts.into_iter().filter_map(Result::err).collect();
    assert!(
        complaints.is_empty(),
        "{} of {total} cases differ:\n{}",
        complaints.len(),
        complaints.join("\n")
    );
}
