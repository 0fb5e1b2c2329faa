//! Robust statistics of values by their keys, which may come in any order.
//!
//! Reads lines of `key value` from the file given as the argument, or else takes a small table of its
//! own. Prints a line for each key from 0 up, with a column for each of [`STATISTICS`].

use std::error::Error;

use rankfold::{Clip, Context, GroupStatisticOf, Spread, Statistic};

const STATISTICS: [(&str, Statistic); 5] = [
    ("median", Statistic::Median),
    ("upper_quartile", Statistic::quantile(0.75)),
    ("second_smallest", Statistic::Rank(1)),
    ("mad", Statistic::Mad),
    ("clipped_mean", Statistic::ClippedMean(Clip::sigma(3.0).spread(Spread::Mad))),
];

/// A column for each statistic. NaN values are left out.
fn summarize(gpu: &Context, table: &str) -> Result<Vec<Vec<f64>>, Box<dyn Error>> {
    let (mut keys, mut values) = (Vec::<u32>::new(), Vec::<f64>::new());
    for line in table.lines() {
        let (key, value) = line.split_once(' ').ok_or("a line must hold a key and a value")?;
        keys.push(key.parse()?);
        values.push(value.parse()?);
    }
    let groups = keys.iter().max().map_or(0, |&last| last as usize + 1);
    let column = |&(_, statistic): &(&str, Statistic)| {
        GroupStatisticOf::new(gpu, statistic).min_count(1).run(groups, &keys, &values)
    };
    Ok(STATISTICS.iter().map(column).collect::<Result<_, _>>()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let gpu = Context::new()?;
    let columns = if let Some(path) = std::env::args_os().nth(1) {
        summarize(&gpu, &std::fs::read_to_string(path)?)?
    } else {
        let columns = summarize(&gpu, "0 1\n1 10\n0 2\n1 30\n0 90")?;
        assert_eq!(columns, [[2.0, 20.0], [46.0, 25.0], [2.0, 30.0], [1.0, 10.0], [1.5, 20.0]]);
        columns
    };
    println!("{}", STATISTICS.map(|(name, _)| name).join(" "));
    for key in 0..columns[0].len() {
        println!("{}", Vec::from_iter(columns.iter().map(|it| format!("{:?}", it[key]))).join(" "));
    }
    Ok(())
}
