//! A statistic of one segment that the GPU cannot hold, by selection over three passes of its samples.

use super::Sample;
use super::plan::{Arrays, Planner};
use super::rule::Rule;
use crate::error::{Error, Result, check_at_most};
use crate::gpu::{Context, GpuArray, Job, Work};
use crate::passes;
use crate::shader::{LongStep, TrimKernel};

/// One tally for each value of half a key.
const BINS: usize = 1 << 16;

/// The search for one sample: it is number `rank` of the `ties` whose keys begin with `prefix`.
#[derive(Clone, Copy, Default)]
struct Search {
    prefix: u32,
    rank: usize,
    ties: usize,
}

impl Search {
    fn narrowed(self, tallies: &[u32]) -> Result<Self> {
        let mut rank = self.rank;
        for (bin, ties) in (0..).zip(tallies.iter().map(|&ties| ties as usize)) {
            if rank < ties {
                return Ok(Self { prefix: (self.prefix << 16) | bin, rank, ties });
            }
            rank -= ties;
        }
        Err(Error::internal("the tallies of a long segment do not add up"))
    }
}

pub(super) struct LongSegment<T> {
    gpu: Context,
    chunk: GpuArray<T>,
    result: GpuArray<f32>,
    count: GpuArray<u32>,
    tallies: GpuArray<u32>,
}

impl<T: Sample> LongSegment<T> {
    /// The samples will pass through `chunk`.
    pub(super) fn new(gpu: &Context, job: &mut Job<'_>, chunk: GpuArray<T>) -> Result<Self> {
        let (result, count, tallies) = (job.array(1)?, job.array(1)?, job.array(2 * BINS)?);
        Ok(Self { gpu: gpu.clone(), chunk, result, count, tallies })
    }

    pub(super) fn check_len(len: usize) -> Result<()> {
        check_at_most("the length of one segment", len, i32::MAX as usize)
    }

    /// The result and its count.
    pub(super) async fn run(
        &self,
        job: &mut Job<'_>,
        samples: &[T],
        rule: Rule,
    ) -> Result<(f32, u32)> {
        self.pass(job, samples, rule, LongStep::TallyHighHalves, Default::default()).await?;
        let tallies = job.read(&self.tallies).await?;
        let present = tallies.iter().map(|&tally| tally as usize).sum();
        let (cut, kept) = rule.statistic.low_and_kept(present);
        if kept == 0 || present < rule.min_count {
            return Ok((f32::NAN, 0));
        }
        let at = |rank| Search { rank, ..Search::default() }.narrowed(&tallies);
        let (low, high) = (at(cut)?, at(cut + kept - 1)?);

        self.pass(job, samples, rule, LongStep::TallyLowHalves, [low, high]).await?;
        let tallies = job.read(&self.tallies).await?;
        let high_tallies = if high.prefix == low.prefix { &tallies } else { &tallies[BINS..] };
        let cuts = [low.narrowed(&tallies)?, high.narrowed(high_tallies)?];

        self.pass(job, samples, rule, LongStep::Add, cuts).await?;
        self.pass(job, &samples[..1], Rule { full: present, ..rule }, LongStep::Finish, cuts)
            .await?;
        Ok((job.read(&self.result).await?[0], job.read(&self.count).await?[0]))
    }

    async fn pass(
        &self,
        job: &mut Job<'_>,
        samples: &[T],
        rule: Rule,
        step: LongStep,
        cuts: [Search; 2],
    ) -> Result<()> {
        let ([low, high], profile) = (cuts, self.gpu.profile());
        for (index, part) in samples.chunks(self.chunk.len()).enumerate() {
            let mut work = Work::new();
            let input = work.input::<T>("samples", part.len());
            let arrays = Arrays::declare(&mut work, input, 1, true);
            let tallies = work.output::<u32>("tallies", 2 * BINS);
            if index == 0 && step != LongStep::Finish {
                passes::fill(&mut work, tallies, 0);
            }
            let groups = part.len().div_ceil(TrimKernel::LONG_SHARE * TrimKernel::THREADS);
            Planner::<T>::new(&profile, arrays, rule, part.len())
                .launch(&mut work, TrimKernel::LongSegment, groups * TrimKernel::THREADS)
                .bind("shared_words", tallies)
                .set("len", part.len())
                .set("step", step as u32)
                .set("low", low.prefix)
                .set("high", high.prefix)
                .set("low_copies", low.ties - low.rank)
                .set("high_copies", high.rank + 1);

            let chunk = self.chunk.slice(..part.len())?;
            job.upload(&chunk, part).await?;
            job.submit(
                &work,
                &[chunk.raw(), self.result.raw(), self.count.raw(), self.tallies.raw()],
            )?;
        }
        Ok(())
    }
}
