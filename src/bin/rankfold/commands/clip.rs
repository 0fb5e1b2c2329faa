//! The flags of sigma clipping.

use clap::ArgGroup;
use rankfold::{Center, Clip, Spread};

use super::builder::Builder;
use super::statistic::ends;
use crate::terminal;

/// A limit of so many sigmas, beside a smaller one, is meant to leave its side alone.
const UNCLIPPED: f64 = 100.0;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("clipping").args(["spread", "around", "rounds"]).multiple(true)
    .requires("sigma_clip").conflicts_with_all(["trim", "drop", "median", "quantile", "mad"]))]
pub struct ClipFlags {
    /// The mean of what lies within this many spreads of the centre, or so many below and above (stack and segments)
    #[arg(long, value_name = "S[,S]", value_parser = ends::<f64>, allow_negative_numbers = true)]
    sigma_clip: Option<[f64; 2]>,
    /// The spread of a clip: the standard deviation, or astropy's mad_std, which suits few frames [default: std]
    #[arg(long, value_enum, value_name = "std|mad", hide_possible_values = true)]
    spread: Option<SpreadName>,
    /// The centre of a clip [default: median]
    #[arg(long, value_enum, value_name = "median|mean", hide_possible_values = true)]
    around: Option<CenterName>,
    /// The most rounds of a clip; `all` goes on until nothing changes [default: 5]
    #[arg(long, value_name = "N|all", value_parser = rounds)]
    rounds: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum SpreadName {
    Std,
    Mad,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum CenterName {
    Median,
    Mean,
}

fn rounds(text: &str) -> Result<usize, &'static str> {
    if text == "all" { Ok(usize::MAX) } else { text.parse().or(Err("expected a count, or all")) }
}

impl ClipFlags {
    pub fn clip(&self) -> Option<Clip> {
        self.sigma_clip.map(|[low, high]| self.at(low, high))
    }

    fn at(&self, low: f64, high: f64) -> Clip {
        Clip::sigmas(low, high)
            .with_if(self.spread == Some(SpreadName::Mad), |clip| clip.spread(Spread::Mad))
            .with_if(self.around == Some(CenterName::Mean), |clip| clip.around(Center::Mean))
            .with_some(self.rounds, Clip::rounds)
    }

    /// Warns if an outlier among so many samples, which the user knows as `what`, would be kept.
    pub fn warn_if_too_few(&self, samples: usize, what: &str) {
        let Some([low, high]) = self.sigma_clip else { return };
        let sigma = if low.max(high) < UNCLIPPED { low.max(high) } else { low.min(high) };
        let fewest = self.at(sigma, sigma).fewest_to_reject();
        if self.spread != Some(SpreadName::Mad) && sigma.is_finite() && samples < fewest {
            terminal::notice(format_args!(
                "a clip at {sigma:?} standard deviations needs {fewest} {what} to reject an outlier, and has {samples}; --spread mad needs 3"
            ));
        }
    }
}
