//! `rankfold top-k`

use std::path::PathBuf;

use anyhow::Result;
use rankfold::TopK;

use super::builder::Builder;
use super::keys::{KeyFlags, with_keys};
use crate::array::{Array, Data};
use crate::device;
use crate::input::ReadFlags;
use crate::output::{OutputFlags, write_together};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    rankfold top-k logits.npy -k 5 -o best.npy --indices classes.npy\n  \
    rankfold top-k distances.npy -k 10 --smallest")]
pub struct Arguments {
    #[command(flatten)]
    keys: KeyFlags,
    /// How many to take along the axis
    #[arg(short, value_name = "K")]
    k: usize,
    /// Take the smallest, in rising order
    #[arg(long)]
    smallest: bool,
    /// Also write their positions along the axis, from 0
    #[arg(long, value_name = "FILE")]
    indices: Option<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

pub fn run(Arguments { keys, k, smallest, indices, output, reading }: Arguments) -> Result<()> {
    let (output, [indices]) = output.open_with([&indices])?;
    let (input, axis, shape, restorer) = keys.read_to_move(&reading)?;
    let (values, positions) = with_keys!(input.array.data.into_keys(), |keys| {
        let (values, positions) = device::compute(|gpu| {
            TopK::new(gpu, k).along(shape).with_if(smallest, TopK::smallest).run(&keys)
        })?;
        (Data::from(values), positions)
    });
    let mut dimensions = input.array.shape;
    dimensions[axis] = k;
    let values = restorer.array(dimensions.clone(), values);
    let positions = indices
        .map(|indices| (indices, Array::new(dimensions, positions), input.origin.without_unit()));
    write_together([(output, values, input.origin)].into_iter().chain(positions))
}
