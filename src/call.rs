//! What every operation does with its plan: record it, prepare for it, or run it on slices.

use crate::element::Element;
use crate::error::Result;
use crate::gpu::{Arguments, Context, GpuArray};
use crate::host::{Job, plan_after_trial};
use crate::plan::{Plan, Work};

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

    pub(crate) fn record(self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        self.gpu.record(encoder, &self.work()?, &self.arguments)
    }

    pub(crate) async fn prepare(self) -> Result<()> {
        self.gpu.prepare(&plan_after_trial(self.gpu, self.plan).await?)
    }

    /// A job that is ready for its uploads.
    pub(crate) async fn start<'host>(self) -> Result<Job<'host>> {
        let work = plan_after_trial(self.gpu, self.plan).await?;
        let mut job = Job::new(self.gpu, self.arguments);
        job.load(work).map(|()| job)
    }
}
