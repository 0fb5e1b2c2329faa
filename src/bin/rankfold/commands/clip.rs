//! The flags of sigma clipping.

use clap::ArgGroup;
use rankfold::{Center, Clip, Spread};

use super::builder::Builder;
use super::statistic::ends;
use crate::terminal;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("clipping").args(["spread", "around", "rounds", "floor"]).multiple(true)
    .requires("sigma_clip").conflicts_with_all(["trim", "drop", "median", "quantile", "mad"]))]
pub struct ClipFlags {
    /// The mean of what lies within this many spreads of the centre, or so many below and above (stack, segments and group)
    #[arg(long, value_name = "S[,S]", value_parser = ends::<f64>, allow_negative_numbers = true)]
    sigma_clip: Option<[f64; 2]>,
    /// The spread of a clip: the standard deviation, or astropy's mad_std, which suits few frames [default: std]
    #[arg(long, value_enum, value_name = "std|mad", hide_possible_values = true)]
    spread: Option<SpreadName>,
    /// The centre of a clip [default: median]
    #[arg(long, value_enum, value_name = "median|mean", hide_possible_values = true)]
    around: Option<CenterName>,
    /// The most rounds of a clip; `all` goes on until nothing changes, for up to 4,096 [default: 5]
    #[arg(long, value_name = "N|all", value_parser = rounds)]
    rounds: Option<usize>,
    /// The least spread of a clip, for quiet integer frames, whose MAD is often 0 [default: 0]
    #[arg(long, value_name = "F", allow_negative_numbers = true)]
    floor: Option<f64>,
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
        let [low, high] = self.sigma_clip?;
        let clip = Clip::sigmas(low, high)
            .with_if(self.spread == Some(SpreadName::Mad), |clip| clip.spread(Spread::Mad))
            .with_if(self.around == Some(CenterName::Mean), |clip| clip.around(Center::Mean))
            .with_some(self.rounds, Clip::rounds)
            .with_some(self.floor, Clip::floor);
        Some(clip)
    }

    /// The flags again, with their defaults.
    pub fn words(&self) -> Option<String> {
        let ([low, high], rounds, floor) =
            (self.sigma_clip?, self.rounds.unwrap_or(5), self.floor.unwrap_or(0.0));
        let spread = if self.spread == Some(SpreadName::Mad) { "mad" } else { "std" };
        let around = if self.around == Some(CenterName::Mean) { "mean" } else { "median" };
        let rounds = if rounds == usize::MAX { "all".into() } else { rounds.to_string() };
        Some(format!(
            "--sigma-clip {low:?},{high:?} --spread {spread} --around {around} --rounds {rounds} --floor {floor:?}"
        ))
    }

    /// Whether one large outlier can pull the centre away from all the other samples.
    pub fn may_keep_nothing(&self) -> bool {
        (self.spread, self.around) == (Some(SpreadName::Mad), Some(CenterName::Mean))
    }

    /// For the least of these sets but those of one or two, of which no clip can reject any.
    pub fn warn_if_any_is_too_few(&self, lens: impl IntoIterator<Item = usize>, what: &str) {
        if let Some(shortest) = lens.into_iter().filter(|&len| len > 2).min() {
            self.warn_if_too_few(shortest, what);
        }
    }

    /// Warns if an outlier among so many samples, which the user knows as `what`, would be kept.
    pub fn warn_if_too_few(&self, samples: usize, what: &str) {
        let fewest = self.clip().map_or(0, Clip::fewest_to_reject);
        if self.spread != Some(SpreadName::Mad) && samples < fewest {
            terminal::notice(format_args!(
                "this clip needs {fewest} {what} to be sure to reject an outlier, and has {samples}; --spread mad, around the median, needs 3"
            ));
        }
    }
}
