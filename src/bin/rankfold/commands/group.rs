//! `rankfold group`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rankfold::{GroupStatisticOf, Rounded};

use super::average::{Call, Operation, Sample, write_average};
use super::builder::Builder;
use super::earlier::restored;
use super::groups::By;
use super::reduction::{Op, ReductionFlags};
use super::statistic::{STATISTIC, StatisticFlags};
use crate::formats::Choices;
use crate::formats::text::{self, Keys};
use crate::input::{Input, ReadFlags};
use crate::missing::MissingFlag;
use crate::output::OutputFlags;
use crate::terminal;

#[derive(clap::Args)]
#[command(
    mut_group(STATISTIC, |group| group.arg("op").required(true)),
    mut_arg("min_count", |flag| flag.conflicts_with("op").help("Give NaN where fewer values are present [default: 1]")),
    after_help = "Examples:\n  \
        rankfold group sales.csv --by shop --column price --op sum -o totals.csv\n  \
        rankfold group trips.csv --by city --by weekday --column minutes --quantile 0.9\n  \
        rankfold group visits.csv --by page --op count"
)]
pub struct Arguments {
    /// A table with a column of keys and one of values
    table: PathBuf,
    /// A column of keys: a name, or a number from 1. Give it once for each
    #[arg(long, value_name = "C", required = true)]
    by: Vec<String>,
    /// What to compute for each key. Without --column, a count is of rows
    #[arg(long, value_enum)]
    op: Option<Op>,
    #[command(flatten)]
    statistic: StatisticFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    reading: ReadFlags,
    #[command(flatten)]
    missing: MissingFlag,
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    let mut output = arguments.output.open()?;
    ensure!(output.is_text(), "only a table can hold the keys; write to .csv, .tsv or .txt");
    let values = read(&arguments)?;
    let keys = values
        .origin
        .keys
        .clone()
        .with_context(|| format!("{} is no table of text", values.name))?;

    let mut present = vec![0; keys.len()];
    for (&group, is_gap) in keys.groups.iter().zip(values.array.gaps(values.missing)) {
        present[group as usize] += usize::from(!is_gap);
    }
    let missing = keys.groups.len() - present.iter().sum::<usize>();
    if missing > 0 {
        terminal::notice(format_args!("{}: skipping missing values ({missing})", values.name));
    }

    let shape = vec![keys.len()];
    let Some(op) = arguments.op else {
        arguments.statistic.min_count.get_or_insert(1);
        arguments.statistic.clip.warn_if_any_is_too_few(present, "values for each key");
        return write_average(&*keys, &arguments.statistic, &values, false, (output, shape));
    };
    let (by, origin) =
        (By::Index { indices: &keys.groups, skip_bad: false }, values.origin.clone());
    let flags = ReductionFlags { op, skip_missing: true };
    let mut results = flags.compute(by, (values, None), (&mut output, &shape))?;
    if matches!(op, Op::Min | Op::Max) {
        let empty = (0..keys.len()).filter(|&group| present[group] == 0);
        results = restored(results, &Vec::from_iter(empty.map(|group| (group, f64::NAN))));
    }
    output.write(results, &origin)
}

fn read(Arguments { table, by, op, reading, missing, .. }: &Arguments) -> Result<Input> {
    let (choices, is_count) = (reading.choices(table)?, *op == Some(Op::Count));
    let chosen = choices.table;
    ensure!(chosen.column.is_some() || is_count, "name the column of the values with --column");
    let only_counts = is_count && missing.value.is_none();
    let column = chosen.column.or(Some(&by[0]));
    let keyed = text::Choices { column, keys: by, only_counts, ..chosen };
    let mut values = missing.read(table, Choices { table: keyed, ..choices })?;
    if chosen.column.is_none() {
        values.origin.column_names.fill("count".into());
    }
    Ok(values)
}

impl Operation for Keys {
    fn run<T: Sample, O: Rounded<T>>(&self, call: Call<T, O>) -> Result<()> {
        let Call { samples, results, counts, .. } = call;
        call.device.compute(|gpu| {
            let groups = GroupStatisticOf::new(gpu, call.statistic)
                .with_some(call.min_count, GroupStatisticOf::min_count)
                .with_some(call.missing, GroupStatisticOf::missing)
                .on_progress(terminal::show_progress);
            let (len, indices) = (self.len(), &self.groups);
            match call.mask {
                Some(mask) => {
                    groups.masked().run_into(len, indices, samples, mask, results, counts)
                }
                None => groups.run_into(len, indices, samples, results, counts),
            }
        })
    }
}
