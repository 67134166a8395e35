//! The files that the user asked for.

use std::fs::{self, File};
use std::io;
use std::path::{self, Path, PathBuf};

use leader_compiler::Source;
use leader_core::graph::StateGraph;
use leader_core::{Failure, Report};

use crate::output::{self, Exit};
use crate::problem::Problem;

/// Refuses the paths that cannot be meant, before a search that may take hours.
pub fn vet<'a>(model: &Source, outputs: impl Iterator<Item = &'a PathBuf>) -> Result<(), Problem> {
    let resolve = |path| fs::canonicalize(path).or_else(|_| path::absolute(path)).unwrap_or_default();
    let mut taken: Vec<_> = model.files().iter().flat_map(|file| &file.location).map(resolve).collect();
    for path in outputs {
        let file = resolve(path);
        let fault = match taken.iter().position(|other| *other == file) {
            Some(0) => "it is the model",
            Some(position) if position < model.files().len() => "the model includes it",
            Some(_) => "it is named twice",
            // `--trace-html *.m` would write over the first of two models.
            None if file.extension().is_some_and(|ending| ending == "m") => "it is named like a model",
            None if file.is_dir() => "it is a folder",
            None if !file.parent().is_some_and(Path::is_dir) => "its folder does not exist",
            None => {
                taken.push(file);
                continue;
            }
        };
        return Err(Problem::Usage(format!("cannot write to {path:?}: {fault}")));
    }
    Ok(())
}

/// Writes the failure's trace, if there is one. The exit code already says that all is not well.
pub fn write_traces(report: &Report, html: Option<&Path>, itf: Option<&Path>) {
    let write = |path: Option<&Path>, format: fn(&Failure, File) -> io::Result<()>| {
        let Some(path) = path else { return };
        match report.failure().map(|failure| format(failure, File::create(path)?)) {
            Some(Ok(())) => output::remark(format_args!("wrote the trace to {path:?}")),
            Some(Err(cause)) => output::error(format_args!("cannot write to {path:?}: {cause}")),
            None => output::remark(format_args!("no failure, so no trace was written to {path:?}")),
        }
    };
    write(html, Failure::write_html);
    write(itf, Failure::write_itf);
}

/// Where to write the state graph, in the format that the path's ending names.
#[derive(Clone)]
pub struct GraphFile {
    pub path: PathBuf,
    format: fn(&StateGraph, File) -> io::Result<()>,
}

impl GraphFile {
    pub fn new(path: PathBuf) -> Result<GraphFile, &'static str> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("aut") => Ok(GraphFile { path, format: StateGraph::write_aut }),
            Some("dot" | "gv") => Ok(GraphFile { path, format: StateGraph::write_dot }),
            _ => Err("the name must end in .aut or .dot"),
        }
    }

    /// Writes the report's graph, and returns the exit code.
    pub fn write(&self, report: &Report, exit: Exit) -> Exit {
        let path = &self.path;
        match report.graph().map(|graph| (self.format)(graph, File::create(path)?)) {
            Some(Ok(())) => output::remark(format_args!("wrote the graph to {path:?}")),
            Some(Err(cause)) => {
                output::error(format_args!("cannot write to {path:?}: {cause}"));
                return exit.without_result();
            }
            None => {
                output::remark(format_args!("the check stopped early, so no graph was written to {path:?}"))
            }
        }
        exit
    }
}
