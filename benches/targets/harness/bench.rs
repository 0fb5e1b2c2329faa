//! The three ways to time a case, and the devices that it runs on.

use std::cell::RefCell;

use rankfold::unstable;
use rankfold::wgpu::{self, CommandEncoder};
use rankfold::{Context, Element, GpuArray};

use super::stopwatch::{self, Timer, median, wall_ms};
use super::{Case, Outcome};

/// Each dispatch's kernel and milliseconds.
pub type Kernels = Vec<(String, f64)>;

type Step<'a, T> = &'a dyn Fn(&Context) -> Outcome<T>;

/// A case whose data is ready.
pub struct Subject<'a> {
    pub timer: Timer,
    /// Makes one call, and gives its wall time.
    pub call: Step<'a, f64>,
    /// Makes a few calls, and gives their times by `timer`.
    pub round: Step<'a, Vec<f64>>,
    pub kernels: Step<'a, Kernels>,
    /// Checks the last call's result.
    pub check: Step<'a, ()>,
}

pub struct Devices {
    pub best: Context,
    portable: Option<Context>,
}

impl Devices {
    pub fn open() -> Outcome<Self> {
        Ok(Self { best: Context::new()?, portable: None })
    }

    /// Prepares `case` on its device, and hands it to `time`.
    pub fn run<T>(
        &mut self,
        case: &Case,
        time: impl FnOnce(&Context, &Subject) -> T,
    ) -> Outcome<T> {
        let gpu = self.device_for(case)?;
        let mut result = None;
        let time = Box::new(|gpu: &Context, subject: &Subject| result = Some(time(gpu, subject)));
        let outcome = (case.body)(&mut Bench { gpu: gpu.clone(), time: Some(time) });
        gpu.release_memory();
        outcome?;
        Ok(result.ok_or("the case timed nothing")?)
    }

    fn device_for(&mut self, case: &Case) -> Outcome<Context> {
        if case.default_limits && self.portable.is_none() {
            let limits = Some(wgpu::Limits::default());
            let options = unstable::Options { limits, portable: true, ..Default::default() };
            self.portable = Some(pollster::block_on(unstable::open(&options))?);
        }
        Ok(self.portable.as_ref().filter(|_| case.default_limits).unwrap_or(&self.best).clone())
    }
}

type Time<'a> = Box<dyn FnOnce(&Context, &Subject) + 'a>;

/// What a case sees of the harness.
pub struct Bench<'a> {
    gpu: Context,
    time: Option<Time<'a>>,
}

impl Bench<'_> {
    /// For uploads. Operations must use the context that the timing methods pass, which is tuned.
    pub fn gpu(&self) -> Context {
        self.gpu.clone()
    }

    /// Times recorded work by the GPU's timestamps. The untimed `reset` comes before every run.
    pub fn gpu_time(
        &mut self,
        reset: impl Fn(&mut CommandEncoder),
        record: impl Fn(&Context, &mut CommandEncoder) -> rankfold::Result<()>,
        check: impl Fn(&Context) -> Outcome,
    ) -> Outcome {
        if !self.gpu.device().features().contains(wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS) {
            return self.wall_time(reset, record, check);
        }
        self.time(&Subject {
            timer: Timer::Gpu,
            call: &|gpu| recorded_wall_ms(gpu, &reset, &record),
            round: &|gpu| stopwatch::gpu_round(gpu, &reset, |encoder| record(gpu, encoder)),
            kernels: &|gpu| kernel_times(gpu, &reset, &record),
            check: &check,
        })
    }

    /// Times recorded work by the host's clock, from making the encoder to completion.
    pub fn wall_time(
        &mut self,
        reset: impl Fn(&mut CommandEncoder),
        record: impl Fn(&Context, &mut CommandEncoder) -> rankfold::Result<()>,
        check: impl Fn(&Context) -> Outcome,
    ) -> Outcome {
        let call = |gpu: &Context| recorded_wall_ms(gpu, &reset, &record);
        self.time(&Subject {
            timer: Timer::Wall,
            call: &call,
            round: &|gpu| stopwatch::wall_round(|| call(gpu)),
            kernels: &|gpu| kernel_times(gpu, &reset, &record),
            check: &check,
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
        let call = |gpu: &Context| {
            let mut state = state.borrow_mut();
            reset(&mut state);
            wall_ms(|| Ok(run(gpu, &mut state)?))
        };
        self.time(&Subject {
            timer: Timer::Host,
            call: &call,
            round: &|gpu| stopwatch::wall_round(|| call(gpu)),
            kernels: &|_| Ok(Vec::new()),
            check: &|_| check(&state.borrow()),
        })
    }

    /// [`host_time`](Self::host_time) for a call that returns new memory. Freeing it is not timed.
    pub fn host_time_of_new<T>(
        &mut self,
        run: impl Fn(&Context) -> rankfold::Result<Vec<T>>,
        check: impl Fn(&[T]) -> Outcome,
    ) -> Outcome {
        self.host_time(
            &mut Vec::new(),
            |result| *result = Vec::new(),
            |gpu, result| run(gpu).map(|new| *result = new),
            |result| check(result),
        )
    }

    fn time(&mut self, subject: &Subject) -> Outcome {
        self.time.take().ok_or("a case may time only one thing")?(&self.gpu, subject);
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
) -> Outcome<Kernels> {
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
