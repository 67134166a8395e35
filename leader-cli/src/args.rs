//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use leader_compiler::Override;

use crate::files::GraphFile;

const EXAMPLES: &str = "\
Examples:
  leader check ring.m                          Explore every state
  leader check ring.m --const NumNodes=9       The same, with a constant replaced
  leader simulate ring.m --const NumNodes=40   Hunt for a bug in a model too large to finish
  leader layout ring.m                         See why a state is wide

Exit codes: 0 holds, 1 fails, 2 rejected or bad usage, 3 incomplete.

Environment:
  LEADER_CACHE   The folder for compiled models [default: your cache folder]
  RUSTC          The Rust compiler [default: rustc]
  NO_COLOR       Turns colour off";

const CHECK_EXAMPLES: &str = "\
Examples:
  leader check ring.m --const NumNodes=9 --deadlock off
  leader check ring.m --memory 4GiB --max-time 10m
  leader check ring.m --trace-html trace.html
  leader check ring.m --hosts hosts.txt --process 0
  leader check ring.m --json";

const SIMULATE_EXAMPLES: &str = "\
Examples:
  leader simulate ring.m --const NumNodes=40 --max-time 5m
  leader simulate ring.m --seed 2718 --trace-html trace.html";

/// Checks Murphi models at native speed
#[derive(Parser)]
#[command(name = "leader", version, after_help = EXAMPLES, max_term_width = 110)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Explore every reachable state and check the model's properties
    #[command(after_help = CHECK_EXAMPLES)]
    Check(Check),
    /// Hunt for a failure on random runs that seek out new situations
    #[command(after_help = SIMULATE_EXAMPLES)]
    Simulate(Simulate),
    /// Show the bits that each variable takes in a state
    #[command(after_help = "Example:\n  leader layout ring.m --const NumNodes=9")]
    Layout(Model),
    /// Print the Rust that is generated for a model
    #[command(after_help = "Example:\n  leader expand ring.m > ring.rs")]
    Expand(Model),
}

#[derive(Args)]
pub struct Model {
    /// The Murphi file
    #[arg(value_name = "MODEL")]
    pub path: PathBuf,
    /// Replace a constant's value; may be repeated
    #[arg(long = "const", value_name = "NAME=VALUE")]
    pub constants: Vec<Override>,
}

/// What every way of running a model takes.
#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub model: Model,
    /// What counts as a deadlock
    #[arg(long, value_enum, value_name = "KIND", default_value_t = Deadlock::Stuttering)]
    pub deadlock: Deadlock,
    /// Check the properties of this name, and no others but those named likewise; may be repeated
    #[arg(long, value_name = "NAME")]
    pub only: Vec<String>,
    /// Leave out the properties of this name; may be repeated
    #[arg(long, value_name = "NAME")]
    pub skip: Vec<String>,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The memory budget, such as 500MB or 4GiB [default: most of what there is]
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    pub memory: Option<ByteSize>,
    /// Also print how often each rule fired
    #[arg(long, help_heading = "Output")]
    pub firings: bool,
    /// Print the report as one JSON object
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Write a failure's trace as a web page
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub trace_html: Option<PathBuf>,
    /// Write a failure's trace in the Informal Trace Format of Quint and Apalache
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub trace_itf: Option<PathBuf>,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub run: Run,
    /// How to explore the model
    #[arg(long, value_enum, value_name = "ENGINE", default_value_t = Engine::Auto)]
    pub engine: Engine,
    /// Which scalarsets to reduce by
    #[arg(long, value_enum, value_name = "MODE", default_value_t = Symmetry::Auto)]
    pub symmetry: Symmetry,
    /// Write the labelled state graph: FILE ends in .aut (Aldebaran) or .dot (Graphviz)
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(GraphFile::new))]
    #[arg(help_heading = "Output")]
    pub graph: Option<GraphFile>,
    /// Stop searching after this time, such as 30s or 2h
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Limits")]
    pub max_time: Option<Duration>,
    /// Go no more than this many steps from a start state
    #[arg(long, value_name = "N", help_heading = "Limits")]
    pub max_depth: Option<u64>,
    /// Stop once this many states are stored
    #[arg(long, value_name = "N", help_heading = "Limits")]
    pub max_states: Option<u64>,
    #[command(flatten)]
    pub cluster: Cluster,
}

#[derive(Args)]
#[command(next_help_heading = "Cluster")]
pub struct Cluster {
    /// Share the search among the processes in this file, one host:port a line. Each needs the same
    /// secret in LEADER_CLUSTER_KEY
    #[arg(long, value_name = "FILE", requires = "process", conflicts_with = "graph")]
    pub hosts: Option<PathBuf>,
    /// Which of the hosts this process is, from 0. Process 0 prints the report
    #[arg(long, value_name = "I", requires = "hosts")]
    pub process: Option<usize>,
    /// How long to wait for a process to arrive, or for a sign of life from it
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "20s", requires = "hosts")]
    pub peer_timeout: Duration,
}

#[derive(Args)]
pub struct Simulate {
    #[command(flatten)]
    pub run: Run,
    /// The seed of every random choice [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Stop after this time, such as 30s or 2h [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Limits")]
    pub max_time: Option<Duration>,
    /// Go no more than this many steps from a start state
    #[arg(long, value_name = "N", help_heading = "Limits")]
    pub max_depth: Option<u64>,
    /// Stop soon after this many steps in all
    #[arg(long, value_name = "N", help_heading = "Limits")]
    pub max_steps: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Deadlock {
    /// No rule leads to a different state
    Stuttering,
    /// No rule is enabled
    Stuck,
    /// Nothing
    Off,
}

impl From<Deadlock> for leader_core::Deadlock {
    fn from(choice: Deadlock) -> Self {
        match choice {
            Deadlock::Stuttering => Self::Stuttering,
            Deadlock::Stuck => Self::Stuck,
            Deadlock::Off => Self::Off,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Engine {
    /// Explicit, with turns for the symbolic engine once the search is large
    Auto,
    /// Visit and store each state
    Explicit,
    /// Work on sets of states, as decision diagrams
    Symbolic,
}

impl From<Engine> for leader_core::Engine {
    fn from(choice: Engine) -> Self {
        match choice {
            Engine::Auto => Self::Auto,
            Engine::Explicit => Self::Explicit,
            Engine::Symbolic => Self::Symbolic,
        }
    }
}

impl Check {
    /// A flag that was given, and that only the explicit engine can follow.
    pub fn explicit_only(&self) -> Option<&'static str> {
        let flags = [
            (self.graph.is_some(), "--graph"),
            (self.cluster.hosts.is_some(), "--hosts"),
            (matches!(self.symmetry, Symmetry::Trust), "--symmetry trust"),
            (self.max_depth.is_some(), "--max-depth"),
            (self.max_states.is_some(), "--max-states"),
        ];
        flags.into_iter().find_map(|(is_given, flag)| is_given.then_some(flag))
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Symmetry {
    /// Those whose use does not depend on their order
    Auto,
    /// All of them
    Trust,
    /// None
    Off,
}

impl From<Symmetry> for leader_core::Symmetry {
    fn from(choice: Symmetry) -> Self {
        match choice {
            Symmetry::Auto => Self::Auto,
            Symmetry::Trust => Self::Trust,
            Symmetry::Off => Self::Off,
        }
    }
}

/// A bare number is a count of seconds.
fn duration(text: &str) -> Result<Duration, humantime::DurationError> {
    humantime::parse_duration(text)
        .or_else(|error| humantime::parse_duration(&format!("{text}s")).or(Err(error)))
}
