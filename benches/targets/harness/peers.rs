//! Other libraries' timings, from programs in the peers' folder.
//!
//! A program reads one flat JSON object a line, whose `task` names the work, and answers each with
//! a line `{"ms": median}` or `{"error": "why"}`. It leaves the GPU alone until it is asked.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread::JoinHandle;

use serde_json::Value;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Program {
    Python(&'static str),
    Cuda(&'static str),
    Cargo(&'static str),
}

pub struct Peer {
    pub(super) name: &'static str,
    program: Program,
    request: Value,
}

impl Peer {
    /// A script, run by `python3`.
    pub fn python(script: &'static str, name: &'static str, request: Value) -> Self {
        Self::new(Program::Python(script), name, request)
    }

    /// A `.cu` file, built by `nvcc` into `bin/` unless it is there already.
    pub fn cuda(source: &'static str, name: &'static str, request: Value) -> Self {
        Self::new(Program::Cuda(source), name, request)
    }

    /// A package whose binary has its folder's name, built into `bin/` unless it is there already.
    pub fn cargo(package: &'static str, name: &'static str, request: Value) -> Self {
        Self::new(Program::Cargo(package), name, request)
    }

    fn new(program: Program, name: &'static str, request: Value) -> Self {
        Self { name, program, request }
    }
}

/// A peer's time in milliseconds, or why there is none.
#[derive(Clone)]
pub struct Answer {
    pub name: &'static str,
    pub ms: Result<f64, String>,
}

pub struct Peers {
    starting: HashMap<Program, JoinHandle<Result<Server, String>>>,
    running: HashMap<Program, Result<Server, String>>,
    /// Cases that share a peer ask it once.
    answers: HashMap<(Program, String), Result<f64, String>>,
}

impl Peers {
    /// Builds and starts the programs in the background.
    pub fn start<'a>(folder: &Path, peers: impl Iterator<Item = &'a Peer>) -> Self {
        let mut starting = HashMap::new();
        for &Peer { program, .. } in peers {
            let folder = folder.to_owned();
            starting
                .entry(program)
                .or_insert_with(|| std::thread::spawn(move || Server::start(&folder, program)));
        }
        Self { starting, running: HashMap::new(), answers: HashMap::new() }
    }

    pub fn ask(&mut self, peer: &Peer) -> Answer {
        for (program, thread) in self.starting.drain() {
            let server = thread.join().expect("starting a peer cannot panic");
            self.running.insert(program, server);
        }
        let server = self.running.get_mut(&peer.program).expect("every peer was started");
        let ms = self
            .answers
            .entry((peer.program, peer.request.to_string()))
            .or_insert_with(|| server.as_mut().map_err(|why| why.clone())?.ask(&peer.request));
        Answer { name: peer.name, ms: ms.clone() }
    }
}

struct Server {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Server {
    fn start(folder: &Path, program: Program) -> Result<Self, String> {
        let mut command = match program {
            Program::Python(script) => {
                let mut python = Command::new("python3");
                python.arg("-B").arg(folder.join(script));
                python
            }
            Program::Cuda(source) => Command::new(built(folder, source, |binary| {
                let mut nvcc = Command::new("nvcc");
                nvcc.args(["-O3", "-std=c++17", "-arch=native", "-o"]);
                nvcc.arg(binary).arg(folder.join(source));
                nvcc
            })?),
            Program::Cargo(package) => Command::new(built(folder, package, |_| {
                let mut cargo = Command::new("cargo");
                cargo.args(["install", "--quiet", "--locked", "--no-track", "--root"]);
                cargo.arg(folder).arg("--path").arg(folder.join(package));
                cargo
            })?),
        };
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().map_err(|error| cannot_run(&command, error))?;
        let replies = BufReader::new(process.stdout.take().expect("stdout is piped"));
        Ok(Self { process, replies })
    }

    fn ask(&mut self, request: &Value) -> Result<f64, String> {
        let requests = self.process.stdin.as_mut().expect("stdin is piped");
        let mut line = String::new();
        let exchange =
            writeln!(requests, "{request}").and_then(|()| self.replies.read_line(&mut line));
        if !matches!(exchange, Ok(1..)) {
            return Err("the program has stopped".into());
        }
        let reply: Value = serde_json::from_str(&line).unwrap_or_default();
        let why = || reply["error"].as_str().unwrap_or(line.trim()).to_owned();
        reply["ms"].as_f64().ok_or_else(why)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes the program's input, which ends it.
        let _ = self.process.wait();
    }
}

/// The binary for `source`, made by the command from `build` if it is missing.
fn built(folder: &Path, source: &str, build: impl Fn(&Path) -> Command) -> Result<PathBuf, String> {
    let bin = folder.join("bin");
    let binary = bin.join(source).with_extension(std::env::consts::EXE_EXTENSION);
    if !binary.exists() {
        std::fs::create_dir_all(&bin).map_err(|error| format!("{}: {error}", bin.display()))?;
        let mut command = build(&binary);
        let status = command.status().map_err(|error| cannot_run(&command, error))?;
        if !status.success() {
            return Err(format!("{source} did not build"));
        }
    }
    Ok(binary)
}

fn cannot_run(command: &Command, error: std::io::Error) -> String {
    format!("cannot run {}: {error}", command.get_program().display())
}
