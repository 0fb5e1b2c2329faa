//! Ranks, from an argsort and the runs of ties in it.

use super::key::Key;
use super::layout::Divided;
use super::options::Options;
use super::plan::as_rows;
use crate::error::{Result, check_len};
use crate::gpu::{Context, GpuArray, Profile, Region, Work};
use crate::passes::order::{self, Lines, Payload, Sorting, transpose};
use crate::passes::{fill, scan};
use crate::shader::sort::{RankStep, SortKernel, THREADS};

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

    shared_methods!(descending, rows, segments, prepare);

    /// The ranks of `keys`.
    #[cfg(not(target_family = "wasm"))]
    pub fn run(&self, keys: &[K]) -> Result<Vec<f64>> {
        pollster::block_on(self.run_async(keys))
    }

    /// [`run`](Self::run), without blocking.
    pub async fn run_async(&self, keys: &[K]) -> Result<Vec<f64>> {
        let mut ranks = vec![0.0; keys.len()];
        self.run_into_async(keys, &mut ranks).await?;
        Ok(ranks)
    }

    /// [`run`](Self::run) into your slice, which is faster than filling new memory.
    #[cfg(not(target_family = "wasm"))]
    pub fn run_into(&self, keys: &[K], ranks: &mut [f64]) -> Result<()> {
        pollster::block_on(self.run_into_async(keys, ranks))
    }

    /// [`run_into`](Self::run_into), without blocking.
    pub async fn run_into_async(&self, keys: &[K], ranks: &mut [f64]) -> Result<()> {
        let len = keys.len();
        check_len("ranks", ranks.len(), len)?;
        let work = self.options.plan_on_host(len, |profile| self.plan(profile, len)).await?;
        // The words land in the first half of the output, and are widened from the back.
        self.options.run_to_words(&work, keys, &mut bytemuck::cast_slice_mut(ranks)[..len]).await?;
        let unit = if self.ties == Ties::Average { 0.5 } else { 1.0 };
        for at in (0..len).rev() {
            let word = bytemuck::cast::<f64, [u32; 2]>(ranks[at / 2])[at % 2];
            ranks[at] = if word == 0 { f64::NAN } else { f64::from(word) * unit };
        }
        Ok(())
    }

    /// Records the work that fills `ranks`, for you to submit.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        keys: &GpuArray<K>,
        ranks: &GpuArray<u32>,
    ) -> Result<()> {
        let work = self.plan(&self.options.gpu.profile(), keys.len())?;
        self.options.record(encoder, &work, &[keys.raw(), ranks.raw()])
    }

    fn plan(&self, profile: &Profile, len: usize) -> Result<Work> {
        profile.check_fits::<K>("keys", len)?;
        let mut work = Work::new();
        let keys = work.input::<K>("keys", len);
        let ranks = work.output::<u32>("ranks", len);
        let divided = self.options.layout.divide(&mut work, len)?;
        if let Some((line_len, stride)) = divided.strided {
            let (key_rows, rank_rows) =
                (as_rows(&mut work, keys, line_len, stride), work.scratch_like(ranks));
            self.add_ranks(&mut work, profile, divided, key_rows, rank_rows);
            transpose(&mut work, rank_rows, ranks, stride, line_len);
        } else {
            self.add_ranks(&mut work, profile, divided, keys, ranks);
        }
        Ok(work)
    }

    fn add_ranks(
        &self,
        work: &mut Work,
        profile: &Profile,
        Divided { lines, covered, .. }: Divided,
        keys: Region,
        ranks: Region,
    ) {
        let order = self.options.order;
        let (sorted, positions) = (work.scratch_like(keys), work.scratch_like(ranks));
        let (row_len, offsets) = match lines {
            Lines::Segments { offsets, .. } => (0, offsets),
            Lines::Rows(len) => (len, Region::EMPTY),
            Lines::Counted(_) => (keys.len(), Region::EMPTY),
        };
        let step = |work: &mut Work, step, runs_before: Region| {
            work.dispatch(
                SortKernel::Ranks { wide: order.wide, step },
                keys.len().div_ceil(THREADS),
            )
            .bind("offsets", offsets)
            .bind("keys", keys)
            .bind("positions", positions)
            .bind("sorted", sorted)
            .bind("runs_before", runs_before)
            .bind("ranks", ranks)
            .set("total", keys.len())
            .set("len", row_len)
            .set("segments", offsets.len().saturating_sub(1))
            .set("order", order.word())
            .set("ties", self.ties as u32);
        };
        step(work, RankStep::Map, Region::EMPTY);
        // A sort with bad offsets writes nothing, and such positions get no rank.
        if let Lines::Segments { .. } = lines {
            fill(work, positions, u32::MAX);
        }
        let payload = Payload::Numbered { positions, origin: 0 };
        let sorting = Sorting::in_place(order.mapped(), lines, sorted, payload);
        work.scope(|work| {
            order::sort(work, profile, Sorting { spare_payloads: Some(ranks), ..sorting })
        });

        let mut runs_before = Region::EMPTY;
        if self.ties == Ties::Dense {
            runs_before = work.scratch_like(ranks);
            step(work, RankStep::Heads, runs_before);
            scan(work, runs_before);
        }
        if !covered {
            fill(work, ranks, 0);
        }
        step(work, RankStep::Assign, runs_before);
    }
}
