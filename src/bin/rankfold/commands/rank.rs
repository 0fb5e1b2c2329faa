//! `rankfold rank`

use anyhow::Result;
use rankfold::{Rank, Ties};

use super::builder::Builder;
use super::keys::{KeyFlags, with_keys};
use crate::array::Array;
use crate::device;
use crate::input::ReadFlags;
use crate::output::OutputFlags;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    rankfold rank scores.npy -o ranks.npy\n  \
    rankfold rank scores.csv --column points --descending --ties min")]
pub struct Arguments {
    #[command(flatten)]
    keys: KeyFlags,
    /// Give the largest rank 1
    #[arg(long)]
    descending: bool,
    /// The rank of equal numbers
    #[arg(long, value_enum, value_name = "METHOD", default_value_t = Method::Average)]
    ties: Method,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    /// 1 2.5 2.5 4
    Average,
    /// 1 2 2 4
    Min,
    /// 1 3 3 4
    Max,
    /// 1 2 2 3
    Dense,
    /// 1 2 3 4, in input order
    Ordinal,
}

pub fn run(Arguments { keys, descending, ties, output, reading }: Arguments) -> Result<()> {
    let ties = match ties {
        Method::Average => Ties::Average,
        Method::Min => Ties::Min,
        Method::Max => Ties::Max,
        Method::Dense => Ties::Dense,
        Method::Ordinal => Ties::Ordinal,
    };
    let output = output.open()?;
    let (input, _, shape, _) = keys.read(&reading)?;
    let ranks = with_keys!(input.array.data.into_keys(), |keys| {
        device::compute(|gpu| {
            Rank::new(gpu).along(shape).ties(ties).with_if(descending, Rank::descending).run(&keys)
        })?
    });
    output.write(Array::new(input.array.shape, ranks), &input.origin.without_unit())
}
