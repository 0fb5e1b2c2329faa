//! `rankfold argsort`

use anyhow::Result;
use rankfold::Argsort;

use super::builder::Builder;
use super::keys::{KeyFlags, NanPlace, OrderFlags, with_keys};
use crate::array::Array;
use crate::device;
use crate::input::ReadFlags;
use crate::output::OutputFlags;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    rankfold argsort depths.npy -o order.npy\n  \
    rankfold argsort scores.npy --descending --origin 1")]
pub struct Arguments {
    #[command(flatten)]
    keys: KeyFlags,
    #[command(flatten)]
    order: OrderFlags,
    /// The number of the first position
    #[arg(long, value_name = "0|1", default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..=1))]
    origin: u8,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

pub fn run(Arguments { keys, order, origin, output, reading }: Arguments) -> Result<()> {
    let output = output.open()?;
    let (input, _, shape, _) = keys.read_to_move(&reading)?;
    let positions = with_keys!(input.array.data.into_keys(), |keys| {
        device::compute(|gpu| {
            Argsort::new(gpu)
                .along(shape)
                .with_if(order.descending, Argsort::descending)
                .with_if(order.nan == NanPlace::First, Argsort::nan_first)
                .with_if(origin == 1, Argsort::from_one)
                .run(&keys)
        })?
    });
    output.write(Array::new(input.array.shape, positions), &input.origin.without_unit())
}
