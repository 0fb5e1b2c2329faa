//! Running totals.

use std::marker::PhantomData;

use super::options::Options;
use super::plan::{Summing, Way};
use crate::call::Call;
use crate::element::{Element, implement};
use crate::error::{Result, check_len};
use crate::gpu::{Context, GpuArray};
use crate::host::{Part, zeroed};
use crate::plan::{Plan, Work};

/// An integer of 32 bits: `u32` or `i32`. This trait is sealed.
pub trait Word: Element {}

implement!(Word: u32, i32);

/// The sum of the values before each, and the total of all. Sums wrap at 32 bits.
///
/// ```
/// use rankfold::{Context, PrefixSum};
///
/// let (starts, totals) = PrefixSum::<u32>::new(&Context::new()?).run(&[3, 0, 2, 4])?;
/// assert_eq!((starts, totals), (vec![0, 3, 3, 5], vec![9]));
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PrefixSum<T> {
    options: Options,
    summing: Summing,
    value: PhantomData<T>,
}

impl<T: Word> PrefixSum<T> {
    /// The exclusive sums of one whole array.
    pub fn new(gpu: &Context) -> Self {
        let summing = Summing { is_inclusive: false, row_len: None };
        Self { options: Options::new(gpu), summing, value: PhantomData }
    }

    /// Includes each value in its own sum.
    #[must_use]
    pub fn inclusive(mut self) -> Self {
        self.summing.is_inclusive = true;
        self
    }

    /// Sums each contiguous row of `len` values on its own, with a total for each. It does not go with
    /// [`count_from`](Self::count_from).
    #[must_use]
    pub fn rows(mut self, len: usize) -> Self {
        self.summing.row_len = Some(len);
        self
    }

    counting!("values");
    watching!("values", options.gpu);
    preparation!("`len` values", len: usize);

    with_blocking!(
        /// The sums of `values`, and the total of each row.
        #[blocking(run)]
        pub async fn run_async(&self, values: &[T]) -> Result<(Vec<T>, Vec<T>)> {
            let mut sums = zeroed(values.len())?;
            self.run_into_async(values, &mut sums).await.map(|totals| (sums, totals))
        }

        /// [`run`](Self::run) into your slice. It gives the totals.
        #[blocking(run_into)]
        pub async fn run_into_async(&self, values: &[T], sums: &mut [T]) -> Result<Vec<T>> {
            check_len("sums", sums.len(), values.len())?;
            let rows = self.summing.rows(values.len(), self.options.count.is_some())?;
            let (values, mut totals) = (self.options.counted(values).await?, zeroed(rows)?);
            let len = values.len();
            let plan =
                |work: &mut Work| self.summing.plan(work, len, Way::Known(true), true, false);
            let mut job = self.options.start(plan).await?;
            job.upload("values", values).await?;
            job.submit(Part::whole(len)).await?;
            job.download("values", &mut sums[..len]).await?;
            job.download("totals", &mut totals).await?;
            job.finish().await.map(|()| totals)
        }
    );

    /// Records the work that fills `sums`, and any `totals` with one for each row, for you to submit.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        values: &GpuArray<T>,
        sums: &GpuArray<T>,
        totals: Option<&GpuArray<T>>,
    ) -> Result<()> {
        let call = self.call_for(values.len(), Way::Known(false), totals.is_some());
        call.with("values", values).with("sums", sums).with("totals", totals).record(encoder)
    }

    /// [`record`](Self::record), with the sums in place of the values.
    pub fn record_in_place(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        values: &GpuArray<T>,
        totals: Option<&GpuArray<T>>,
    ) -> Result<()> {
        let call = self.call_for(values.len(), Way::Known(true), totals.is_some());
        call.with("values", values).with("totals", totals).record(encoder)
    }

    fn call_for(&self, len: usize, in_place: Way, has_totals: bool) -> Call<'_, impl Plan> {
        self.options
            .call(move |work, counted| self.summing.plan(work, len, in_place, has_totals, counted))
    }

    fn call(&self, len: usize) -> Call<'_, impl Plan> {
        self.call_for(len, Way::Either, true)
    }
}
