//! Copies between the caller's memory and staging memory, on several threads where that pays.

use bytemuck::Pod;
use wgpu::WriteOnly;

#[cfg(not(target_family = "wasm"))]
use super::versions::Destination;

/// The bytes that a thread takes at a time.
#[cfg(not(target_family = "wasm"))]
const BATCH_BYTES: usize = 256 << 10;
#[cfg(not(target_family = "wasm"))]
const HUGE_PAGE_BYTES: usize = 2 << 20;

/// A destination and a source of as many elements.
pub(crate) type Pair<'a> = (WriteOnly<'a, [u8]>, &'a [u8]);

/// What becomes of elements as they are copied, and their sizes before and after.
#[derive(Clone, Copy)]
pub(crate) struct Recoding {
    pub from: usize,
    pub to: usize,
    pub run: fn(WriteOnly<'_, [u8]>, &[u8]),
}

impl Recoding {
    pub(crate) const NONE: Self = Self::of::<u8, u8>(|mut to, from| to.copy_from_slice(from));

    pub(crate) const fn of<A, B>(run: fn(WriteOnly<'_, [u8]>, &[u8])) -> Self {
        Self { from: size_of::<A>(), to: size_of::<B>(), run }
    }

    /// In blocks, since staging memory is slow to write a word at a time.
    pub(crate) fn map<A: Pod, B: Pod>(
        mut destination: WriteOnly<'_, [u8]>,
        source: &[u8],
        change: impl Fn(A) -> B,
    ) {
        let mut block = [B::zeroed(); 512];
        for some in source.chunks(block.len() * size_of::<A>()) {
            let block = &mut block[..some.len() / size_of::<A>()];
            for (to, from) in block.iter_mut().zip(some.chunks_exact(size_of::<A>())) {
                *to = change(bytemuck::pod_read_unaligned(from));
            }
            let mut next;
            (next, destination) = destination.split_at(size_of_val(block));
            next.copy_from_slice(bytemuck::cast_slice(block));
        }
    }

    pub(crate) fn bytes_after(self, before: usize) -> usize {
        before / self.from * self.to
    }

    pub(crate) fn bytes_before(self, after: usize) -> usize {
        after / self.to * self.from
    }

    fn run_all(self, pieces: Vec<Pair<'_>>) {
        pieces.into_iter().for_each(|(destination, source)| (self.run)(destination, source));
    }
}

#[derive(Default)]
pub(crate) struct Copier {
    #[cfg(not(target_family = "wasm"))]
    threads: std::sync::OnceLock<Option<rayon_core::ThreadPool>>,
}

#[cfg(target_family = "wasm")]
impl Copier {
    pub(crate) fn copy(&self, pieces: Vec<Pair<'_>>, recoding: Recoding, _threads: usize) {
        recoding.run_all(pieces);
    }
}

#[cfg(not(target_family = "wasm"))]
impl Copier {
    pub(crate) fn copy(&self, pieces: Vec<Pair<'_>>, recoding: Recoding, threads: usize) {
        let bytes: usize = pieces.iter().map(|(_, source)| source.len()).sum();
        let helpers = threads.min(bytes / (2 * BATCH_BYTES)).saturating_sub(1);
        let Some(pool) = (helpers > 0).then(|| self.pool()).flatten() else {
            return recoding.run_all(pieces);
        };
        let mut batches = Vec::from_iter(batches(pieces, recoding).into_iter().enumerate());
        // New memory is faulted in a huge page at a time. Threads that began in one would all wait for it.
        batches.sort_by_key(|(at, _)| at % (HUGE_PAGE_BYTES / BATCH_BYTES));
        let batches = std::sync::Mutex::new(batches.into_iter());
        let drain = || {
            let next = || super::lock::lock(&batches).next();
            for (Destination(to), from) in std::iter::from_fn(next).flat_map(|(_, batch)| batch) {
                (recoding.run)(to, from);
            }
        };
        pool.in_place_scope(|scope| {
            for _ in 0..helpers.min(pool.current_num_threads()) {
                scope.spawn(|_| drain());
            }
            drain();
        });
    }

    fn pool(&self) -> Option<&rayon_core::ThreadPool> {
        let start = || {
            let helpers = std::thread::available_parallelism().ok()?.get().min(16) - 1;
            let builder =
                rayon_core::ThreadPoolBuilder::new().thread_name(|_| "rankfold copier".into());
            (helpers > 0).then(|| builder.num_threads(helpers).build().ok())?
        };
        self.threads.get_or_init(start).as_ref()
    }
}

/// Splits long pieces and groups short ones.
#[cfg(not(target_family = "wasm"))]
fn batches(pieces: Vec<Pair<'_>>, recoding: Recoding) -> Vec<Vec<(Destination<'_>, &[u8])>> {
    let (mut batches, mut batch, mut room) = (Vec::new(), Vec::new(), BATCH_BYTES);
    for (mut destination, mut source) in pieces {
        while !source.is_empty() {
            let len = source.len().min(room);
            let (to, from);
            (to, destination) = destination.split_at(recoding.bytes_after(len));
            (from, source) = source.split_at(len);
            batch.push((Destination(to), from));
            room -= len;
            if room == 0 {
                batches.push(std::mem::take(&mut batch));
                room = BATCH_BYTES;
            }
        }
    }
    batches.push(batch);
    batches
}
