//! `rankfold top-k`

use std::path::PathBuf;

use anyhow::Result;
use rankfold::{Context, TopK};

use super::builder::Builder;
use super::keys::{KeyFlags, with_keys};
use crate::array::{Array, Data};
use crate::output::{Output, OutputFlag, write_together};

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
    output: OutputFlag,
}

pub fn run(Arguments { keys, k, smallest, indices, output }: Arguments) -> Result<()> {
    let output = output.open()?;
    let indices = indices.as_deref().map(Output::file).transpose()?;
    let (input, axis, shape) = keys.read()?;
    let model = input.array.data.emptied();
    let gpu = Context::new()?;
    let (values, positions) = with_keys!(input.array.data.into_keys(), |keys| {
        let top = TopK::new(&gpu, k).along(shape).with_if(smallest, TopK::smallest);
        let (values, positions) = top.run(&keys)?;
        (Data::from(values), positions)
    });
    let mut dimensions = input.array.shape;
    dimensions[axis] = k;
    let values = Array::new(dimensions.clone(), values.cast_like(&model));
    let positions = indices.map(|indices| (indices, Array::new(dimensions, positions)));
    write_together([(output, values)].into_iter().chain(positions))
}
