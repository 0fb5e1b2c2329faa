//! The `rankfold` command line. It uses the library's public API alone.

mod abrupt;
mod agreement;
mod array;
mod commands;
mod convert;
mod device;
mod formats;
mod frames;
mod input;
mod integers;
mod missing;
mod output;
mod parallel;
mod replacement;
mod rounding;
mod terminal;
mod timing;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// Stable sorts, ranks, exact index sums and trimmed means on any GPU.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:\n  \
        rankfold stack frames/*.fits --sigma-clip 3 --spread mad -o sky.fits\n  \
        rankfold rolling prices.csv --column close --window 31 --median\n  \
        rankfold group sales.csv --by shop --column price --op sum\n  \
        rankfold top-k scores.npy -k 10\n\n\
        A file's extension picks its format: .npy, .csv, .tsv, .txt, .png, .tif or .fits; an input may add .gz.\n\
        `-` is text on standard input. WGPU_BACKEND and WGPU_ADAPTER_NAME pick the device.\n\
        Exit status: 0 when done, 2 for flags that do not parse, 1 for any other failure."
)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
    /// Report the time taken by reading, transfer, kernels and writing
    #[arg(long, global = true, help_heading = "Diagnostics")]
    timing: bool,
}

fn main() -> ExitCode {
    // The shells of Windows leave patterns such as `*.fits` to the program.
    let arguments = Arguments::parse_from(wild::args_os());
    if arguments.timing {
        timing::start();
    }
    let outcome = arguments.command.run();
    terminal::end_progress();
    match outcome {
        Ok(()) => timing::report(),
        Err(error) if is_closed_pipe(&error) => {}
        Err(error) => {
            terminal::notice(format_args!("error: {error:#}"));
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

/// A reader such as `head` has seen enough.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
