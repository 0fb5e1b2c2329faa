//! A set of samples that the GPU cannot hold, for a statistic that needs them in order.
//!
//! The GPU sorts it into the host's memory, in two passes. Its kernel then asks for the few pages
//! that its searches touch.

use std::ops::Range;

use bytemuck::cast_slice;

use super::data::Answer;
use super::{Samples, longest_sorted};
use crate::element::Element;
use crate::error::{Result, check_at_most};
use crate::gpu::{Arguments, Context};
use crate::host::{Budget, Job, Part, zeroed};
use crate::plan::Work;
use crate::shader::Held;
use crate::trim::plan::long::{CUT_WORDS, LongSet, MOST_ROUNDS, Turn};

const MOST_PAGES: usize = 1 << 16;
const SMALLEST_PAGE: usize = 256;
/// Once more than this many pages have gathered, the next round starts with none.
const USUAL_PAGES: usize = 256;
/// `NO_PAGE` and `DONE` of `wgsl/trim/parts/judging.wgsl`.
const NONE: u32 = u32::MAX;

/// A sample as it is sorted.
trait Key: Element {
    /// A number that rises with the order.
    fn place(self) -> u64;
}

impl Key for u64 {
    fn place(self) -> u64 {
        self
    }
}

impl Key for f32 {
    fn place(self) -> u64 {
        let size = u64::from(self.abs().to_bits());
        if self.is_nan() {
            u64::MAX
        } else if self < 0.0 {
            (1 << 32) - size
        } else {
            (1 << 32) + size
        }
    }
}

/// Every measure but a mean, and how many samples are cut from each end.
pub(super) async fn judge(
    gpu: &Context,
    set: LongSet,
    samples: &Samples<'_>,
    part: Part,
) -> Result<(Answer, [usize; 2])> {
    match set.request.types.held {
        Held::AsF32 => sort::<f32>(gpu, set, samples, part).await?.judge(gpu, set, part).await,
        Held::AnyType => sort::<u64>(gpu, set, samples, part).await?.judge(gpu, set, part).await,
    }
}

struct Sorted<K> {
    /// In whole pages.
    keys: Vec<K>,
    page_len: usize,
    greatest: Vec<u32>,
    nodes: Vec<u32>,
}

/// Sorts each chunk, and then each range of ranks, which is a stretch of every sorted chunk.
async fn sort<K: Key>(
    gpu: &Context,
    set: LongSet,
    samples: &Samples<'_>,
    part: Part,
) -> Result<Sorted<K>> {
    let step = LongSet::rank_step();
    let chunk_len = (longest_sorted(gpu, set.request.types) / 2 / step).max(1) * step;
    let count = set.len.div_ceil(chunk_len);
    let range = |at: usize| at * chunk_len..set.len.min((at + 1) * chunk_len);

    let mut chunks = zeroed::<K>(set.len)?;
    let mut job = Job::new(gpu, Arguments::default());
    for (at, sorted) in chunks.chunks_mut(chunk_len).enumerate() {
        job.plan(|work: &mut Work| set.sort_chunk(work, range(at).len(), at == 0))?;
        samples.slice(range(at)).upload_all(&mut job).await?;
        job.submit(part.share(at..at + 1, 2 * count)).await?;
        job.download("sorted", sorted).await?;
    }
    let greatest = job.read("greatest").await?;
    job.finish().await?;

    let page_len = set.len.div_ceil(MOST_PAGES).next_power_of_two().max(SMALLEST_PAGE);
    let mut keys = zeroed::<K>(set.len.next_multiple_of(page_len))?;
    let (chunks, mut starts) = (Vec::from_iter(chunks.chunks(chunk_len)), vec![0; count]);
    let mut job = Job::new(gpu, Arguments::default());
    for (at, sorted) in keys[..set.len].chunks_mut(chunk_len).enumerate() {
        let ends = first_of_each(&chunks, range(at).end);
        job.plan(|work: &mut Work| set.sort_ranks(work, range(at)))?;
        let stretches =
            (0..count).map(|chunk| cast_slice(&chunks[chunk][starts[chunk]..ends[chunk]]));
        job.upload_pieces("sorted", stretches).await?;
        job.submit(part.share(count + at..count + at + 1, 2 * count)).await?;
        job.download("sorted", sorted).await?;
        starts = ends;
    }
    let nodes = job.read("nodes").await?;
    job.finish().await?;
    Ok(Sorted { keys, page_len, greatest, nodes })
}

/// How many keys of each sorted chunk are among the first `count` of them all.
fn first_of_each<K: Key>(chunks: &[&[K]], count: usize) -> Vec<usize> {
    let below =
        |place| chunks.iter().map(move |chunk| chunk.partition_point(|key| key.place() < place));
    let fewer_below = |place: &u64| below(*place).sum::<usize>() < count;
    let last = (0..64)
        .rev()
        .fold(0, |last, bit| Some(last | 1 << bit).filter(fewer_below).unwrap_or(last));
    let mut ties = count - below(last).sum::<usize>();
    let with_ties = |(chunk, below): (&&[K], usize)| {
        let taken = chunk[below..].partition_point(|key| key.place() == last).min(ties);
        ties -= taken;
        below + taken
    };
    chunks.iter().zip(below(last)).map(with_ties).collect()
}

impl<K: Key> Sorted<K> {
    async fn judge(&self, gpu: &Context, set: LongSet, part: Part) -> Result<(Answer, [usize; 2])> {
        let (mut job, mut pages) = (Job::new(gpu, Arguments::default()), vec![0]);
        let page =
            |&page: &usize| -> Range<usize> { page * self.page_len..(page + 1) * self.page_len };
        let words = 2 * CUT_WORDS + (self.keys.len() / self.page_len).next_multiple_of(4);
        let (mut cut, mut rounds, mut is_new) = ([0; CUT_WORDS], 0, true);
        loop {
            let bytes =
                pages.len() * self.page_len * size_of::<K>() + 4 * (words + self.nodes.len());
            let what = "under this memory budget, the size in bytes of the pages of a long set";
            check_at_most(what, bytes, Budget::of(gpu).bytes())?;
            let turn =
                Turn { is_first: rounds == 0, is_last: rounds + 1 == MOST_ROUNDS, most_rounds: 1 };
            let turn = set.request.recipe.clip.filter(|_| cut[3] != NONE).map(|_| turn);
            job.plan(|work: &mut Work| set.judge(work, turn, [pages.len(), self.page_len], words))?;
            if std::mem::take(&mut is_new) {
                job.upload("greatest", &self.greatest).await?;
                job.upload("nodes", &self.nodes).await?;
            }
            let mut cuts = vec![NONE; words];
            cuts[..CUT_WORDS].copy_from_slice(&cut);
            (0..).zip(&pages).for_each(|(slot, page)| cuts[2 * CUT_WORDS + page] = slot);
            job.upload("cuts", &cuts).await?;
            job.upload_pieces("sorted", pages.iter().map(|at| cast_slice(&self.keys[page(at)])))
                .await?;
            job.submit(part.share(1..1, 1)).await?;

            let cuts = job.read::<u32>("cuts").await?;
            if cuts[CUT_WORDS] != NONE {
                pages.push(cuts[CUT_WORDS] as usize);
                continue;
            }
            cut.copy_from_slice(&cuts[..CUT_WORDS]);
            if turn.is_none() {
                break;
            }
            rounds += 1;
            if pages.len() > USUAL_PAGES {
                pages.truncate(1);
            }
        }
        let [present, low, kept, _] = cut.map(|word| word as usize);
        let answer = (job.read("results").await?, job.read("counts").await?[0]);
        Ok((answer, [low, present.saturating_sub(low + kept)]))
    }
}
