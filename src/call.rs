//! What every operation does with its plan: record it, prepare for it, or run it on slices.

use std::collections::HashSet;
use std::task::Poll;

use crate::element::Element;
use crate::error::{Error, Result};
use crate::gpu::{Arguments, Commands, Context, GpuArray};
use crate::host::{Budget, Job, Part, plan_after_trial, plan_hopefully};
use crate::passes;
use crate::plan::{Ladder, Plan, Profile, Work};

/// One call of an operation: its planner, and the GPU arrays that it has been given.
pub(crate) struct Call<'a, P> {
    gpu: &'a Context,
    plan: P,
    arguments: Arguments,
}

impl<'a, P: Plan> Call<'a, P> {
    pub(crate) fn new(gpu: &'a Context, plan: P) -> Self {
        Self::holding(gpu, Arguments::default(), plan)
    }

    /// With arrays that the operation keeps.
    pub(crate) fn holding(gpu: &'a Context, arguments: Arguments, plan: P) -> Self {
        Self { gpu, plan, arguments }
    }

    pub(crate) fn with<'array, T: Element>(
        mut self,
        name: &'static str,
        array: impl Into<Option<&'array GpuArray<T>>>,
    ) -> Self {
        array.into().inspect(|array| self.arguments.insert(name, array.raw()));
        self
    }

    /// The work, with no kernel that has yet to pass its trial.
    pub(crate) fn work(&self) -> Result<Work> {
        Work::plan(self.gpu.profile(), &self.plan)
    }

    /// What a job would hold for it: its scratch, and the arguments that it has not been given.
    pub(crate) fn job_bytes(&self) -> Result<usize> {
        let work = self.work()?;
        let leased =
            work.arguments.iter().filter(|argument| !self.arguments.contains(argument.name));
        let arrays: u64 = leased.map(|argument| argument.region.bytes() as u64).sum();
        Ok(usize::try_from(arrays + work.scratch_bytes()).unwrap_or(usize::MAX))
    }

    pub(crate) fn fits_budget(&self) -> bool {
        self.job_bytes().is_ok_and(|bytes| bytes <= Budget::of(self.gpu).bytes())
    }

    pub(crate) fn record(self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        self.commands().map(|commands| commands.encode(self.gpu, encoder))
    }

    pub(crate) fn commands(&self) -> Result<Commands> {
        let commands = || self.gpu.commands(&self.separated(self.work()?)?, &self.arguments);
        commands().or_else(|error| self.retreat_from(error).and_then(|()| commands()))
    }

    /// wgpu tracks use by whole buffers, and browsers refuse writable bindings that overlap, as aligned ones
    /// may. So where a written array meets another of its buffer, the cheaper to copy goes through scratch.
    fn separated(&self, mut work: Work) -> Result<Work> {
        let all = 0..work.arguments.len();
        for pair in all.clone().flat_map(|at| all.clone().map(move |other| [at, other])) {
            let [one, other] = pair.map(|at| &work.arguments[at]);
            if pair[0] == pair[1] || !one.written {
                continue;
            }
            let [Some(array), Some(others)] = [one, other].map(|it| self.arguments.find(it.name))
            else {
                continue;
            };
            if array.overlaps(others) {
                return Err(Error::SharedBuffer { written: one.name, other: other.name });
            }
            if array.buffer == others.buffer && work.binds_together(pair) {
                let is_other_cheaper = others.bytes << u8::from(other.written) <= 2 * array.bytes;
                passes::through_scratch(&mut work, pair[usize::from(is_other_cheaper)]);
            }
        }
        Ok(work)
    }

    pub(crate) async fn prepare(self) -> Result<()> {
        while let Err(error) =
            self.gpu.prepare(&plan_after_trial(self.gpu, &self.plan).await?).await
        {
            self.retreat_from(error)?;
        }
        Ok(())
    }

    /// Returns the error, unless memory ran out and the call may be made again with less scratch.
    pub(crate) fn retreat_from(&self, error: Error) -> Result<()> {
        let frugal = Profile { is_frugal: true, ..self.gpu.profile() };
        let can_do_with_less = matches!(error, Error::OutOfMemory)
            && Work::plan(frugal, &self.plan)?.scratch_bytes() < self.work()?.scratch_bytes();
        can_do_with_less.then(|| self.gpu.turn_frugal()).ok_or(error)
    }

    /// Runs it on the arrays that it has been given, as a call on slices runs.
    pub(crate) async fn run(self, results: usize) -> Result<()> {
        let mut job = self.start().await?;
        job.submit(Part::whole(results)).await?;
        job.finish().await
    }

    /// A job that is ready for its uploads.
    pub(crate) async fn start<'host>(self) -> Result<Job<'host>> {
        let work = self.separated(plan_after_trial(self.gpu, &self.plan).await?)?;
        let mut job = Job::new(self.gpu, self.arguments);
        job.load(work).map(|()| job)
    }
}

/// Prepares the call for `sizes`, and for each smaller size that needs another kernel.
pub(crate) async fn prepare_up_to<'a, S: Ladder + Copy, P: Plan>(
    sizes: S,
    call: impl Fn(S) -> Call<'a, P>,
) -> Result<()> {
    call(sizes).prepare().await?;
    let mut known = HashSet::new();
    for smaller in sizes.ladder() {
        let call = call(smaller);
        // Not every size suits the options.
        let kernels =
            plan_hopefully(call.gpu, &call.plan).map_or(vec![], |work| work.kernels().collect());
        if kernels.into_iter().fold(false, |any_new, kernel| known.insert(kernel) | any_new) {
            call.prepare().await?;
        }
        yield_now().await;
    }
    Ok(())
}

/// There may be thousands of sizes to plan, and an executor has other tasks.
async fn yield_now() {
    let mut polls = [Poll::Pending].into_iter();
    std::future::poll_fn(|context| {
        polls.next().inspect(|_| context.waker().wake_by_ref()).unwrap_or(Poll::Ready(()))
    })
    .await
}
