//! Counts by index and by segment, whose methods take no values.

use bytemuck::cast_slice_mut;

use super::by_index::ByIndex;
use super::plan::Task;
use super::{IndexCount, IndexPlan, SegmentCount, Skipped, host, segment};
use crate::call::Call;
use crate::element::Format;
use crate::error::{Result, check_len};
use crate::gpu::GpuArray;
use crate::host::{IndexType, zeroed};
use crate::plan::Plan;
use crate::shader::codes::Op;
use crate::shape::{check_offsets, segment_count};

/// With no values, no offset is past their end.
const ANY_LENGTH: usize = u32::MAX as usize;

impl IndexCount {
    /// Overwrites the counts rather than adding to them.
    #[must_use]
    pub fn overwrite(mut self) -> Self {
        self.options.empty = Some(0);
        self
    }

    preparation!("these sizes", updates: usize, targets: usize);

    with_blocking!(
        /// Adds to each of `counts` the number of indices that name it.
        ///
        /// ```
        /// let mut counts = [0, 0, 10];
        /// rankfold::IndexCount::new(&rankfold::Context::new()?).run(&mut counts, &[2, 0, 2])?;
        /// assert_eq!(counts, [1, 0, 12]);
        /// # Ok::<(), rankfold::Error>(())
        /// ```
        #[blocking(run)]
        pub async fn run_async(&self, counts: &mut [u32], indices: &[u32]) -> Result<Skipped> {
            self.by_index().run(cast_slice_mut(counts), indices, &[]).await
        }

        /// `run`, with indices of any integer type. A negative one is bad.
        #[blocking(run_by)]
        pub async fn run_by_async<I: IndexType>(
            &self,
            counts: &mut [u32],
            indices: &[I],
        ) -> Result<Skipped> {
            self.by_index().run(cast_slice_mut(counts), indices, &[]).await
        }

        /// `run`, with a plan in place of the indices.
        #[blocking(run_planned)]
        pub async fn run_planned_async(&self, counts: &mut [u32], plan: &IndexPlan) -> Result<()> {
            self.by_index().run_planned(cast_slice_mut(counts), plan, &[]).await
        }

        /// Compiles what `record_planned` needs.
        #[blocking(prepare_planned)]
        pub async fn prepare_planned_async(&self, plan: &IndexPlan) -> Result<()> {
            self.by_index().planned_call(plan).prepare().await
        }
    );

    /// Records the count into `encoder`. Bad indices are skipped; see [`report_into`](Self::report_into).
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        counts: &GpuArray<u32>,
        indices: &GpuArray<u32>,
    ) -> Result<()> {
        self.call(indices.len(), counts.len())
            .with("results", counts)
            .with("indices", indices)
            .record(encoder)
    }

    /// `record`, with a plan in place of the indices.
    pub fn record_planned(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        counts: &GpuArray<u32>,
        plan: &IndexPlan,
    ) -> Result<()> {
        self.by_index().planned_call(plan).with("results", counts).record(encoder)
    }

    fn by_index(&self) -> ByIndex<'_> {
        let reducer = self.options.reducer(Op::Count, None, Format::U32);
        ByIndex { options: &self.options, indexing: &self.indexing, reducer }
    }

    fn call(&self, updates: usize, targets: usize) -> Call<'_, impl Plan> {
        self.by_index().call(updates, targets, None)
    }
}

impl SegmentCount {
    preparation!("so many segments", segments: usize);

    with_blocking!(
        /// The length of each segment. Offsets must not fall.
        #[blocking(run)]
        pub async fn run_async(&self, offsets: &[u32]) -> Result<Vec<u32>> {
            let mut counts = zeroed(segment_count(offsets.len())?)?;
            self.run_into_async(offsets, &mut counts).await.map(|()| counts)
        }

        /// `run`, into your slice.
        #[blocking(run_into)]
        pub async fn run_into_async(&self, offsets: &[u32], counts: &mut [u32]) -> Result<()> {
            let task = self.task(segment_count(offsets.len())?);
            check_offsets(offsets, ANY_LENGTH)?;
            check_len("counts", counts.len(), task.targets)?;
            host::by_segment::reduce(&self.options.gpu, task, offsets, &[], cast_slice_mut(counts))
                .await
        }
    );

    /// Records the count into `encoder`. A segment whose offsets fall counts as empty.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        offsets: &GpuArray<u32>,
        counts: &GpuArray<u32>,
    ) -> Result<()> {
        let call = self.call(segment_count(offsets.len())?);
        call.with("offsets", offsets).with("results", counts).record(encoder)
    }

    fn task(&self, segments: usize) -> Task {
        let reducer = self.options.reducer(Op::Count, None, Format::U32);
        self.options.task(reducer.overwriting(), ANY_LENGTH, segments)
    }

    fn call(&self, segments: usize) -> Call<'_, impl Plan> {
        segment::call(&self.options.gpu, self.task(segments))
    }
}
