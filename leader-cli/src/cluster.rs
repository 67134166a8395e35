//! What the program adds to a cluster: its hosts file, its key, and what must match.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use leader_compiler::{Override, Source};
use leader_core::Report;
use leader_core::cluster::{Hosts, Membership, Terms};

use crate::output::{self, Exit};
use crate::problem::Problem;
use crate::{args, model};

const KEY: &str = "LEADER_CLUSTER_KEY";
const MAX_HOSTS_BYTES: u64 = 1 << 20;

/// This process's place in a cluster, if the command line gives it one.
pub fn membership(
    args: &args::Cluster,
    source: &Source,
    constants: &[Override],
) -> Result<Option<Membership>, Problem> {
    let Some((path, process)) = args.hosts.as_ref().zip(args.process) else { return Ok(None) };
    let hosts = read_hosts(path)?;
    let key = std::env::var_os(KEY).filter(|key| !key.is_empty()).ok_or_else(|| {
        Problem::Usage(format!("set {KEY} to a long random secret, the same for every process"))
    })?;
    // Nobody should have to wait for other machines to learn of a typing mistake.
    model::generate(source, constants)?;
    let (key, terms) = (key.into_encoded_bytes(), terms(source, constants));
    Ok(Some(Membership { hosts, process, key, timeout: args.peer_timeout, terms }))
}

/// Ends a process that does not print the report. It still says why it stopped short, as process 0
/// may be in no state to.
pub fn follow(report: &Report) -> Exit {
    if let Some(limit) = report.incomplete() {
        report.warnings().iter().for_each(|warning| {
            output::remark(format_args!("warning: {}", warning.replace(char::is_control, " ")))
        });
        output::remark(format_args!("incomplete: {limit}"));
    }
    report.verdict().into()
}

fn read_hosts(path: &Path) -> Result<Hosts, Problem> {
    let text = File::open(path)
        .and_then(|file| io::read_to_string(file.take(MAX_HOSTS_BYTES + 1)))
        .map_err(|cause| Problem::Unreadable { path: path.to_owned(), cause })?;
    if text.len() as u64 > MAX_HOSTS_BYTES {
        return Err(Problem::Usage(format!("{path:?} is too large for a list of hosts")));
    }
    text.parse().map_err(|error| Problem::Usage(format!("{path:?}: {error}")))
}

/// Neither the model's path, nor its line endings, nor the order of its constants matters.
fn terms(source: &Source, constants: &[Override]) -> Terms {
    let mut constants = constants.to_vec();
    constants.sort_by(|one, other| one.name.cmp(&other.name));
    let text =
        source.files().iter().fold(Terms::default(), |terms, file| terms.with_hash("model", &file.text));
    constants
        .iter()
        .fold(text, |terms, Override { name, value }| terms.with("constants", format!("{name}={value}")))
}
