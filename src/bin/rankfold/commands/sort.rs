//! `rankfold sort`

use anyhow::Result;
use rankfold::Sort;

use super::builder::Builder;
use super::keys::{KeyFlags, NanPlace, OrderFlags, with_keys};
use crate::array::Data;
use crate::device;
use crate::input::ReadFlags;
use crate::output::OutputFlags;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    rankfold sort depths.npy -o sorted.npy\n  \
    rankfold sort scores.csv --column points --descending --nan first")]
pub struct Arguments {
    #[command(flatten)]
    keys: KeyFlags,
    #[command(flatten)]
    order: OrderFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

pub fn run(Arguments { keys, order, output, reading }: Arguments) -> Result<()> {
    let output = output.open()?;
    let (input, _, shape, restorer) = keys.read_to_move(&reading)?;
    let sorted: Data = with_keys!(input.array.data.into_keys(), |mut keys| {
        device::compute(|gpu| {
            Sort::new(gpu)
                .along(shape)
                .with_if(order.descending, Sort::descending)
                .with_if(order.nan == NanPlace::First, Sort::nan_first)
                .run(&mut keys)
        })?;
        keys.into()
    });
    output.write(restorer.array(input.array.shape, sorted), &input.origin)
}
