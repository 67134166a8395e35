//! The `leader` program: checks a Murphi file by compiling it to native code and loading that.

mod args;
mod cluster;
mod commands;
mod files;
mod interrupt;
mod loader;
mod model;
mod native;
mod output;
mod problem;
mod status;
mod traced;

use clap::Parser;

use crate::args::{Cli, Command};
use crate::output::Exit;
use crate::problem::Problem;

fn main() -> Exit {
    let (result, json) = match Cli::try_parse().unwrap_or_else(|error| refuse(&error)).command {
        Command::Check(args) => (commands::check(&args), args.run.json),
        Command::Simulate(args) => (commands::simulate(&args), args.run.json),
        Command::Layout(args) => (commands::layout(&args), false),
        Command::Expand(args) => (commands::expand(&args), false),
    };
    let exit = result.unwrap_or_else(|problem| problem.report(json));
    interrupt::die_if_interrupted();
    exit
}

/// Ends with the help that was asked for, or with what is wrong with the command line.
fn refuse(error: &clap::Error) -> ! {
    if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") {
        let message = error.to_string().trim_start_matches("error: ").trim_end().to_owned();
        output::print_json(&Problem::Usage(message).to_json(), Exit::Rejected);
    }
    error.exit()
}
