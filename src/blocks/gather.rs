//! Rows by index.

use std::marker::PhantomData;

use super::options::Options;
use super::plan::{Picking, Way};
use crate::call::Call;
use crate::element::{Element, Format};
use crate::error::{Result, check_len};
use crate::gpu::{Context, GpuArray};
use crate::host::{IndexSlice, IndexType, Part, Skipped, zeroed};
use crate::plan::{Plan, Work};
use crate::shape::rows;

/// `results[k] = values[indices[k]]`, for rows of any width. Values keep their bits.
///
/// ```
/// use rankfold::{Context, Gather};
///
/// let points = [0.0, 0.5, 1.0, 1.5, 2.0, 2.5];
/// let picked = Gather::<f32>::new(&Context::new()?).width(2).run(&points, &[2, 0])?;
/// assert_eq!(picked, [2.0, 2.5, 0.0, 0.5]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Gather<T> {
    options: Options,
    width: usize,
    skips_bad: bool,
    report: Option<GpuArray<u32>>,
    value: PhantomData<T>,
}

impl<T: Element> Gather<T> {
    /// Gathers single values and, on slices, fails at a bad index.
    pub fn new(gpu: &Context) -> Self {
        let options = Options::new(gpu);
        Self { options, width: 1, skips_bad: false, report: None, value: PhantomData }
    }

    /// Values and results are rows of `width`, which indices count.
    #[must_use]
    pub fn width(self, width: usize) -> Self {
        Self { width, ..self }
    }

    /// On slices, leaves the row of a bad index as it was. Recorded work always does.
    #[must_use]
    pub fn skip_bad(self) -> Self {
        Self { skips_bad: true, ..self }
    }

    /// Recorded work overwrites the two words of `report` with the number of bad indices and the
    /// lowest position of one, or `u32::MAX` if there is none.
    #[must_use]
    pub fn report_into(self, report: &GpuArray<u32>) -> Self {
        Self { report: Some(report.clone()), ..self }
    }

    counting!("indices");
    watching!("indices", options.gpu);
    preparation!("`len` indices", len: usize);

    with_blocking!(
        /// The rows of `values` that `indices` name. Those that are left out are zeros.
        #[blocking(run)]
        pub async fn run_async<I: IndexType>(&self, values: &[T], indices: &[I]) -> Result<Vec<T>> {
            self.call(indices.len()).work()?;
            let mut results = zeroed(indices.len() * self.width)?;
            self.run_into_async(values, indices, &mut results).await.map(|_| results)
        }

        /// [`run`](Self::run) into your slice, which is unchanged if the input is refused.
        #[blocking(run_into)]
        pub async fn run_into_async<I: IndexType>(
            &self,
            values: &[T],
            indices: &[I],
            results: &mut [T],
        ) -> Result<Skipped> {
            let rows = rows("values", values.len(), self.width)?;
            check_len("results", results.len(), indices.len().saturating_mul(self.width))?;
            let indices = IndexSlice::new(self.options.counted(indices).await?);
            let results = &mut results[..indices.len() * self.width];
            let picking = self.picking(values.len(), indices.len(), Way::Known(true));
            let plan = |work: &mut Work| Picking { has_report: true, ..picking }.plan(work, false);
            let mut job = self.options.start(plan).await?;
            job.upload("values", values).await?;
            job.upload_indices("indices", indices).await?;
            if self.skips_bad {
                job.upload("results", results).await?;
            }
            job.submit(Part::whole(indices.len())).await?;
            let skipped = job.skipped().await?;
            if let Some(position) = skipped.first.filter(|_| !self.skips_bad) {
                return Err(indices.refusal(position, rows));
            }
            job.download("results", results).await?;
            job.finish().await.map(|()| skipped)
        }
    );

    /// Records the work that fills `results`. Bad indices are skipped; see [`report_into`](Self::report_into).
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        values: &GpuArray<T>,
        indices: &GpuArray<u32>,
        results: &GpuArray<T>,
    ) -> Result<()> {
        let is_aligned = (values.byte_offset() | results.byte_offset()).is_multiple_of(4);
        let call = self.call_for(self.picking(values.len(), indices.len(), Way::Known(is_aligned)));
        call.with("values", values)
            .with("indices", indices)
            .with("results", results)
            .record(encoder)
    }

    fn picking(&self, values: usize, indices: usize, is_aligned: Way) -> Picking {
        let (format, has_report) = (Format::of::<T>(), self.report.is_some());
        Picking { format, width: self.width, values, indices, is_aligned, has_report }
    }

    fn call_for(&self, picking: Picking) -> Call<'_, impl Plan> {
        let call = self.options.call(move |work, counted| picking.plan(work, counted));
        call.with("report", self.report.as_ref())
    }

    fn call(&self, len: usize) -> Call<'_, impl Plan> {
        self.call_for(self.picking(0, len, Way::Either))
    }
}
