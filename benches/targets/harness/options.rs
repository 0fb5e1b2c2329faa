//! The benchmark's command line.

use std::path::PathBuf;
use std::str::FromStr;

use rankfold::unstable::{Knob, knobs};

/// Times rankfold beside its release and its peers, and checks every result.
#[derive(clap::Parser)]
pub struct Options {
    /// Run only the cases whose names contain one of these
    filters: Vec<String>,
    /// Name the cases without running them
    #[arg(long)]
    pub list: bool,
    /// Also write the results to this file
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Override tuning knobs everywhere
    #[arg(long, value_name = "KNOB=N,..")]
    set: Vec<Knobs>,
    /// Time each case once for every variant, on the same data; "" is the defaults
    #[arg(long, value_name = "KNOB=N,..")]
    variant: Vec<Knobs>,
    /// Leave out the peers and the release
    #[arg(long, conflicts_with_all = ["only_release", "release"])]
    pub no_peers: bool,
    /// Leave out every peer but the release
    #[arg(long)]
    pub only_release: bool,
    /// Time this build of the benchmark in the release's place
    #[arg(long, value_name = "FILE")]
    pub release: Option<PathBuf>,
    /// The folder of the peers' programs
    #[arg(long, value_name = "FOLDER", default_value = "benches/peers")]
    pub peers: PathBuf,
    /// Also time each kernel, and each of the release's
    #[arg(long)]
    pub profile: bool,
    /// Divide every size by this, for a slow device
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub shrink: u32,
    /// Time only one round of each case, for the sake of its check
    #[arg(long)]
    pub one_round: bool,
    /// Run cases as the benchmark that started this one asks
    #[arg(long, hide = true)]
    pub serve: bool,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

impl Options {
    pub fn selects(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }

    /// Every setting of the knobs to time a case with; never empty.
    pub fn variants(&self) -> Vec<Knobs> {
        let with_common = |own: &Knobs| {
            let all = self.set.iter().chain([own]);
            Knobs(all.flat_map(|knobs| knobs.0.clone()).collect())
        };
        if self.variant.is_empty() {
            vec![with_common(&Knobs::default())]
        } else {
            self.variant.iter().map(with_common).collect()
        }
    }
}

/// Values for tuning knobs, by name. A later value wins.
#[derive(Clone, Default)]
pub struct Knobs(Vec<(String, u32)>);

impl Knobs {
    pub fn resolve(&self) -> Result<Vec<(Knob, u32)>, String> {
        let known = |name| knobs::named(name).ok_or(format!("there is no knob `{name}`"));
        self.0.iter().map(|(name, value)| Ok((known(name)?, *value))).collect()
    }
}

impl FromStr for Knobs {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = |setting: &str| {
            let (name, value) = setting.split_once('=')?;
            Some((name.to_owned(), value.parse().ok()?))
        };
        text.split_terminator(',')
            .map(|setting| parse(setting).ok_or(format!("`{setting}` is not KNOB=N")))
            .collect::<Result<_, _>>()
            .map(Knobs)
    }
}

impl std::fmt::Display for Knobs {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let settings: Vec<_> = self.0.iter().map(|(k, v)| format!("{k}={v}")).collect();
        out.write_str(&settings.join(","))
    }
}
