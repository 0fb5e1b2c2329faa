//! `rankfold sort`

use anyhow::Result;
use rankfold::{Context, Sort};

use super::builder::Builder;
use super::keys::{KeyFlags, NanPlace, OrderFlags, with_keys};
use crate::array::{Array, Data};
use crate::output::OutputFlag;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    rankfold sort depths.npy -o sorted.npy\n  \
    rankfold sort scores.npy --axis 0 --descending --nan first")]
pub struct Arguments {
    #[command(flatten)]
    keys: KeyFlags,
    #[command(flatten)]
    order: OrderFlags,
    #[command(flatten)]
    output: OutputFlag,
}

pub fn run(Arguments { keys, order, output }: Arguments) -> Result<()> {
    let output = output.open()?;
    let (input, _, shape) = keys.read()?;
    let model = input.array.data.emptied();
    let gpu = Context::new()?;
    let sorted: Data = with_keys!(input.array.data.into_keys(), |mut keys| {
        Sort::new(&gpu)
            .along(shape)
            .with_if(order.descending, Sort::descending)
            .with_if(order.nan == NanPlace::First, Sort::nan_first)
            .run(&mut keys)?;
        keys.into()
    });
    output.write(Array::new(input.array.shape, sorted.cast_like(&model)))
}
