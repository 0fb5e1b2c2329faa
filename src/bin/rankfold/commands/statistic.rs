//! The flags that choose a trimmed statistic and an edge.

use std::str::FromStr;

use clap::ArgGroup;
use rankfold::{Edge, Statistic, Trim};

use crate::array::{Data, Exact};
use crate::terminal;

/// The group of flags of which one names the statistic.
pub const STATISTIC: &str = "statistic";

#[derive(clap::Args)]
#[command(
    next_help_heading = "Statistic",
    group = ArgGroup::new(STATISTIC).args(["trim", "drop", "median", "sigma_clip"]),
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
    #[arg(long, requires = "cut", conflicts_with_all = ["median", "sigma_clip"])]
    winsorize: bool,
    /// The median
    #[arg(long)]
    median: bool,
    /// The mean after clipping at this many standard deviations from the median (stack only)
    #[arg(long, value_name = "S[,S]", value_parser = ends::<f64>, allow_negative_numbers = true)]
    sigma_clip: Option<[f64; 2]>,
    /// Give NaN where fewer samples are present; 1 leaves NaN out [default: all of them]
    #[arg(long, value_name = "N", requires = STATISTIC)]
    pub min_count: Option<usize>,
}

impl StatisticFlags {
    pub fn is_given(&self) -> bool {
        self.median || self.trim.is_some() || self.drop.is_some() || self.sigma_clip.is_some()
    }

    pub fn statistic(&self) -> Statistic {
        let trim = match (self.trim, self.drop, self.sigma_clip) {
            (Some([low, high]), ..) => Trim::fractions(low, high),
            (_, Some([low, high]), _) => Trim::counts(low, high),
            (.., Some([low, high])) => return Statistic::sigma_clip(low, high),
            (None, None, None) => return Statistic::Median,
        };
        if self.winsorize { Statistic::WinsorizedMean(trim) } else { Statistic::TrimmedMean(trim) }
    }

    /// Gives a hint if results are NaN for want of samples, unless the user has asked for just that.
    pub fn explain_nan(&self, results: &Data, lacks_samples: impl FnOnce() -> bool) {
        match self.min_count {
            _ if !results.has_nan() => {}
            None if lacks_samples() => terminal::notice(format_args!(
                "results are NaN where a sample is missing; --min-count 1 uses the samples that are present"
            )),
            Some(least @ 2..) if results.exact().all(Exact::is_nan) => {
                terminal::notice(format_args!(
                    "every result is NaN; --min-count {least} may be more samples than there are"
                ))
            }
            _ => {}
        }
    }
}

#[derive(Clone, Copy)]
pub struct EdgeFlag {
    pub edge: Edge,
    /// That of [`Edge::Constant`], with all its digits.
    pub constant: Option<Exact>,
}

impl EdgeFlag {
    /// Whether windows of this many samples lack some at the edges.
    pub fn reaches_past(self, window: usize) -> bool {
        matches!(self.edge, Edge::Missing) && window > 1
    }
}

/// One number for both, or two with `separator` between them.
pub fn pair<T: FromStr<Err: ToString>>(text: &str, separator: &[char]) -> Result<[T; 2], String> {
    let parse = |part: &str| part.trim().parse().map_err(|error: T::Err| error.to_string());
    let (first, second) = text.split_once(separator).unwrap_or((text, text));
    Ok([parse(first)?, parse(second)?])
}

fn ends<T: FromStr<Err: ToString>>(text: &str) -> Result<[T; 2], String> {
    pair(text, &[','])
}

pub const EDGE_HELP: &str =
    "What lies past the edges: missing, symmetric, mirror, nearest, wrap or constant=V";

pub fn edge(text: &str) -> Result<EdgeFlag, String> {
    let mut constant = None;
    let edge = match text {
        "missing" => Edge::Missing,
        "symmetric" => Edge::Symmetric,
        "mirror" => Edge::Mirror,
        "nearest" => Edge::Nearest,
        "wrap" => Edge::Wrap,
        "reflect" => {
            return Err("it means `symmetric` in scipy.ndimage but `mirror` in numpy.pad; name one of those".into());
        }
        _ => {
            let choices = "expected missing, symmetric, mirror, nearest, wrap or constant=V";
            let number = text.strip_prefix("constant=").ok_or(choices)?;
            let value: f64 = number.parse().map_err(|_| format!("`{number}` is not a number"))?;
            let long = number.parse().ok().map(Exact::Integer).filter(|whole| whole.is_long());
            constant = long.or(Some(Exact::Float(value)));
            Edge::Constant(value as f32)
        }
    };
    Ok(EdgeFlag { edge, constant })
}
