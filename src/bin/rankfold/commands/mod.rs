//! The commands, one module each.

mod devices;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the GPU adapters, and mark the one in use
    Devices,
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Devices => devices::run(),
        }
    }
}
