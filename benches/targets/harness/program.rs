//! Another program that reads one JSON object a line, and answers with one.
//!
//! An answer `{"error": "why"}` says that it could not do what was asked.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use serde_json::Value;

/// One that crashes or hangs loses only that answer: the next request starts it again.
pub struct Program {
    command: Command,
    running: Option<Running>,
}

impl Program {
    pub fn start(mut command: Command) -> Result<Self, String> {
        Ok(Self { running: Some(Running::start(&mut command)?), command })
    }

    pub fn send(&mut self, request: &Value) -> Result<(), String> {
        let running = match &mut self.running {
            Some(running) => running,
            None => self.running.insert(Running::start(&mut self.command)?),
        };
        let sent = writeln!(running.process.stdin.as_ref().expect("stdin is piped"), "{request}");
        sent.map_err(|_| self.abandon("stopped"))
    }

    pub fn receive(&mut self, patience: Duration) -> Result<Value, String> {
        let running = self.running.as_ref().ok_or("nothing was asked of the program")?;
        let answer = running.answers.recv_timeout(patience).map_err(|error| match error {
            RecvTimeoutError::Timeout => self.abandon(&format!("taken more than {patience:?}")),
            RecvTimeoutError::Disconnected => self.abandon("stopped"),
        })?;
        match answer["error"].as_str() {
            Some(why) => Err(why.into()),
            None => Ok(answer),
        }
    }

    fn abandon(&mut self, what_it_has_done: &str) -> String {
        self.running = None;
        format!("the program has {what_it_has_done}")
    }
}

struct Running {
    process: Child,
    answers: Receiver<Value>,
}

impl Running {
    fn start(command: &mut Command) -> Result<Self, String> {
        let process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = process.map_err(|error| cannot_run(command, error))?;
        let lines = BufReader::new(process.stdout.take().expect("stdout is piped")).lines();
        let (sender, answers) = mpsc::channel();
        std::thread::spawn(move || {
            // Other lines are a library's own chatter.
            let parsed = lines.map_while(Result::ok).filter_map(|line| line.parse().ok());
            parsed.filter(Value::is_object).try_for_each(|answer| sender.send(answer))
        });
        Ok(Self { process, answers })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Whether there is a toolchain with which to bring the programs written in Rust up to date.
pub fn started_by_cargo() -> bool {
    std::env::var_os("CARGO").is_some()
}

pub fn build(command: &mut Command, what: &str) -> Result<(), String> {
    let status = command.status().map_err(|error| cannot_run(command, error))?;
    if status.success() { Ok(()) } else { Err(format!("{what} did not build")) }
}

fn cannot_run(command: &Command, error: std::io::Error) -> String {
    format!("cannot run {}: {error}", command.get_program().display())
}
