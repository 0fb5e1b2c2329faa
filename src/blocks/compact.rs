//! The positions that are flagged.

use std::marker::PhantomData;

use super::options::Options;
use super::plan;
use crate::call::Call;
use crate::element::{Element, Format};
use crate::error::Result;
use crate::gpu::{Context, GpuArray};
use crate::host::Part;
use crate::plan::{Plan, Work};

/// The positions whose flag is not 0, in order. Among floats, `-0` is 0 and NaN is not.
///
/// [`Gather`](crate::Gather) then fetches what lies there.
///
/// ```
/// use rankfold::{Compact, Context};
///
/// assert_eq!(Compact::<u8>::new(&Context::new()?).run(&[0, 1, 0, 7])?, [1, 3]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Compact<T> {
    options: Options,
    flag: PhantomData<T>,
}

impl<T: Element> Compact<T> {
    /// Looks at one whole array.
    pub fn new(gpu: &Context) -> Self {
        Self { options: Options::new(gpu), flag: PhantomData }
    }

    counting!("flags");
    watching!("flags", options.gpu);
    preparation!("`len` flags", len: usize);

    with_blocking!(
        /// The positions of the `flags` that are not 0.
        #[blocking(run)]
        pub async fn run_async(&self, flags: &[T]) -> Result<Vec<u32>> {
            let flags = self.options.counted(flags).await?;
            let plan = |work: &mut Work| plan::compact(work, Format::of::<T>(), flags.len(), false);
            let mut job = self.options.start(plan).await?;
            job.upload("flags", flags).await?;
            job.submit(Part::whole(flags.len())).await?;
            let (found, mut listed) = (job.read::<u32>("found").await?[0], job.array("positions")?);
            listed.bytes = listed.bytes.min(4 * u64::from(found));
            job.give("positions", &listed);
            let positions = job.read("positions").await?;
            job.finish().await.map(|()| positions)
        }
    );

    /// Records the work that lists them at the start of `positions`, which is as long as `flags`, and
    /// writes their number to the one element of `found`. Later positions stay as they were.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        flags: &GpuArray<T>,
        positions: &GpuArray<u32>,
        found: &GpuArray<u32>,
    ) -> Result<()> {
        let call = self.call(flags.len()).with("flags", flags);
        call.with("positions", positions).with("found", found).record(encoder)
    }

    fn call(&self, len: usize) -> Call<'_, impl Plan> {
        self.options.call(move |work, counted| plan::compact(work, Format::of::<T>(), len, counted))
    }
}
