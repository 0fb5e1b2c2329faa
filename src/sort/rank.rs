//! The rank of each key.

use super::key::Key;
use super::options::Options;
use crate::call::Call;
use crate::error::{Result, check_len};
use crate::gpu::{Context, GpuArray, Recoding};
use crate::host::{Part, zeroed};
use crate::plan::Plan;
use crate::shader::codes::TieRank;

/// The rank that equal keys take. The examples rank `[10, 20, 20, 30]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ties {
    /// The mean of the ranks that they span: `[1, 2.5, 2.5, 4]`.
    #[default]
    Average,
    /// The lowest of them: `[1, 2, 2, 4]`.
    Min,
    /// The highest of them: `[1, 3, 3, 4]`.
    Max,
    /// One more than the rank before: `[1, 2, 2, 3]`.
    Dense,
    /// One each, in input order: `[1, 2, 3, 4]`.
    Ordinal,
}

/// The rank of each key in its row or segment, from 1. NaN takes no rank and is not counted.
///
/// Calls on slices give `f64`, with NaN for no rank. Recorded work gives `u32`, with 0 for no
/// rank, and twice the rank for [`Ties::Average`].
///
/// ```
/// use rankfold::{Context, Rank, Ties};
///
/// let gpu = Context::new()?;
/// let scores = [20.0, 10.0, 30.0, 20.0];
/// assert_eq!(Rank::<f32>::new(&gpu).run(&scores)?, [2.5, 1.0, 4.0, 2.5]);
/// assert_eq!(Rank::<f32>::new(&gpu).descending().ties(Ties::Min).run(&scores)?, [2.0, 4.0, 1.0, 2.0]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rank<K> {
    options: Options<K>,
    ties: Ties,
}

impl<K: Key> Rank<K> {
    /// Ranks one whole array, the smallest key as 1, averaging ties.
    pub fn new(gpu: &Context) -> Self {
        Self { options: Options::new(gpu), ties: Ties::default() }
    }

    /// Chooses the rank of equal keys.
    #[must_use]
    pub fn ties(self, ties: Ties) -> Self {
        Self { ties, ..self }
    }

    builders!(descending, rows, segments);
    watching!("keys", options.gpu);
    preparation!("`len` keys", len: usize);

    with_blocking!(
        /// The ranks of `keys`.
        #[blocking(run)]
        pub async fn run_async(&self, keys: &[K]) -> Result<Vec<f64>> {
            let mut ranks = zeroed(keys.len())?;
            self.run_into_async(keys, &mut ranks).await.map(|()| ranks)
        }

        /// [`run`](Self::run) into your slice, which is faster than filling new memory.
        #[blocking(run_into)]
        pub async fn run_into_async(&self, keys: &[K], ranks: &mut [f64]) -> Result<()> {
            let len = keys.len();
            check_len("ranks", ranks.len(), len)?;
            let mut job = self.options.start(self.call(len), keys).await?;
            job.submit(Part::whole(keys.len())).await?;
            let widening =
                if self.ties == Ties::Average { in_parts::<2>() } else { in_parts::<1>() };
            job.download_recoded("ranks", vec![ranks], widening).await?;
            job.finish().await
        }
    );

    /// Records the work that fills `ranks`, for you to submit.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        keys: &GpuArray<K>,
        ranks: &GpuArray<u32>,
    ) -> Result<()> {
        self.call(keys.len()).with("keys", keys).with("ranks", ranks).record(encoder)
    }

    fn call(&self, len: usize) -> Call<'_, impl Plan> {
        let ties = match self.ties {
            Ties::Average => TieRank::Average,
            Ties::Min => TieRank::Min,
            Ties::Max => TieRank::Max,
            Ties::Dense => TieRank::Dense,
            Ties::Ordinal => TieRank::Ordinal,
        };
        self.options.call(move |task, work| task.ranks(work, len, ties))
    }
}

/// From the GPU's words, which count ranks in so many parts.
fn in_parts<const PARTS: u32>() -> Recoding {
    Recoding::of::<u32, f64>(|to, from| {
        let rank =
            |word: u32| if word == 0 { f64::NAN } else { f64::from(word) / f64::from(PARTS) };
        Recoding::map(to, from, rank);
    })
}
