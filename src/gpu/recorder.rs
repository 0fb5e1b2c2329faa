//! Records [`Work`] into a command encoder. All that can fail happens before the encoder is touched.

use super::array::{Arguments, RawArray};
use super::context::Context;
use super::faults;
use super::launch::{Launch, Places};
use super::lock::lock;
use crate::error::{Error, Result, check_len};
use crate::passes;
use crate::plan::Work;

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
        self.record_with(encoder, work, arguments, || {
            self.shared.memory.shared_scratch(&work.scratch)
        })
    }

    /// Compiles the kernels of `work` and grows the shared scratch for it.
    pub(crate) fn prepare(&self, work: &Work) -> Result<()> {
        self.shared.pipelines.warm(self.device(), work.kernels());
        for kernel in work.kernels() {
            self.shared.pipelines.get(self.device(), kernel)?;
        }
        self.shared.memory.placeholders()?;
        faults::catch(self.device(), || self.shared.memory.shared_scratch(&work.scratch).map(drop))
    }

    pub(crate) fn record_with(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        work: &Work,
        arguments: &Arguments,
        scratch: impl FnOnce() -> Result<Vec<wgpu::Buffer>>,
    ) -> Result<()> {
        let arguments = checked(work, arguments)?;
        if work.dispatches().next().is_none() {
            return Ok(());
        }
        self.shared.pipelines.warm(self.device(), work.kernels());
        let (limits, placeholders) = (&self.shared.limits, self.shared.memory.placeholders()?);
        let places = Places { limits, arguments: &arguments, scratch: &scratch()?, placeholders };
        let garbage = self.shared.dirty_scratch.then(|| passes::garbage_for(work));

        let mut words = Vec::new();
        let launches = garbage.iter().chain([work]).flat_map(Work::dispatches).map(|dispatch| {
            let pipeline = self.shared.pipelines.get(self.device(), dispatch.kernel)?;
            Launch::new(&places, dispatch, pipeline, &mut words)
        });
        let launches = launches.collect::<Result<Vec<_>>>()?;
        let (params, bind_groups) = faults::catch(self.device(), || {
            let params = self.shared.memory.parameters(self.queue(), words)?;
            let bind_groups = Launch::bind_groups(&launches, self.device(), &params.buffer);
            Ok((params, bind_groups))
        })?;

        let launches = launches.iter().zip(&bind_groups);
        if let Some(timeline) = &mut *lock(&self.shared.timeline) {
            for (launch, bind_group) in launches {
                launch
                    .encode(&mut timeline.timed_pass(encoder, launch.dispatch.kernel), bind_group);
            }
        } else {
            let descriptor =
                wgpu::ComputePassDescriptor { label: Some("rankfold"), timestamp_writes: None };
            let mut pass = encoder.begin_compute_pass(&descriptor);
            launches.for_each(|(launch, bind_group)| launch.encode(&mut pass, bind_group));
        }
        // Dropping an encoder that was never submitted drops this closure, which frees the parameters too.
        let in_use = params.words;
        encoder.on_submitted_work_done(move || drop(in_use));
        Ok(())
    }
}
