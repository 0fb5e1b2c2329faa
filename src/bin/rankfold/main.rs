//! The `rankfold` command line. It uses the library's public API alone.

#![allow(dead_code)]

mod array;
mod commands;
mod convert;
mod formats;
mod input;
mod output;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// Stable sorts, ranks, exact index sums and trimmed means on any GPU.
#[derive(Parser)]
#[command(
    version,
    after_help = "A file's extension picks its format. WGPU_BACKEND and WGPU_ADAPTER_NAME pick the \
                  device.\nExit status: 0 when done, 2 for flags that do not parse, 1 for any other failure."
)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Arguments::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            notice(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// A reader such as `head` has seen enough.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// One line on standard error. Unlike `eprintln!`, it survives a closed pipe.
fn notice(message: std::fmt::Arguments) {
    let _ = writeln!(io::stderr(), "rankfold: {message}");
}
