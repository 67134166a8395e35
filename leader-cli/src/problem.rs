//! What can keep a model from running.

use std::io;
use std::path::PathBuf;

use leader_compiler::{Diagnostics, Source, Style};
use leader_core::cluster;
use serde_json::{Value, json};

use crate::native::{cache, rustc};
use crate::output::{self, Exit};

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("{0}")]
    Usage(String),
    #[error("cannot read {path:?}: {cause}")]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("the model has mistakes")]
    Rejected { model: Source, diagnostics: Diagnostics },
    #[error("cannot find leader's own file, whose date tells its builds apart: {0}")]
    NoIdentity(io::Error),
    #[error(transparent)]
    Cache(#[from] cache::Error),
    #[error(transparent)]
    Build(#[from] rustc::Error),
    #[error("cannot load the compiled model: {}\nSet LEADER_CACHE to a folder where code may run.", cause(.0))]
    Load(#[from] libloading::Error),
    #[error(transparent)]
    Cluster(#[from] cluster::Error),
    #[error("the cluster did not start: {0}")]
    Deserted(String),
}

impl Problem {
    /// Tells the user, and a program that reads JSON too.
    pub fn report(&self, json: bool) -> Exit {
        match self {
            Problem::Rejected { model, diagnostics } => {
                output::remark(diagnostics.render(model, Style::Ansi).trim_end());
            }
            _ => output::error(self),
        }
        if json { output::print_json(&self.to_json(), self.exit()) } else { self.exit() }
    }

    /// A fault of the machine says nothing about the model.
    fn exit(&self) -> Exit {
        match self {
            Problem::Usage(_) | Problem::Unreadable { .. } | Problem::Rejected { .. } => Exit::Rejected,
            Problem::Cluster(cluster::Error::Invalid(_) | cluster::Error::Mismatch { .. }) => Exit::Rejected,
            Problem::Cluster(_) | Problem::Deserted(_) => Exit::Incomplete,
            Problem::NoIdentity(_) | Problem::Cache(_) | Problem::Build(_) | Problem::Load(_) => {
                Exit::Incomplete
            }
        }
    }

    pub fn to_json(&self) -> Value {
        if self.exit() == Exit::Incomplete {
            let reason = self.to_string();
            return json!({"verdict": "incomplete", "reason": reason, "states": 0, "transitions": 0, "depth": 0});
        }
        let diagnostics = match self {
            Problem::Rejected { model, diagnostics } => {
                diagnostics.iter().map(|it| mistake(it, model)).collect()
            }
            _ => vec![
                json!({"file": null, "line": null, "column": null, "message": self.to_string(), "notes": []}),
            ],
        };
        json!({"verdict": "rejected", "diagnostics": diagnostics})
    }
}

fn mistake(diagnostic: &leader_compiler::Diagnostic, model: &Source) -> Value {
    let (line, column) = diagnostic.span.map(|span| (span.line, span.column)).unzip();
    let file = diagnostic.span.map(|span| &model.file_of(span).path);
    json!({"file": file, "line": line, "column": column, "message": diagnostic.message, "notes": diagnostic.notes})
}

/// The system's own words, which libloading keeps one level down.
fn cause(error: &dyn std::error::Error) -> String {
    error.source().unwrap_or(error).to_string()
}
