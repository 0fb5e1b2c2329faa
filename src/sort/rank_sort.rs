//! The tiled rank sort as an object of its own.

use super::key::Key;
use super::options::Options;
use super::{Argsort, Sort};
use crate::call::Call;
use crate::error::Result;
use crate::gpu::{Context, GpuArray};
use crate::plan::Plan;

/// The tiled rank sort, for rows of up to 65,536 keys: each key's place is counted by comparing
/// it with every other in its row.
///
/// It gives the same results as [`Sort`] and [`Argsort`], which choose it where it is fastest.
/// Its cost grows with the square of a row's length, so prefer those unless you want this kernel.
///
/// ```
/// use rankfold::{Context, RankSort};
///
/// let gpu = Context::new()?;
/// let grade_down = RankSort::<i32>::new(&gpu).descending().argsort().from_one();
/// assert_eq!(grade_down.run(&[30, 50, 30, 10])?, [2, 1, 3, 4]);
///
/// let mut keys = [30, 50, 30, 10];
/// RankSort::<i32>::new(&gpu).run(&mut keys)?;
/// assert_eq!(keys, [10, 30, 30, 50]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RankSort<K> {
    options: Options<K>,
}

impl<K: Key> RankSort<K> {
    /// Sorts one whole array, smallest key first.
    pub fn new(gpu: &Context) -> Self {
        let mut options = Options::new(gpu);
        options.task.by_ranks = true;
        Self { options }
    }

    builders!(descending, nan_first, rows);
    watching!("keys", options.gpu);
    preparation!("`len` keys", len: usize);

    /// An [`Argsort`] with these options that uses the rank sort for rows, of up to 65,536 keys.
    /// With segments or a count on the GPU, it is a plain `Argsort`.
    pub fn argsort(&self) -> Argsort<K> {
        Argsort { options: self.options.clone() }
    }

    with_blocking!(
        /// Sorts `keys`.
        #[blocking(run)]
        pub async fn run_async(&self, keys: &mut [K]) -> Result<()> {
            Sort { options: self.options.clone() }.run_async(keys).await
        }
    );

    /// Records the sort of `keys`, for you to submit.
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, keys: &GpuArray<K>) -> Result<()> {
        self.call(keys.len()).with("keys", keys).record(encoder)
    }

    fn call(&self, len: usize) -> Call<'_, impl Plan> {
        self.options.call(move |task, work| task.sort(work, len, false))
    }
}
