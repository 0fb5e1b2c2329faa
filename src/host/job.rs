//! One call on slices: the GPU arrays that its data passes through, and the work between transfers.

use super::transfers::Transfers;
use crate::element::Element;
use crate::error::{Result, check_len};
use crate::gpu::memory::{Pooled, Scratch};
use crate::gpu::{Arguments, Context, RawArray};
use crate::plan::{Plan, Work};

/// Holds an array for each argument of its work, by name: upload to some, submit, download others.
///
/// It may then plan the next step. The queue runs steps in order, so one band after another uses
/// the same arrays, and an array keeps its contents unless it has to grow.
pub(crate) struct Job<'host> {
    pub(super) transfers: Transfers<'host>,
    work: Work,
    arguments: Arguments,
    /// The buffers behind the arguments that the caller did not give.
    leased: Vec<(&'static str, Pooled)>,
    scratch: Scratch<Pooled>,
}

impl<'host> Job<'host> {
    /// A job with no work yet, whose plans may use the arrays `given`.
    pub(crate) fn new(gpu: &Context, given: Arguments) -> Self {
        let (transfers, work) = (Transfers::new(gpu), Work::new(gpu.profile()));
        Self { transfers, work, arguments: given, leased: Vec::new(), scratch: Scratch::default() }
    }

    /// Makes this the work that `submit` runs.
    pub(crate) fn plan(&mut self, plan: impl Plan) -> Result<()> {
        self.load(Work::plan(self.transfers.gpu.profile(), plan)?)
    }

    /// [`plan`](Self::plan), for work that is already planned.
    pub(crate) fn load(&mut self, work: Work) -> Result<()> {
        for argument in &work.arguments {
            let (name, bytes) = (argument.name, argument.region.bytes() as u64);
            let held = self.leased.iter().position(|(held, _)| *held == name);
            let held = held.map(|at| self.leased.swap_remove(at).1);
            if held.is_none() && self.arguments.contains(name) {
                continue;
            }
            let pooled = match held.filter(|held| held.buffer.size() >= bytes.next_multiple_of(16))
            {
                Some(pooled) => pooled,
                None => self.transfers.checked(|this| this.gpu.shared.memory.lease(bytes))?,
            };
            self.arguments
                .insert(name, &RawArray { buffer: pooled.buffer.clone(), offset: 0, bytes });
            self.leased.push((name, pooled));
        }
        self.work = work;
        Ok(())
    }

    pub(crate) async fn upload<T: Element>(
        &mut self,
        name: &'static str,
        data: &[T],
    ) -> Result<()> {
        check_len(name, data.len(), self.arguments.get(name)?.bytes as usize / size_of::<T>())?;
        self.upload_pieces(name, [bytemuck::cast_slice(data)].into_iter()).await
    }

    /// [`upload`](Self::upload), from pieces that are laid end to end.
    pub(crate) async fn upload_pieces<'piece>(
        &mut self,
        name: &'static str,
        pieces: impl Iterator<Item = &'piece [u8]>,
    ) -> Result<()> {
        self.transfers.upload(self.arguments.get(name)?, pieces).await
    }

    pub(crate) async fn submit(&mut self) -> Result<()> {
        let Self { transfers, work, arguments, scratch, .. } = self;
        transfers.checked(|transfers| {
            let gpu = &transfers.gpu;
            let mut encoder = gpu.device().create_command_encoder(&Default::default());
            let scratch = || scratch.assign(&work.scratch, |bytes| gpu.shared.memory.lease(bytes));
            let record = || gpu.record_with(&mut encoder, work, arguments, scratch);
            #[cfg(not(target_family = "wasm"))]
            {
                gpu.timed(|totals| &mut totals.preparing, record)?;
                gpu.timed(|totals| &mut totals.kernels, || transfers.submit(encoder).map(drop))
            }
            #[cfg(target_family = "wasm")]
            record().and_then(|()| transfers.submit(encoder).map(drop))
        })
    }

    /// Queues a copy of an array, as it is after the steps so far. It is whole only after `finish`.
    pub(crate) async fn download<T: Element>(
        &mut self,
        name: &'static str,
        destination: &'host mut [T],
    ) -> Result<()> {
        self.download_pieces(name, vec![destination]).await
    }

    /// [`download`](Self::download), into pieces that are laid end to end.
    pub(crate) async fn download_pieces<T: Element>(
        &mut self,
        name: &'static str,
        pieces: Vec<&'host mut [T]>,
    ) -> Result<()> {
        let (array, len) =
            (self.arguments.get(name)?, pieces.iter().map(|piece| piece.len()).sum());
        check_len(name, len, array.bytes as usize / size_of::<T>())?;
        let pieces: Vec<&mut [u8]> = pieces.into_iter().map(bytemuck::cast_slice_mut).collect();
        self.transfers.download(array, pieces.into_iter()).await
    }

    /// An array after the steps so far. It waits for them.
    pub(crate) async fn read<T: Element>(&mut self, name: &'static str) -> Result<Vec<T>> {
        self.transfers.read(self.arguments.get(name)?).await
    }

    /// Waits until every queued download has reached its slice.
    pub(crate) async fn finish(mut self) -> Result<()> {
        self.transfers.finish().await
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        if !self.transfers.is_tainted {
            let arrays = self.leased.drain(..).map(|(_, pooled)| pooled);
            self.transfers.gpu.shared.memory.give_back(arrays.chain(self.scratch.0.drain(..)));
        }
    }
}
