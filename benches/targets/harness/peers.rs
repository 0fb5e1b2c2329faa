//! Other libraries' timings, from programs in the peers' folder.
//!
//! A request is a flat object whose `task` names the work, and the answer is `{"ms": median}`.
//! A program leaves the GPU alone until it is asked.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread::JoinHandle;
use std::time::Duration;

use serde_json::Value;

use super::program::{self, Program};

/// A peer that takes longer over one answer is taken to hang.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Python(&'static str),
    Cuda { file: &'static str, flags: &'static [&'static str] },
    Cargo(&'static str),
}

pub struct Peer {
    name: &'static str,
    source: Source,
    request: Value,
}

impl Peer {
    /// A script, run by `python3`.
    pub fn python(script: &'static str, name: &'static str, request: Value) -> Self {
        Self { name, source: Source::Python(script), request }
    }

    /// The same work through rankfold's Python package.
    pub fn package(request: Value) -> Self {
        Self::python("package.py", "from Python", request)
    }

    /// A `.cu` file, built by `nvcc` with `flags` into `bin/` unless it is there already.
    pub fn cuda(
        file: &'static str,
        flags: &'static [&'static str],
        name: &'static str,
        request: Value,
    ) -> Self {
        Self { name, source: Source::Cuda { file, flags }, request }
    }

    /// A package whose binary has its folder's name, built into `bin/` if cargo started this run.
    pub fn cargo(package: &'static str, name: &'static str, request: Value) -> Self {
        Self { name, source: Source::Cargo(package), request }
    }
}

/// A peer's time in milliseconds, or why there is none.
pub struct Answer {
    pub name: &'static str,
    pub ms: Result<f64, String>,
}

pub struct Peers {
    starting: HashMap<Source, JoinHandle<Result<Program, String>>>,
    running: HashMap<Source, Result<Program, String>>,
    /// Cases that share a peer ask it once.
    answers: HashMap<(Source, String), Result<f64, String>>,
}

impl Peers {
    /// Builds and starts the programs in the background.
    pub fn start<'a>(folder: &Path, peers: impl Iterator<Item = &'a Peer>) -> Self {
        let mut starting = HashMap::new();
        for &Peer { source, .. } in peers {
            let folder = folder.to_owned();
            let start = move || Program::start(command(&folder, source)?);
            starting.entry(source).or_insert_with(|| std::thread::spawn(start));
        }
        Self { starting, running: HashMap::new(), answers: HashMap::new() }
    }

    pub fn ask(&mut self, peer: &Peer) -> Answer {
        for (source, thread) in self.starting.drain() {
            self.running.insert(source, thread.join().expect("starting a peer cannot panic"));
        }
        let program = self.running.get_mut(&peer.source).expect("every peer was started");
        let ms = self.answers.entry((peer.source, peer.request.to_string())).or_insert_with(|| {
            let program = program.as_mut().map_err(|why| why.clone())?;
            program.send(&peer.request)?;
            let answer = program.receive(PATIENCE)?;
            answer["ms"].as_f64().ok_or_else(|| format!("{answer} is no time"))
        });
        Answer { name: peer.name, ms: ms.clone() }
    }
}

/// Where the program made from `source` is kept.
pub(super) fn binary(folder: &Path, source: &str) -> PathBuf {
    folder.join("bin").join(source).with_extension(std::env::consts::EXE_EXTENSION)
}

/// The command that runs `source`, once that is built.
fn command(folder: &Path, source: Source) -> Result<Command, String> {
    match source {
        Source::Python(script) => {
            let mut python = Command::new("python3");
            python.arg("-B").arg(folder.join(script));
            Ok(python)
        }
        Source::Cuda { file, flags } => {
            let (bin, binary) = (folder.join("bin"), binary(folder, file));
            if !binary.exists() {
                std::fs::create_dir_all(&bin).map_err(|why| format!("{}: {why}", bin.display()))?;
                let mut nvcc = Command::new("nvcc");
                nvcc.args(["-O3", "-std=c++17", "-arch=native", "-o"]).arg(&binary);
                program::build(nvcc.arg(folder.join(file)).args(flags), file)?;
            }
            Ok(Command::new(binary))
        }
        Source::Cargo(package) => {
            if program::started_by_cargo() {
                let mut cargo = Command::new("cargo");
                cargo.args(["install", "--quiet", "--locked", "--no-track", "--force", "--root"]);
                program::build(cargo.arg(folder).arg("--path").arg(folder.join(package)), package)?;
            }
            Ok(Command::new(binary(folder, package)))
        }
    }
}
