//! One call on slices: the GPU arrays that its data passes through, and the work between transfers.

use std::collections::VecDeque;

use futures_intrusive::channel::shared::{OneshotReceiver, oneshot_channel};
use web_time::{Duration, Instant};

use super::progress::Part;
use super::stopwatch::Stopwatch;
use super::transfers::Transfers;
use super::tuning;
use crate::element::Element;
use crate::error::{Result, check_len};
use crate::gpu::memory::{Pooled, Scratch};
use crate::gpu::{Arguments, Commands, Context, RawArray, Recoding, Recording, Submission, lock};
use crate::passes;
use crate::plan::{Aim, Dispatch, Efforts, Plan, Work};

/// A submission whose time will tell the device's pace.
struct Timed {
    submission: Submission,
    efforts: Efforts,
    time: OneshotReceiver<Duration>,
}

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
    timed: Option<Timed>,
    /// What the last step stood for.
    part: Option<Part>,
}

impl<'host> Job<'host> {
    /// A job with no work yet, whose plans may use the arrays `given`.
    pub(crate) fn new(gpu: &Context, given: Arguments) -> Self {
        let (transfers, work) = (Transfers::new(gpu), Work::new(gpu.profile()));
        let (leased, scratch, timed, part) = Default::default();
        Self { transfers, work, arguments: given, leased, scratch, timed, part }
    }

    /// Makes this the work that `submit` runs.
    pub(crate) fn plan(&mut self, plan: impl Plan) -> Result<()> {
        self.load(Work::plan(self.transfers.gpu.profile(), plan)?)
    }

    /// [`plan`](Self::plan), for work that is already planned.
    pub(crate) fn load(&mut self, mut work: Work) -> Result<()> {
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
        passes::sign(&mut work)?;
        self.work = work;
        Ok(())
    }

    /// Gives an array of the caller's for the next plans, in place of any other with its name.
    pub(crate) fn give(&mut self, name: &'static str, array: &RawArray) {
        self.arguments.insert(name, array);
    }

    pub(crate) async fn upload<T: Element>(
        &mut self,
        name: &'static str,
        data: &[T],
    ) -> Result<()> {
        check_len(name, data.len(), self.array(name)?.bytes as usize / size_of::<T>())?;
        self.upload_pieces(name, [bytemuck::cast_slice(data)].into_iter()).await
    }

    /// An array with these bytes, which no plan knows.
    pub(crate) async fn upload_unnamed(&mut self, bytes: &[u8]) -> Result<RawArray> {
        let len = bytes.len() as u64;
        let pooled = self.transfers.checked(|this| this.gpu.shared.memory.lease(len))?;
        let array = RawArray { buffer: pooled.buffer.clone(), offset: 0, bytes: len };
        self.leased.push(("", pooled));
        self.transfers.upload(&array, [bytes].into_iter(), Recoding::NONE).await.map(|()| array)
    }

    /// [`upload`](Self::upload), from pieces that are laid end to end.
    pub(crate) async fn upload_pieces<'piece>(
        &mut self,
        name: &'static str,
        pieces: impl Iterator<Item = &'piece [u8]>,
    ) -> Result<()> {
        self.transfers.upload(self.arguments.get(name)?, pieces, Recoding::NONE).await
    }

    /// Runs the work, in as many submissions as keep each short. It stands for this `part` of the call.
    pub(crate) async fn submit(&mut self, part: Part) -> Result<()> {
        self.submit_after(|| Ok(Commands::default()), part).await
    }

    /// [`submit`](Self::submit), with other commands at the head of the first submission.
    pub(crate) async fn submit_after(
        &mut self,
        head: impl FnOnce() -> Result<Commands>,
        part: Part,
    ) -> Result<()> {
        let mut head = Some(head);
        let Self { transfers, work, arguments, scratch, timed, .. } = self;
        let gpu = &transfers.gpu.clone();
        let mut stopwatch = Stopwatch::start(gpu).await?;
        // A browser compiles as it records, where its errors are watched for.
        if cfg!(not(target_family = "wasm")) {
            gpu.compile(work.kernels().collect()).await?;
        }
        let seconds = work.knob(tuning::SUBMISSION_MS) as f64 / 1e3;
        let aim = Aim { seconds, least_groups: work.knob(tuning::LEAST_GROUPS) };
        let mut rest = VecDeque::from_iter(work.dispatches().map(Dispatch::whole));
        let signing = rest.pop_back();
        let (all, mut done) = (Efforts::of(&rest).total(), 0.0);
        loop {
            learn_from(gpu, timed.take()).await?;
            part.report(gpu, done / all.max(1.0));
            transfers.ready_next().await?;
            let mut slices = lock(&gpu.shared.pace).next(&mut rest, aim);
            // Work that is short enough whole is not waited for, so that a fast card loses nothing.
            let is_start = done == 0.0;
            let is_timed = !is_start || !rest.is_empty();
            if is_timed {
                lock(&gpu.shared.pace).make_telling(&mut slices);
            }
            let efforts = Efforts::of(&slices);
            done += efforts.total();
            let encoder = transfers.checked(|transfers| {
                arguments.insert("receipt", &transfers.receipts.countersign(gpu)?);
                // In the same pass as the kernels: Metal would run another pass after ending this one.
                let slices = Vec::from_iter(slices.drain(..).chain(signing.clone()));
                let mut encoder = gpu.shared.queue.encoder();
                let scratch =
                    || scratch.assign(&work.scratch, |bytes| gpu.shared.memory.lease(bytes));
                let head = head.take().map_or(Ok(Commands::default()), |commands| commands())?;
                let recording = Recording { work, slices: &slices, is_start, arguments };
                head.then(gpu.commands_with(recording, scratch)?).encode(gpu, &mut encoder);
                Ok(encoder)
            })?;
            stopwatch.charge(gpu, |totals| &mut totals.preparing).await?;
            let (start, (report, time)) = (Instant::now(), oneshot_channel());
            encoder.on_submitted_work_done(move || drop(report.send(start.elapsed())));
            let submission = transfers.checked(|_| gpu.shared.queue.submit(encoder))?;
            stopwatch.charge(gpu, |totals| &mut totals.kernels).await?;
            *timed = is_timed.then_some(Timed { submission, efforts, time });
            if rest.is_empty() {
                self.part = Some(part);
                return Ok(());
            }
        }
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
        self.download_recoded(name, pieces, Recoding::NONE).await
    }

    /// [`download_pieces`](Self::download_pieces), with each element changed on the way.
    pub(crate) async fn download_recoded<T: bytemuck::Pod>(
        &mut self,
        name: &'static str,
        pieces: Vec<&'host mut [T]>,
        recoding: Recoding,
    ) -> Result<()> {
        let (array, len) =
            (self.arguments.get(name)?, pieces.iter().map(|piece| piece.len()).sum());
        check_len(name, len, array.bytes as usize / recoding.bytes_before(size_of::<T>()))?;
        let pieces: Vec<&mut [u8]> = pieces.into_iter().map(bytemuck::cast_slice_mut).collect();
        self.transfers.download(array, pieces.into_iter(), recoding).await
    }

    /// An array after the steps so far. It waits for them.
    pub(crate) async fn read<T: Element>(&mut self, name: &'static str) -> Result<Vec<T>> {
        self.transfers.read(self.arguments.get(name)?).await
    }

    /// Waits until every submission is proved and every download has reached its slice.
    pub(crate) async fn settle(&mut self) -> Result<()> {
        learn_from(&self.transfers.gpu, self.timed.take()).await?;
        self.transfers.finish().await
    }

    /// Settles, and reports that the last step is done.
    pub(crate) async fn finish(mut self) -> Result<()> {
        self.settle().await?;
        self.part.inspect(|part| part.report(&self.transfers.gpu, 1.0));
        Ok(())
    }

    pub(crate) fn array(&self, name: &str) -> Result<RawArray> {
        self.arguments.get(name).cloned()
    }
}

async fn learn_from(gpu: &Context, timed: Option<Timed>) -> Result<()> {
    let Some(Timed { submission, efforts, time }) = timed else { return Ok(()) };
    gpu.shared.queue.wait(submission).await?;
    if let Some(time) = time.receive().await {
        lock(&gpu.shared.pace).learn(&efforts, time.as_secs_f64());
    }
    Ok(())
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        if !self.transfers.is_tainted {
            let arrays = self.leased.drain(..).map(|(_, pooled)| pooled);
            self.transfers.gpu.shared.memory.trim();
            self.transfers.gpu.shared.memory.give_back(arrays.chain(self.scratch.0.drain(..)));
        }
    }
}
