//! Names the adapter that a context opens. The exit status is 3 if there is none.

use std::process::ExitCode;

use rankfold::{Context, Error};

fn main() -> ExitCode {
    match Context::new() {
        Ok(gpu) => {
            let info = gpu.adapter_info();
            println!("{} ({}, {} {})", info.name, info.backend, info.driver, info.driver_info);
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(if matches!(error, Error::NoAdapter { .. }) { 3 } else { 1 })
        }
    }
}
