//! What the building blocks share: a length that may come from the GPU.

use crate::call::Call;
use crate::error::Result;
use crate::gpu::{Context, GpuArray};
use crate::host::Job;
use crate::plan::{Plan, Work};

#[derive(Clone, Debug)]
pub(super) struct Options {
    pub gpu: Context,
    pub count: Option<GpuArray<u32>>,
}

impl Options {
    pub(super) fn new(gpu: &Context) -> Self {
        Self { gpu: gpu.clone(), count: None }
    }

    /// The planner is told whether there is a count.
    pub(super) fn call(&self, plan: impl Fn(&mut Work, bool) -> Result<()>) -> Call<'_, impl Plan> {
        let plan = move |work: &mut Work| plan(work, self.count.is_some());
        Call::new(&self.gpu, plan).with("count", self.count.as_ref())
    }

    /// As much of a slice as the count takes.
    pub(super) async fn counted<'a, T>(&self, all: &'a [T]) -> Result<&'a [T]> {
        self.gpu.counted(all.len(), self.count.as_ref()).await.map(|len| &all[..len])
    }

    pub(super) async fn start<'host>(&self, plan: impl Plan) -> Result<Job<'host>> {
        Call::new(&self.gpu, plan).start().await
    }
}

/// The builder method `count_from`, for a block that has `options`.
macro_rules! counting {
    ($unit:literal) => {
        #[doc = concat!("Takes only the first `count[0]` ", $unit, ", or all if there are fewer.")]
        /// `count` must have one element, which the GPU reads when the work runs.
        #[must_use]
        pub fn count_from(mut self, count: &$crate::GpuArray<u32>) -> Self {
            self.options.count = Some(count.clone());
            self
        }
    };
}
