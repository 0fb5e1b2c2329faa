//! Turns [`Work`] into commands. All that can fail happens here, before an encoder is touched.

use super::array::{Arguments, RawArray};
use super::commands::Commands;
use super::context::{Context, Shared};
use super::faults;
use super::launch::{Launch, Places, SLOT_BYTES};
use crate::error::{Result, check_len};
use crate::passes;
use crate::plan::{Argument, Dispatch, Slice, Work};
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
    let check = |argument: &Argument| {
        let array = arguments.get(argument.name)?;
        let len = array.bytes / argument.region.element_bytes as u64;
        check_len(argument.name, len as usize, argument.region.len()).map(|()| array)
    };
    work.arguments.iter().map(check).collect()
}

impl Context {
    /// The commands of `work`, with the scratch that all recorded work shares.
    pub(crate) fn commands(&self, work: &Work, arguments: &Arguments) -> Result<Commands> {
        let slices = Vec::from_iter(work.dispatches().map(Dispatch::whole));
        let recording = Recording { work, slices: &slices, is_start: true, arguments };
        self.commands_with(recording, || self.shared.memory.shared_scratch(&work.scratch))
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

    /// Compiles the kernels of `work`, and allocates all that its commands need.
    pub(crate) async fn prepare(&self, work: &Work) -> Result<()> {
        self.compile(work.kernels().collect()).await?;
        self.allocate_for(work)
    }

    pub(crate) fn allocate_for(&self, work: &Work) -> Result<()> {
        let Shared { pipelines, memory, dirty_scratch, .. } = &*self.shared;
        let garbage = dirty_scratch.then(|| passes::garbage_for(work));
        let mut parameter_bytes = 0;
        for kernel in garbage.iter().chain([work]).flat_map(Work::kernels) {
            let words = pipelines.get(kernel)?.interface.params.len();
            parameter_bytes += (4 * words).next_multiple_of(SLOT_BYTES as usize);
        }
        memory.placeholders()?;
        memory.reserve_parameters(parameter_bytes)?;
        faults::catch(self.device(), || memory.shared_scratch(&work.scratch).map(drop))
    }

    pub(crate) fn commands_with(
        &self,
        Recording { work, slices, is_start, arguments }: Recording<'_>,
        scratch: impl FnOnce() -> Result<Vec<wgpu::Buffer>>,
    ) -> Result<Commands> {
        let Shared { pipelines, memory, limits, witness, .. } = &*self.shared;
        let arguments = checked(work, arguments)?;
        if slices.is_empty() {
            return Ok(Commands::default());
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
        faults::catch(self.device(), || {
            let params = memory.parameters(self.queue(), words)?;
            let list = Launch::commands(&launches, self.device(), &params.buffer);
            Ok(Commands { list, in_use: vec![params.in_use] })
        })
        .map_err(|error| {
            let names = work.arguments.iter().map(|argument| argument.name);
            faults::blame(self.device(), error, names.zip(arguments.iter().copied()))
        })
    }
}
