//! What sharing a search costs in speed and saves in memory, on the loopback interface.
//!
//! `cargo bench -p leader-cli --bench cluster` measures both, and `-- speed` or `-- memory` one.
//! `LEADER_BENCH_MODEL` names another model, and `LEADER_BENCH_FLAGS` its flags.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use bytesize::ByteSize;
use serde_json::Value;
use wait4::Wait4;

const REPEATS: usize = 9;

struct Model {
    path: PathBuf,
    flags: String,
}

struct Run {
    states: u64,
    /// From the start of the first process to the end of the last.
    time: Duration,
    /// The largest peak of any process.
    memory: u64,
}

impl Model {
    fn chosen_or_two_phase(managers: u32) -> Model {
        let model = match env::var_os("LEADER_BENCH_MODEL") {
            Some(path) => {
                Model { path: path.into(), flags: env::var("LEADER_BENCH_FLAGS").unwrap_or_default() }
            }
            None => Model {
                path: concat!(env!("CARGO_MANIFEST_DIR"), "/../leader-model/models/two_phase.m").into(),
                flags: format!("--const Managers={managers} --symmetry off --engine explicit"),
            },
        };
        model.command().args(["--max-states", "0"]).output().expect("the model is compiled");
        model
    }

    fn command(&self) -> Command {
        let mut leader = Command::new(env!("CARGO_BIN_EXE_leader"));
        leader.args(["check", "--json"]).arg(&self.path).args(self.flags.split_whitespace());
        leader
    }

    fn run(&self, processes: usize, threads: usize) -> Run {
        let listeners = Vec::from_iter((0..processes).map(|_| TcpListener::bind("127.0.0.1:0").unwrap()));
        let lines: String =
            listeners.into_iter().map(|free| format!("{}\n", free.local_addr().unwrap())).collect();
        let folder = tempfile::tempdir().unwrap();
        let [hosts, report] = ["hosts", "report"].map(|name| folder.path().join(name));
        fs::write(&hosts, lines).unwrap();
        let start = |process: usize| {
            let mut leader = self.command();
            leader.arg(format!("--threads={threads}")).env("LEADER_CLUSTER_KEY", folder.path());
            if processes > 1 {
                leader.arg("--hosts").arg(&hosts).arg(format!("--process={process}"));
            }
            let output = if process == 0 { fs::File::create(&report).unwrap().into() } else { Stdio::null() };
            leader.stdout(output).spawn().unwrap()
        };
        let began = Instant::now();
        let children: Vec<Child> = (0..processes).map(start).collect();
        let memory =
            children.into_iter().map(|mut child| child.wait4().unwrap().rusage.maxrss).max().unwrap();
        let time = began.elapsed();
        let report: Value = serde_json::from_slice(&fs::read(report).unwrap()).unwrap();
        assert_eq!(report["verdict"], "holds", "{report}");
        Run { states: report["states"].as_u64().unwrap(), time, memory }
    }

    /// One process with two threads, and then so many with one each.
    fn pair(&self, processes: usize) -> [Run; 2] {
        let [alone, shared] = [self.run(1, 2), self.run(processes, 1)];
        assert_eq!(alone.states, shared.states);
        [alone, shared]
    }
}

fn speed() -> bool {
    let model = Model::chosen_or_two_phase(9);
    let pairs = Vec::from_iter((0..REPEATS).map(|_| model.pair(2)));
    let [alone, shared] = [0, 1].map(|side| {
        let mut times = Vec::from_iter(pairs.iter().map(|pair| pair[side].time));
        *times.select_nth_unstable(REPEATS / 2).1
    });
    let (states, percent) = (pairs[0][0].states, 100.0 * alone.div_duration_f64(shared));
    println!(
        "speed, {states} states: two threads {alone:.0?}, two processes {shared:.0?}: {percent:.0}% (at least 60%)"
    );
    percent >= 60.0
}

fn memory() -> bool {
    let [alone, shared] = Model::chosen_or_two_phase(10).pair(4);
    let (states, percent) = (alone.states, 100.0 * shared.memory as f64 / alone.memory as f64);
    let [alone, shared] = [alone, shared].map(|run| ByteSize(run.memory));
    println!(
        "memory, {states} states: one process {alone}, largest of four {shared}: {percent:.0}% (at most 40%)"
    );
    percent <= 40.0
}

fn main() -> ExitCode {
    // `cargo test --benches` leaves that flag out.
    if !env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let filter = env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let met = [!"speed".contains(&filter) || speed(), !"memory".contains(&filter) || memory()];
    if met == [true; 2] { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
