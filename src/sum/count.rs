//! Counts by index and by segment, whose methods take no values.

use super::rule::Rule;
use super::work::{Task, by_segment, grouping};
use super::{IndexCount, IndexPlan, SegmentCount, Skipped, host};
use crate::error::{Result, check_len};
use crate::gpu::{GpuArray, Work};
use crate::shape::{check_offsets, segment_count};

impl IndexCount {
    /// Adds to each of `counts` the number of indices that name it.
    ///
    /// ```
    /// let mut counts = [0, 0, 10];
    /// rankfold::IndexCount::new(&rankfold::Context::new()?).run(&mut counts, &[2, 0, 2])?;
    /// assert_eq!(counts, [1, 0, 12]);
    /// # Ok::<(), rankfold::Error>(())
    /// ```
    #[cfg(not(target_family = "wasm"))]
    pub fn run(&self, counts: &mut [u32], indices: &[u32]) -> Result<Skipped> {
        pollster::block_on(self.run_async(counts, indices))
    }

    /// `run`, without blocking.
    pub async fn run_async(&self, counts: &mut [u32], indices: &[u32]) -> Result<Skipped> {
        let task = self.task(Rule::COUNT, counts.len(), indices.len(), None)?;
        host::by_index::reduce(&self.gpu, task, counts, self.host_indices(indices), &[]).await
    }

    /// Records the count into `encoder`. Bad indices are skipped; see [`report_into`](Self::report_into).
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        counts: &GpuArray<u32>,
        indices: &GpuArray<u32>,
    ) -> Result<()> {
        let task = self.task(Rule::COUNT, counts.len(), indices.len(), None)?;
        self.record_task(encoder, task, &[counts.raw(), indices.raw()])
    }

    /// Compiles and allocates what `record` needs for these sizes.
    #[cfg(not(target_family = "wasm"))]
    pub fn prepare(&self, updates: usize, targets: usize) -> Result<()> {
        pollster::block_on(self.prepare_async(updates, targets))
    }

    /// `prepare`, without blocking.
    pub async fn prepare_async(&self, updates: usize, targets: usize) -> Result<()> {
        self.prepare_rule(Rule::COUNT, updates, targets).await
    }

    /// The scratch memory that `record` needs for these sizes.
    pub fn scratch_bytes(&self, updates: usize, targets: usize) -> Result<u64> {
        self.scratch_for(Rule::COUNT, updates, targets)
    }

    /// `run`, with a plan in place of the indices.
    #[cfg(not(target_family = "wasm"))]
    pub fn run_planned(&self, counts: &mut [u32], plan: &IndexPlan) -> Result<()> {
        pollster::block_on(self.run_planned_async(counts, plan))
    }

    /// `run_planned`, without blocking.
    pub async fn run_planned_async(&self, counts: &mut [u32], plan: &IndexPlan) -> Result<()> {
        let task = self.planned_task(Rule::COUNT, counts.len(), plan, None)?;
        host::planned::reduce(&self.gpu, task, counts, plan, &[]).await
    }

    /// `record`, with a plan in place of the indices.
    pub fn record_planned(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        counts: &GpuArray<u32>,
        plan: &IndexPlan,
    ) -> Result<()> {
        let task = self.planned_task(Rule::COUNT, counts.len(), plan, None)?;
        let work = grouping::plan_reducing(&self.gpu.profile(), task)?;
        self.gpu.record(encoder, &work, &plan.arguments([counts.raw()]))
    }

    /// Compiles what `record_planned` needs.
    #[cfg(not(target_family = "wasm"))]
    pub fn prepare_planned(&self, plan: &IndexPlan) -> Result<()> {
        pollster::block_on(self.prepare_planned_async(plan))
    }

    /// `prepare_planned`, without blocking.
    pub async fn prepare_planned_async(&self, plan: &IndexPlan) -> Result<()> {
        let task = self.planned_task(Rule::COUNT, plan.targets(), plan, None)?;
        self.gpu.prepare(&grouping::plan_reducing(&self.gpu.profile(), task)?)
    }
}

impl SegmentCount {
    /// The length of each segment. Offsets must not fall.
    #[cfg(not(target_family = "wasm"))]
    pub fn run(&self, offsets: &[u32]) -> Result<Vec<u32>> {
        pollster::block_on(self.run_async(offsets))
    }

    /// `run`, without blocking.
    pub async fn run_async(&self, offsets: &[u32]) -> Result<Vec<u32>> {
        let mut counts = vec![0; segment_count(offsets.len())?];
        self.run_into_async(offsets, &mut counts).await?;
        Ok(counts)
    }

    /// `run`, into your slice.
    #[cfg(not(target_family = "wasm"))]
    pub fn run_into(&self, offsets: &[u32], counts: &mut [u32]) -> Result<()> {
        pollster::block_on(self.run_into_async(offsets, counts))
    }

    /// `run_into`, without blocking.
    pub async fn run_into_async(&self, offsets: &[u32], counts: &mut [u32]) -> Result<()> {
        let task = lengths(segment_count(offsets.len())?);
        check_offsets(offsets, task.updates)?;
        check_len("counts", counts.len(), task.targets)?;
        host::by_segment::reduce(&self.gpu, task, offsets, &[], counts).await
    }

    /// Records the count into `encoder`. A segment whose offsets fall counts as empty.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        offsets: &GpuArray<u32>,
        counts: &GpuArray<u32>,
    ) -> Result<()> {
        let work = self.lengths_work(segment_count(offsets.len())?)?;
        self.gpu.record(encoder, &work, &[offsets.raw(), counts.raw()])
    }

    /// Compiles what `record` needs.
    #[cfg(not(target_family = "wasm"))]
    pub fn prepare(&self, segments: usize) -> Result<()> {
        pollster::block_on(self.prepare_async(segments))
    }

    /// `prepare`, without blocking.
    pub async fn prepare_async(&self, segments: usize) -> Result<()> {
        self.gpu.prepare(&self.lengths_work(segments)?)
    }

    /// The scratch memory that `record` needs.
    pub fn scratch_bytes(&self, segments: usize) -> Result<u64> {
        Ok(self.lengths_work(segments)?.scratch_bytes())
    }

    fn lengths_work(&self, segments: usize) -> Result<Work> {
        by_segment::plan(&self.gpu.profile(), lengths(segments), 0)
    }
}

/// With no values, no offset is past their end.
fn lengths(segments: usize) -> Task {
    Task {
        rule: Rule::COUNT.with(Rule::FRESH),
        updates: u32::MAX as usize,
        targets: segments,
        width: 1,
    }
}
