//! The three ways to time a case, each under every variant of the knobs.

use std::cell::RefCell;

use rankfold::unstable::{self, Knob};
use rankfold::wgpu::{self, CommandEncoder};
use rankfold::{Context, Element, GpuArray};

use super::clock::Clock;
use super::heater::Heater;
use super::stopwatch::{self, median, settle, sustained, wall_ms};
use super::{Case, Options, Outcome};

pub struct Timing {
    pub knobs: String,
    pub timer: &'static str,
    pub ms: f64,
    /// Wall time, with whatever had to be compiled and allocated.
    pub first_call_ms: f64,
    pub megahertz: Option<u32>,
    pub kernels: Vec<(String, f64)>,
}

pub struct Bench {
    best: Context,
    portable: Option<Context>,
    current: Context,
    variants: Vec<(String, Vec<(Knob, u32)>)>,
    profile: bool,
    heater: Option<Heater>,
    clock: Option<Clock>,
    timings: Vec<Result<Timing, String>>,
}

impl Bench {
    pub(super) fn new(options: &Options) -> Outcome<Self> {
        let mut variants = Vec::new();
        for knobs in options.variants() {
            variants.push((knobs.to_string(), knobs.resolve()?));
        }
        let best = Context::new()?;
        let hardware = best.adapter_info().device_type != wgpu::DeviceType::Cpu;
        Ok(Self {
            heater: hardware.then(|| Heater::start(best.device().clone(), best.queue().clone())),
            clock: Clock::watch(),
            current: best.clone(),
            portable: None,
            best,
            variants,
            profile: options.profile,
            timings: Vec::new(),
        })
    }

    pub(super) fn adapter(&self) -> wgpu::AdapterInfo {
        self.best.adapter_info()
    }

    pub(super) fn run(&mut self, case: &Case) -> Vec<Result<Timing, String>> {
        eprintln!("{}", case.name);
        let outcome = self.select_device(case).and_then(|()| (case.body)(self));
        self.current.release_memory();
        if let Err(error) = outcome {
            self.timings.push(Err(error.to_string()));
        } else if self.timings.is_empty() {
            self.timings.push(Err("the case timed nothing".into()));
        }
        std::mem::take(&mut self.timings)
    }

    fn select_device(&mut self, case: &Case) -> Outcome {
        if case.default_limits && self.portable.is_none() {
            let limits = Some(wgpu::Limits::default());
            let options = unstable::Options { limits, portable: true, ..Default::default() };
            self.portable = Some(pollster::block_on(unstable::open(&options))?);
        }
        let portable = self.portable.as_ref().filter(|_| case.default_limits);
        self.current = portable.unwrap_or(&self.best).clone();
        Ok(())
    }

    /// For uploads. Operations must use the context that the timing methods pass, which is tuned.
    pub fn gpu(&self) -> Context {
        self.current.clone()
    }

    /// Times recorded work by the GPU's timestamps. The untimed `reset` comes before every run.
    pub fn gpu_time(
        &mut self,
        reset: impl Fn(&mut CommandEncoder),
        record: impl Fn(&Context, &mut CommandEncoder) -> rankfold::Result<()>,
        check: impl Fn(&Context) -> Outcome,
    ) -> Outcome {
        if !self
            .current
            .device()
            .features()
            .contains(wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS)
        {
            return self.wall_time(reset, record, check);
        }
        self.time_recorded("gpu", &reset, &record, check, |gpu| {
            settle(|| stopwatch::gpu_batch(gpu, &reset, |encoder| record(gpu, encoder)))
        })
    }

    /// Times recorded work by the host's clock, from making the encoder to completion.
    pub fn wall_time(
        &mut self,
        reset: impl Fn(&mut CommandEncoder),
        record: impl Fn(&Context, &mut CommandEncoder) -> rankfold::Result<()>,
        check: impl Fn(&Context) -> Outcome,
    ) -> Outcome {
        self.time_recorded("wall", &reset, &record, check, |gpu| {
            sustained(|| recorded_wall_ms(gpu, &reset, &record))
        })
    }

    /// Times a call on slices by the host's clock. `state` holds what the call writes.
    pub fn host_time<S: ?Sized>(
        &mut self,
        state: &mut S,
        reset: impl Fn(&mut S),
        run: impl Fn(&Context, &mut S) -> rankfold::Result<()>,
        check: impl Fn(&S) -> Outcome,
    ) -> Outcome {
        let state = RefCell::new(state);
        let once = |gpu: &Context| {
            let mut state = state.borrow_mut();
            reset(&mut state);
            wall_ms(|| Ok(run(gpu, &mut state)?))
        };
        self.time_variants(
            "host",
            once,
            |gpu| {
                let ms = sustained(|| once(gpu))?;
                Ok((ms, Vec::new()))
            },
            |_| check(&state.borrow()),
        )
    }

    fn time_recorded(
        &mut self,
        timer: &'static str,
        reset: &impl Fn(&mut CommandEncoder),
        record: &impl Fn(&Context, &mut CommandEncoder) -> rankfold::Result<()>,
        check: impl Fn(&Context) -> Outcome,
        time: impl Fn(&Context) -> Outcome<f64>,
    ) -> Outcome {
        let profile = self.profile;
        let measure = |gpu: &Context| {
            let ms = time(gpu)?;
            Ok((ms, if profile { kernel_times(gpu, reset, record)? } else { Vec::new() }))
        };
        self.time_variants(timer, |gpu| recorded_wall_ms(gpu, reset, record), measure, check)
    }

    fn time_variants(
        &mut self,
        timer: &'static str,
        first_call: impl Fn(&Context) -> Outcome<f64>,
        measure: impl Fn(&Context) -> Outcome<(f64, Vec<(String, f64)>)>,
        check: impl Fn(&Context) -> Outcome,
    ) -> Outcome {
        for (knobs, settings) in &self.variants {
            let gpu = unstable::tuned(&self.current, settings);
            let time = || -> Outcome<Timing> {
                let first_call_ms = first_call(&gpu)?;
                let paused = self.heater.as_ref().map(Heater::pause);
                let (ms, kernels) = measure(&gpu)?;
                let megahertz = self.clock.as_ref().and_then(Clock::megahertz);
                drop(paused);
                check(&gpu)?;
                Ok(Timing { knobs: knobs.clone(), timer, ms, first_call_ms, megahertz, kernels })
            };
            self.timings.push(time().map_err(|error| format!("{error} {knobs}")));
        }
        Ok(())
    }
}

fn complete(
    gpu: &Context,
    record: impl FnOnce(&mut CommandEncoder) -> rankfold::Result<()>,
) -> Outcome {
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    record(&mut encoder)?;
    gpu.queue().submit([encoder.finish()]);
    gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
    Ok(())
}

fn recorded_wall_ms(
    gpu: &Context,
    reset: &impl Fn(&mut CommandEncoder),
    record: &impl Fn(&Context, &mut CommandEncoder) -> rankfold::Result<()>,
) -> Outcome<f64> {
    complete(gpu, |encoder| {
        reset(encoder);
        Ok(())
    })?;
    wall_ms(|| complete(gpu, |encoder| record(gpu, encoder)))
}

/// The median time of each dispatch.
fn kernel_times(
    gpu: &Context,
    reset: &impl Fn(&mut CommandEncoder),
    record: &impl Fn(&Context, &mut CommandEncoder) -> rankfold::Result<()>,
) -> Outcome<Vec<(String, f64)>> {
    let mut runs = Vec::new();
    for _ in 0..3 {
        runs.push(pollster::block_on(unstable::time_dispatches(gpu, |encoder| {
            reset(encoder);
            record(gpu, encoder)
        }))?);
    }
    let median_of = |dispatch: usize| median(runs.iter().map(|run| run[dispatch].1).collect());
    Ok(runs[0].iter().enumerate().map(|(at, (name, _))| (name.clone(), median_of(at))).collect())
}

/// Copies one whole array over another, as a `reset` does.
pub fn copy<T: Element>(encoder: &mut CommandEncoder, from: &GpuArray<T>, to: &GpuArray<T>) {
    let bytes = (from.len() * size_of::<T>()) as u64;
    encoder.copy_buffer_to_buffer(
        from.buffer(),
        from.byte_offset(),
        to.buffer(),
        to.byte_offset(),
        bytes,
    );
}

/// Fails at the first element whose bits differ.
pub fn expect_equal<T: Element>(actual: &[T], expected: &[T]) -> Outcome {
    if bytemuck::cast_slice::<T, u8>(actual) == bytemuck::cast_slice::<T, u8>(expected) {
        return Ok(());
    }
    let differs = |(a, b): (&T, &T)| bytemuck::bytes_of(a) != bytemuck::bytes_of(b);
    Err(match actual.iter().zip(expected).position(differs) {
        Some(at) => format!("element {at} is {:?}, not {:?}", actual[at], expected[at]).into(),
        None => format!("{} elements, not {}", actual.len(), expected.len()).into(),
    })
}
