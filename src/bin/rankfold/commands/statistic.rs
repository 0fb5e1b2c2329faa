//! The flags that choose a statistic.

use std::str::FromStr;

use clap::ArgGroup;
use clap::builder::ArgPredicate::IsPresent;
use rankfold::{QuantileMethod, Statistic, Trim};

use super::clip::ClipFlags;
use crate::array::{Data, Exact};
use crate::terminal;

/// The group of flags of which one names the statistic.
pub const STATISTIC: &str = "statistic";

#[derive(clap::Args)]
#[command(
    next_help_heading = "Statistic",
    group = ArgGroup::new(STATISTIC).args(["trim", "drop", "median", "quantile", "mad", "sigma_clip"]),
    group = ArgGroup::new("cut").args(["trim", "drop"])
)]
pub struct StatisticFlags {
    /// The mean without this fraction of each end, or of the low and the high end
    #[arg(long, value_name = "P[,P]", value_parser = ends::<f64>, allow_negative_numbers = true)]
    trim: Option<[f64; 2]>,
    /// The mean without this many samples of each end, or of the low and the high end
    #[arg(long, value_name = "N[,N]", value_parser = ends::<usize>)]
    drop: Option<[usize; 2]>,
    /// Count each cut sample as the nearest kept one
    #[arg(long, requires = "cut", conflicts_with_all = ["median", "quantile", "mad", "sigma_clip"])]
    winsorize: bool,
    /// The median
    #[arg(long)]
    median: bool,
    /// The quantile at this fraction, from 0 to 1
    #[arg(long, value_name = "Q", allow_negative_numbers = true)]
    quantile: Option<f64>,
    /// What a quantile takes between two samples, as in numpy [default: linear]
    #[arg(long, value_enum, value_name = "M", requires = "quantile", conflicts_with_all = ["cut", "median", "mad", "sigma_clip"])]
    method: Option<Method>,
    /// The median of the distances from the median, unscaled
    #[arg(long)]
    mad: bool,
    #[command(flatten)]
    pub clip: ClipFlags,
    /// Give NaN where fewer samples are present; 1 leaves missing ones out [default: all of them, or 1 with --mask]
    #[arg(long, value_name = "N", requires = STATISTIC, default_value_if("mask", IsPresent, "1"))]
    pub min_count: Option<usize>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Method {
    Linear,
    Lower,
    Higher,
    Nearest,
    Midpoint,
}

impl StatisticFlags {
    pub fn is_given(&self) -> bool {
        self.median || self.other_than_median().is_some()
    }

    pub fn statistic(&self) -> Statistic {
        self.other_than_median().unwrap_or(Statistic::Median)
    }

    /// The flags again, for a record.
    pub fn words(&self) -> String {
        let flags = [
            self.median.then(|| "--median".into()),
            self.mad.then(|| "--mad".into()),
            self.trim.map(|[low, high]| format!("--trim {low:?},{high:?}")),
            self.drop.map(|[low, high]| format!("--drop {low},{high}")),
            self.winsorize.then(|| "--winsorize".into()),
            self.quantile.map(|q| format!("--quantile {q:?}")),
            self.method.map(|method| format!("--method {method:?}").to_lowercase()),
            self.clip.words(),
            self.min_count.map(|least| format!("--min-count {least}")),
        ];
        Vec::from_iter(flags.into_iter().flatten()).join(" ")
    }

    fn other_than_median(&self) -> Option<Statistic> {
        let method = match self.method {
            None | Some(Method::Linear) => QuantileMethod::Linear,
            Some(Method::Lower) => QuantileMethod::Lower,
            Some(Method::Higher) => QuantileMethod::Higher,
            Some(Method::Nearest) => QuantileMethod::Nearest,
            Some(Method::Midpoint) => QuantileMethod::Midpoint,
        };
        let trim = (self.trim.map(|[low, high]| Trim::fractions(low, high)))
            .or(self.drop.map(|[low, high]| Trim::counts(low, high)));
        trim.map(if self.winsorize { Statistic::WinsorizedMean } else { Statistic::TrimmedMean })
            .or(self.quantile.map(|q| Statistic::Quantile(q, method)))
            .or(self.mad.then_some(Statistic::Mad))
            .or(self.clip.clip().map(Statistic::from))
    }

    /// Gives a hint if results are NaN for want of samples, unless the user has asked for just that.
    pub fn explain_nan(&self, results: &Data, lacks_samples: impl FnOnce() -> bool) {
        match self.min_count {
            _ if !results.has_nan() => {}
            None if lacks_samples() => terminal::notice(format_args!(
                "results are NaN where a sample is missing or past an edge; --min-count 1 uses the samples that are present"
            )),
            Some(least @ 2..) if results.exact().all(Exact::is_nan) => {
                terminal::notice(format_args!(
                    "every result is NaN; --min-count {least} may be more samples than there are"
                ))
            }
            _ if self.clip.may_keep_nothing() => terminal::notice(format_args!(
                "results are NaN where an outlier pulls the mean so far that the clip keeps nothing; use --around median"
            )),
            _ => {}
        }
    }
}

/// One number for both ends, or one for each.
pub fn ends<T: FromStr<Err: ToString>>(text: &str) -> Result<[T; 2], String> {
    let parse = |part: &str| part.trim().parse().map_err(|error: T::Err| error.to_string());
    let (low, high) = text.split_once(',').unwrap_or((text, text));
    Ok([parse(low)?, parse(high)?])
}
