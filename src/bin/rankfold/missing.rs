//! The value that stands for a missing sample.

use std::path::Path;
use std::sync::Once;

use anyhow::Result;

use crate::array::{Array, Dtype, Exact, Scalar, with_values};
use crate::formats::{Choices, Contents};
use crate::input::{Input, Opened};
use crate::terminal;

#[derive(clap::Args)]
#[command(next_help_heading = "Files")]
pub struct MissingFlag {
    /// Take each sample with this value for missing, as NaN is
    #[arg(long = "missing", value_name = "V", allow_hyphen_values = true)]
    pub value: Option<Exact>,
}

impl MissingFlag {
    /// The samples of a file, among which its own mark of no data is missing too.
    pub fn open(&self, path: &Path, choices: Choices) -> Result<Opened> {
        let mut opened = Opened::new(path, choices)?;
        let own = opened.contents.origin.no_data.filter(|own| !own.is_nan());
        opened.missing = self.sample_in(&opened).or(own);
        if own.is_some() && opened.missing != own {
            opened.contents = opened.contents.map(|array| {
                let gaps = array.gaps(own);
                array.without(&gaps)
            })?;
        }
        Ok(opened)
    }

    pub fn read(&self, path: &Path, choices: Choices) -> Result<Input> {
        Input::opened_by(|| self.open(path, choices))
    }

    /// The value as a file has it.
    fn sample_in(&self, Opened { name, contents, .. }: &Opened) -> Option<Exact> {
        let (Contents { integers, origin, .. }, dtype) = (contents, contents.body.dtype());
        static SAID: Once = Once::new();
        let value = self.value.filter(|value| !value.is_nan())?;
        let (sample, samples) = match origin.scaled {
            Some(coding) => (coding.scaled_sample(value), "scaled"),
            None if integers.is_empty() => (held_as(dtype, value), dtype.name()),
            None => return Some(value),
        };
        // Once, since there may be thousands of frames. A table has no type to blame.
        if sample.is_none() && !origin.is_text() {
            SAID.call_once(|| {
                terminal::notice(format_args!(
                    "{name}: its {samples} samples cannot be {value}, so --missing matches none"
                ));
            });
        }
        sample
    }
}

/// A fraction is rounded as the samples were. An integer is not, or it would match its neighbours.
fn held_as(dtype: Dtype, value: Exact) -> Option<Exact> {
    let held = dtype.nearest(value);
    let is_near = match (value, held) {
        (Exact::Float(_), Exact::Float(rounded)) => rounded.is_finite() && rounded != 0.0,
        _ => false,
    };
    (is_near || held == value).then_some(held)
}

impl Array {
    /// Puts NaN in place of `sample`. The data must be floats.
    pub fn mark_missing(&mut self, sample: Exact) {
        self.mark(&self.gaps(Some(sample)));
    }

    /// As floats that hold the same numbers, but NaN at each gap.
    pub fn without(mut self, gaps: &[bool]) -> Self {
        match self.data.dtype().mean() {
            Dtype::F64 => self = self.into_f64(),
            float => self.data = self.data.cast_to(float),
        }
        self.mark(gaps);
        self
    }

    fn mark(&mut self, gaps: &[bool]) {
        self.integers.retain(|&(at, _)| !gaps[at]);
        with_values!(&mut self.data, |values| {
            let marked = values.iter_mut().zip(gaps).filter(|&(_, &is_gap)| is_gap);
            marked.for_each(|(value, _)| *value = Scalar::nearest(Exact::Float(f64::NAN)));
        });
    }

    /// Which samples are NaN or `missing`.
    pub fn gaps(&self, missing: Option<Exact>) -> Vec<bool> {
        let is_gap = |sample: Exact| sample.is_nan() || Some(sample) == missing;
        let mut gaps = with_values!(&self.data, |values| {
            Vec::from_iter(values.iter().map(|value| is_gap(value.exact())))
        });
        self.integers.iter().for_each(|&(at, integer)| gaps[at] = is_gap(Exact::Integer(integer)));
        gaps
    }

    pub fn has_gaps(&self, missing: Option<Exact>) -> bool {
        self.data.has_nan() || missing.is_some_and(|missing| self.exact().any(|x| x == missing))
    }
}
