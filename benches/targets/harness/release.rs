//! The release as a peer: this same benchmark, built on the released library and run with `--serve`.
//!
//! | Request | The release | Its answer |
//! |---|---|---|
//! | `{"case": NAME}` | makes the data and the first call | `{}` |
//! | `{"step": "round"}` | times a round | `{"times": [MS, ..]}` |
//! | `{"step": "kernels"}` | times each kernel | `{"kernels": [[NAME, MS], ..]}` |
//! | `{"step": "end"}` | frees the data | none |
//!
//! An error also ends the case. The release is idle between a request's answer and the next request.

use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use super::bench::{Devices, Kernels};
use super::program::{self, Program};
use super::{Case, Options, Outcome, peers};

enum Stage {
    Preparing,
    Ready,
    Failed(String),
}

/// The asking side.
pub struct Release {
    program: Result<Program, String>,
    stage: Stage,
}

impl Release {
    /// A release that cannot be started is an error only if the run is for its sake.
    pub fn start(options: &Options) -> Outcome<Self> {
        match command(options).and_then(Program::start) {
            Err(why) if options.only_release => Err(why.into()),
            program => Ok(Self { program, stage: Stage::Preparing }),
        }
    }

    /// Has the release prepare `case` while we do.
    pub fn begin(&mut self, case: &Case) {
        let sent = self.program().and_then(|program| program.send(&json!({"case": case.name})));
        self.stage = sent.map_or_else(Stage::Failed, |()| Stage::Preparing);
    }

    /// Waits until the release has left the card alone.
    pub fn ready(&mut self) -> Result<(), String> {
        match &self.stage {
            Stage::Preparing => self.exchange(|program| program.receive(Duration::MAX)).map(drop),
            Stage::Ready => Ok(()),
            Stage::Failed(why) => Err(why.clone()),
        }
    }

    pub fn round(&mut self) -> Result<Vec<f64>, String> {
        serde_json::from_value(self.step("round")?["times"].take()).map_err(|why| why.to_string())
    }

    pub fn kernels(&mut self) -> Result<Kernels, String> {
        let kernels = self.step("kernels")?["kernels"].take();
        serde_json::from_value(kernels).map_err(|why| why.to_string())
    }

    pub fn end(&mut self) {
        if self.ready().is_ok() {
            // A release that has stopped is started again for the next case.
            let _ = self.program().and_then(|program| program.send(&json!({"step": "end"})));
        }
    }

    fn step(&mut self, step: &str) -> Result<Value, String> {
        self.ready()?;
        self.exchange(|program| {
            program.send(&json!({"step": step}))?;
            program.receive(Duration::MAX)
        })
    }

    fn exchange(
        &mut self,
        talk: impl FnOnce(&mut Program) -> Result<Value, String>,
    ) -> Result<Value, String> {
        let answer = self.program().and_then(talk);
        self.stage =
            answer.as_ref().map_or_else(|why| Stage::Failed(why.clone()), |_| Stage::Ready);
        answer
    }

    fn program(&mut self) -> Result<&mut Program, String> {
        self.program.as_mut().map_err(|why| why.clone())
    }
}

fn command(options: &Options) -> Result<Command, String> {
    if options.release.is_none() && program::started_by_cargo() {
        let script = options.peers.join("../../scripts/build-release-peer.sh");
        program::build(Command::new("sh").arg(script), "the release")?;
    }
    let built = peers::binary(&options.peers, "release");
    let mut command = Command::new(options.release.as_ref().unwrap_or(&built));
    command.args(["--serve", "--shrink", &options.shrink.to_string()]);
    Ok(command)
}

/// The answering side. It checks no result: a later case may ask for more than the release promised.
pub fn serve(cases: &[Case]) -> Outcome {
    let mut devices = Devices::open()?;
    let lines = std::io::stdin().lines().map_while(Result::ok);
    let mut requests = lines.map(|line| line.parse::<Value>().unwrap_or_default());
    while let Some(request) = requests.next() {
        let served = match cases.iter().find(|case| request["case"] == case.name) {
            Some(case) => serve_case(&mut devices, case, &mut requests),
            None => Err("it was built without this case".into()),
        };
        if let Err(error) = served {
            println!("{}", json!({"error": error.to_string()}));
        }
    }
    Ok(())
}

fn serve_case(
    devices: &mut Devices,
    case: &Case,
    requests: impl Iterator<Item = Value>,
) -> Outcome {
    devices.run(case, |gpu, subject| {
        (subject.call)(gpu)?;
        println!("{}", json!({}));
        for request in requests {
            let answer = match request["step"].as_str() {
                Some("round") => json!({"times": (subject.round)(gpu)?}),
                Some("kernels") => json!({"kernels": (subject.kernels)(gpu)?}),
                _ => break,
            };
            println!("{answer}");
        }
        Ok(())
    })?
}
