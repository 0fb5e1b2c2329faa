//! Times a case under every variant of the knobs, in rounds that alternate with the release's.

use std::time::Instant;

use rankfold::unstable::{self, Knob};
use rankfold::{Context, wgpu};

use super::bench::{Devices, Subject};
use super::clock::Clock;
use super::heater::Heater;
use super::release::Release;
use super::row::{ReleaseTiming, Timing, is_too_slow};
use super::stopwatch::{PATIENCE, Rounds};
use super::{Case, Options, Outcome};

pub struct Contest {
    devices: Devices,
    variants: Vec<(String, Vec<(Knob, u32)>)>,
    referee: Referee,
}

/// Decides who has the card.
struct Referee {
    release: Option<Release>,
    heater: Option<Heater>,
    clock: Option<Clock>,
    profile: bool,
    one_round: bool,
}

/// The release's rounds, or why they are of no use. `None` in a run without the release.
type TheirRounds = Option<Result<Rounds, String>>;

impl Contest {
    pub fn new(options: &Options) -> Outcome<Self> {
        let mut variants = Vec::new();
        for knobs in options.variants() {
            variants.push((knobs.to_string(), knobs.resolve()?));
        }
        let release = (!options.no_peers).then(|| Release::start(options)).transpose()?;
        let devices = Devices::open()?;
        let gpu = &devices.best;
        let hardware = gpu.adapter_info().device_type != wgpu::DeviceType::Cpu;
        let referee = Referee {
            release,
            heater: hardware.then(|| Heater::start(gpu.device().clone(), gpu.queue().clone())),
            clock: Clock::watch(),
            profile: options.profile,
            one_round: options.one_round,
        };
        Ok(Self { devices, variants, referee })
    }

    pub fn adapter(&self) -> wgpu::AdapterInfo {
        self.devices.best.adapter_info()
    }

    /// A timing for each variant.
    pub fn run(&mut self, case: &Case) -> Vec<Result<Timing, String>> {
        let (resting, one_round) =
            (self.referee.release.take_if(|_| case.is_brief), self.referee.one_round);
        self.referee.one_round |= case.is_brief;
        self.referee.release.iter_mut().for_each(|release| release.begin(case));
        let timings = self.devices.run(case, |gpu, subject| {
            let time = |(knobs, settings): &(String, Vec<_>)| {
                let timing = self.referee.time(&unstable::tuned(gpu, settings), subject, knobs);
                timing.map_err(|error| format!("{error} {knobs}"))
            };
            self.variants.iter().map(time).collect()
        });
        self.referee.release.iter_mut().for_each(Release::end);
        (self.referee.release, self.referee.one_round) =
            (self.referee.release.take().or(resting), one_round);
        timings.unwrap_or_else(|error| vec![Err(error.to_string())])
    }
}

impl Referee {
    fn time(&mut self, gpu: &Context, subject: &Subject, knobs: &str) -> Outcome<Timing> {
        let first_call_ms = (subject.call)(gpu)?;
        let mut theirs = self.release.as_mut().map(|it| it.ready().map(|()| Rounds::default()));
        let paused = self.heater.as_ref().map(Heater::pause);

        let (start, mut ours) = (Instant::now(), Rounds::default());
        loop {
            // Each side goes first in every other round.
            if ours.count().is_multiple_of(2) {
                ours.add((subject.round)(gpu)?);
                add_their_round(&mut self.release, &mut theirs);
            } else {
                add_their_round(&mut self.release, &mut theirs);
                ours.add((subject.round)(gpu)?);
            }
            if self.one_round || enough(subject, start, &ours, &theirs) {
                break;
            }
        }
        let megahertz = self.clock.as_ref().and_then(Clock::megahertz);

        let kernels = if self.profile { (subject.kernels)(gpu)? } else { Vec::new() };
        let release = self.release.as_mut().zip(theirs).map(|(release, theirs)| {
            let theirs = theirs?;
            let kernels = if self.profile { release.kernels()? } else { Vec::new() };
            Ok(ReleaseTiming { ms: theirs.median(), our_speed: ours.speed_over(&theirs), kernels })
        });
        drop(paused);

        (subject.check)(gpu)?;
        let (knobs, timer, ms) = (knobs.into(), subject.timer, ours.median());
        Ok(Timing { knobs, timer, ms, first_call_ms, megahertz, kernels, release })
    }
}

fn add_their_round(release: &mut Option<Release>, theirs: &mut TheirRounds) {
    if let (Some(release), Some(Ok(rounds))) = (release, &mut *theirs) {
        match release.round() {
            Ok(round) => rounds.add(round),
            Err(why) => *theirs = Some(Err(why)),
        }
    }
}

fn enough(subject: &Subject, start: Instant, ours: &Rounds, theirs: &TheirRounds) -> bool {
    let Some(Ok(theirs)) = theirs else {
        return ours.suffice(subject.timer, start.elapsed());
    };
    let spent_by_each = start.elapsed() / 2;
    // A case is called too slow only on the evidence of more rounds.
    let in_doubt = is_too_slow(ours.speed_over(theirs)) && spent_by_each < PATIENCE * 3 / 2;
    !in_doubt && [ours, theirs].iter().all(|side| side.suffice(subject.timer, spent_by_each))
}
