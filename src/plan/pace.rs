//! Cuts work into submissions that are short on this device, whose speed is learnt from earlier ones.
//!
//! Systems end a submission that runs too long: macOS after a few hundred milliseconds.

use std::collections::{HashMap, VecDeque};

use super::dispatch::Slice;
use crate::shader::Kernel;

/// What a workgroup is assumed to take for a unit of effort: 400 times what a fast card needs.
const CAUTIOUS_SECONDS: f64 = 1e-6;
/// A kernel takes no shortcut in so many of its first timed submissions, and in one of so many after them.
const THOROUGH_TIMINGS: u64 = 8;

/// What a submission should hold.
#[derive(Clone, Copy)]
pub(crate) struct Aim {
    pub seconds: f64,
    /// Fewer workgroups would leave a GPU idle, and take no less time.
    pub least_groups: usize,
}

#[derive(Default)]
pub(crate) struct Efforts {
    of_each: HashMap<Kernel, f64>,
    /// As much of it as was made for certain.
    certain: HashMap<Kernel, f64>,
}

impl Efforts {
    pub(crate) fn of<'a>(slices: impl IntoIterator<Item = &'a Slice<'a>>) -> Self {
        let mut efforts = Self::default();
        for Slice { dispatch, groups, thorough } in slices {
            let effort = groups.len() as f64 * dispatch.effort as f64;
            *efforts.of_each.entry(dispatch.paced_as()).or_default() += effort;
            if dispatch.pacer.is_none() && (*thorough || !dispatch.has_shortcuts) {
                *efforts.certain.entry(dispatch.kernel).or_default() += effort;
            }
        }
        efforts
    }

    pub(crate) fn total(&self) -> f64 {
        self.of_each.values().sum()
    }
}

#[derive(Default)]
pub(crate) struct Pace {
    /// For each kernel that has been timed, a bound on the seconds that a unit of effort takes.
    bounds: HashMap<Kernel, f64>,
    timings: HashMap<Kernel, u64>,
}

impl Pace {
    fn seconds_a_unit(&self, kernel: Kernel) -> f64 {
        self.bounds.get(&kernel).copied().unwrap_or(CAUTIOUS_SECONDS)
    }

    /// Takes the next submission from the front of `rest`. A dispatch is cut only if it is too long alone.
    pub(crate) fn next<'a>(&self, rest: &mut VecDeque<Slice<'a>>, aim: Aim) -> Vec<Slice<'a>> {
        let (mut taken, mut seconds_left) = (Vec::new(), aim.seconds);
        while let Some(Slice { dispatch, groups, .. }) = rest.front_mut() {
            let seconds_a_group = self.seconds_a_unit(dispatch.paced_as()) * dispatch.effort as f64;
            let affordable = (seconds_left / seconds_a_group) as usize;
            if affordable >= groups.len() {
                seconds_left -= seconds_a_group * groups.len() as f64;
                taken.extend(rest.pop_front());
            } else if taken.is_empty() {
                let end = groups.end.min(groups.start + affordable.max(aim.least_groups).max(1));
                taken.push(Slice {
                    dispatch,
                    groups: std::mem::replace(&mut groups.start, end)..end,
                    thorough: false,
                });
                rest.pop_front_if(|slice| slice.groups.is_empty());
                break;
            } else {
                break;
            }
        }
        taken
    }

    /// Readies a submission to be timed. A pace that was learnt on shortcuts would not hold for other data.
    pub(crate) fn make_telling(&self, slices: &mut [Slice<'_>]) {
        for slice in slices {
            let timings = self.timings.get(&slice.dispatch.kernel).copied().unwrap_or(0);
            slice.thorough = timings < THOROUGH_TIMINGS || timings.is_multiple_of(THOROUGH_TIMINGS);
        }
    }

    /// A submission with these efforts took at most `seconds`.
    pub(crate) fn learn(&mut self, efforts: &Efforts, seconds: f64) {
        let predicted = |(&kernel, effort)| self.seconds_a_unit(kernel) * effort;
        let slowdown = (seconds / efforts.of_each.iter().map(predicted).sum::<f64>()).max(1.0);
        for &kernel in efforts.of_each.keys() {
            // Nothing says how the time was shared, but no kernel took more than all of it.
            let most =
                efforts.certain.get(&kernel).map_or(f64::INFINITY, |effort| seconds / effort);
            self.bounds.insert(kernel, (self.seconds_a_unit(kernel) * slowdown).min(most));
            *self.timings.entry(kernel).or_default() += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::Dispatch;
    use crate::shader::{PassKernel, TrimKernel};

    const AIM: Aim = Aim { seconds: 0.06, least_groups: 16 };
    const WALK: Kernel = Kernel::Trim(TrimKernel::RankTiles);

    /// The seconds of each submission of a band that takes a fast card 0.28 s, most of it in a walk.
    fn simulate(pace: &mut Pace, slowness: f64, is_flat: bool) -> Vec<f64> {
        let fill = Dispatch::new(PassKernel::Fill.into(), 100_000);
        let mut walk = Dispatch::new(WALK, 1024);
        walk.effort(2048).with_shortcuts();
        let mut rest: VecDeque<_> =
            [fill.whole(), walk.whole()].into_iter().cycle().take(64).collect();
        let (mut times, mut groups) = (Vec::new(), 0);
        while !rest.is_empty() {
            let mut slices = pace.next(&mut rest, AIM);
            pace.make_telling(&mut slices);
            let walking = if is_flat
                && !slices.iter().any(|slice| slice.thorough && slice.dispatch.kernel == WALK)
            {
                1e-10
            } else {
                4e-9
            };
            groups += slices.iter().map(|slice| slice.groups.len()).sum::<usize>();
            let efforts = Efforts::of(&slices);
            // The estimate for a fill is 40 times too high.
            let time = |(&kernel, effort)| effort * if kernel == WALK { walking } else { 1e-10 };
            times.push(1e-4 + slowness * efforts.of_each.iter().map(time).sum::<f64>());
            pace.learn(&efforts, times[times.len() - 1]);
        }
        assert_eq!(groups, 32 * 101_024);
        times
    }

    fn longest(times: &[f64]) -> f64 {
        times.iter().copied().fold(0.0, f64::max)
    }

    #[test]
    fn every_submission_is_short_from_the_first_even_on_a_slow_card() {
        for slowness in [1.0, 20.0, 50.0, 400.0] {
            let times = simulate(&mut Pace::default(), slowness, false);
            assert!(longest(&times) < 0.1, "{} s at {slowness}", longest(&times));
        }
    }

    #[test]
    fn a_fast_card_soon_gets_few_submissions() {
        let mut pace = Pace::default();
        assert!(simulate(&mut pace, 1.0, false).len() < 16);
        assert!(simulate(&mut pace, 1.0, false).len() < 12);
    }

    #[test]
    fn flat_data_keeps_its_shortcuts_and_does_not_hasten_the_pace() {
        let mut pace = Pace::default();
        let [flat, noise] = [true, false].map(|is_flat| simulate(&mut pace, 50.0, is_flat));
        assert!(longest(&noise) < 0.1, "{noise:?}");
        assert!(flat.iter().sum::<f64>() < noise.iter().sum::<f64>() / 3.0);
    }

    #[test]
    fn a_card_that_slows_down_overruns_once() {
        let mut pace = Pace::default();
        simulate(&mut pace, 1.0, false);
        let times = simulate(&mut pace, 10.0, false);
        assert_eq!(times.iter().filter(|&&seconds| seconds > 0.1).count(), 1);
    }
}
