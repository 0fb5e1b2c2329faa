//! Records [`Work`] into a command encoder. All that can fail happens before the encoder is touched.

use super::array::{Arguments, RawArray};
use super::context::{Context, Shared};
use super::faults;
use super::launch::{Launch, Places};
use super::lock::lock;
use crate::error::{Error, Result, check_len};
use crate::passes;
use crate::plan::{Dispatch, Slice, Work};
use crate::shader::Kernel;

/// Some or all of the dispatches of `work`, with the arrays that they run on.
pub(crate) struct Recording<'a> {
    pub work: &'a Work,
    pub slices: &'a [Slice<'a>],
    /// Whether they are the first of it, so that the scratch holds nothing yet.
    pub is_start: bool,
    pub arguments: &'a Arguments,
}

/// The arrays in the order in which `work` declared them.
fn checked<'a>(work: &Work, arguments: &'a Arguments) -> Result<Vec<&'a RawArray>> {
    let arrays = work.arguments.iter().map(|argument| arguments.get(argument.name));
    let arrays = arrays.collect::<Result<Vec<_>>>()?;
    let pairs = || work.arguments.iter().zip(&arrays).filter(|(_, array)| array.bytes > 0);
    for (argument, array) in work.arguments.iter().zip(&arrays) {
        let len = array.bytes / argument.region.element_bytes as u64;
        check_len(argument.name, len as usize, argument.region.len())?;
        // wgpu tracks use by whole buffers, and browsers refuse writable bindings that overlap.
        let sharing =
            pairs().find(|(other, its)| other.name != argument.name && its.buffer == array.buffer);
        if let Some((other, _)) = sharing.filter(|_| argument.written && len > 0) {
            return Err(Error::SharedBuffer { written: argument.name, other: other.name });
        }
    }
    Ok(arrays)
}

impl Context {
    /// Records `work` with the scratch that all recorded work shares.
    pub(crate) fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        work: &Work,
        arguments: &Arguments,
    ) -> Result<()> {
        let slices = Vec::from_iter(work.dispatches().map(Dispatch::whole));
        let recording = Recording { work, slices: &slices, is_start: true, arguments };
        self.record_with(encoder, recording, || self.shared.memory.shared_scratch(&work.scratch))
    }

    /// Compiles whichever of `kernels` are new, without holding up the executor.
    pub(crate) async fn compile(&self, kernels: Vec<Kernel>) -> Result<()> {
        let pipelines = self.shared.pipelines.clone();
        let garbage = self.shared.dirty_scratch.then_some(passes::FILL);
        let missing = pipelines.missing(kernels.into_iter().chain(garbage));
        if missing.is_empty() {
            return Ok(());
        }
        self.shared.background.run(|| async move { pipelines.compile_all(&missing) }).await?
    }

    /// Compiles the kernels of `work` and grows the shared scratch for it.
    pub(crate) async fn prepare(&self, work: &Work) -> Result<()> {
        self.compile(work.kernels().collect()).await?;
        self.shared.memory.placeholders()?;
        faults::catch(self.device(), || self.shared.memory.shared_scratch(&work.scratch).map(drop))
    }

    pub(crate) fn record_with(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        Recording { work, slices, is_start, arguments }: Recording<'_>,
        scratch: impl FnOnce() -> Result<Vec<wgpu::Buffer>>,
    ) -> Result<()> {
        let Shared { pipelines, memory, limits, witness, .. } = &*self.shared;
        let arguments = checked(work, arguments)?;
        if slices.is_empty() {
            return Ok(());
        }
        pipelines
            .compile_all(&pipelines.missing(slices.iter().map(|slice| slice.dispatch.kernel)))?;
        let (placeholders, witness) = (memory.placeholders()?, witness.get());
        let places =
            Places { limits, arguments: &arguments, scratch: &scratch()?, placeholders, witness };
        let garbage = (self.shared.dirty_scratch && is_start).then(|| passes::garbage_for(work));
        let garbage = garbage.iter().flat_map(Work::dispatches).map(Dispatch::whole);

        let mut words = Vec::new();
        let launches = garbage.chain(slices.iter().cloned()).map(|slice| {
            let pipeline = pipelines.get(slice.dispatch.kernel)?;
            Launch::new(&places, slice, pipeline, &mut words)
        });
        let launches = launches.collect::<Result<Vec<_>>>()?;
        let (params, bind_groups) = faults::catch(self.device(), || {
            let params = memory.parameters(self.queue(), words)?;
            let bind_groups = Launch::bind_groups(&launches, self.device(), &params.buffer);
            Ok((params, bind_groups))
        })
        .map_err(|error| {
            let mut named = work.arguments.iter().zip(&arguments);
            match named.find(|(_, array)| !faults::is_usable(self.device(), &array.buffer)) {
                Some((argument, _)) => error.blaming(&format!("`{}`", argument.name)),
                None => error,
            }
        })?;

        let launches = launches.iter().zip(&bind_groups);
        if let Some(timeline) = &mut *lock(&self.shared.timeline) {
            for (launch, bind_group) in launches {
                launch.encode(
                    &mut timeline.timed_pass(encoder, launch.slice.dispatch.kernel),
                    bind_group,
                );
            }
        } else {
            let descriptor =
                wgpu::ComputePassDescriptor { label: Some("rankfold"), timestamp_writes: None };
            let mut pass = encoder.begin_compute_pass(&descriptor);
            launches.for_each(|(launch, bind_group)| launch.encode(&mut pass, bind_group));
        }
        // Dropping an encoder that was never submitted drops this closure, which frees the parameters too.
        let in_use = params.in_use;
        encoder.on_submitted_work_done(move || drop(in_use));
        Ok(())
    }
}
