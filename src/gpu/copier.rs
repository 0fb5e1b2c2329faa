//! Copies between the caller's memory and staging memory, on several threads where that pays.

use wgpu::WriteOnly;

/// The bytes that a thread takes at a time.
#[cfg(not(target_family = "wasm"))]
const BATCH_BYTES: usize = 256 << 10;

/// A destination and a source of the same length.
pub(crate) type Pair<'a> = (WriteOnly<'a, [u8]>, &'a [u8]);

#[derive(Default)]
pub(crate) struct Copier {
    #[cfg(not(target_family = "wasm"))]
    threads: std::sync::OnceLock<Option<rayon_core::ThreadPool>>,
}

fn copy_all(pieces: Vec<Pair<'_>>) {
    for (mut destination, source) in pieces {
        destination.copy_from_slice(source);
    }
}

#[cfg(target_family = "wasm")]
impl Copier {
    pub(crate) fn copy(&self, pieces: Vec<Pair<'_>>, _threads: usize) {
        copy_all(pieces);
    }
}

#[cfg(not(target_family = "wasm"))]
impl Copier {
    pub(crate) fn copy(&self, pieces: Vec<Pair<'_>>, threads: usize) {
        let bytes: usize = pieces.iter().map(|(_, source)| source.len()).sum();
        let helpers = threads.min(bytes / (2 * BATCH_BYTES)).saturating_sub(1);
        let Some(pool) = (helpers > 0).then(|| self.pool()).flatten() else {
            return copy_all(pieces);
        };
        let batches = std::sync::Mutex::new(batches(pieces).into_iter());
        let drain = || {
            let next = || super::lock::lock(&batches).next();
            std::iter::from_fn(next).for_each(copy_all);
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
fn batches(pieces: Vec<Pair<'_>>) -> Vec<Vec<Pair<'_>>> {
    let (mut batches, mut batch, mut room) = (Vec::new(), Vec::new(), BATCH_BYTES);
    for (mut destination, mut source) in pieces {
        while !source.is_empty() {
            let len = source.len().min(room);
            let (to, from);
            (to, destination) = destination.split_at(len);
            (from, source) = source.split_at(len);
            batch.push((to, from));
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
