//! The commands of one call of a caller's kernel.

use super::arguments::{Argument, Data};
use super::grid::{GROUPS_AT, WORDS, grid_words};
use super::variable::Variable;
use super::{Kernel, plan_grid};
use crate::call::Call;
use crate::error::Result;
use crate::gpu::{
    Command, Commands, GpuArray, Grid, RawArray, SLOT_BYTES, Span, bind_group, faults,
};
use crate::plan::Work;

/// The argument of each variable that is used, in the order of their bindings.
pub(super) type Matched<'a> = Vec<(&'a Variable, Argument<'a>)>;

pub(super) fn on_gpu<'a>(
    matched: &'a Matched<'_>,
) -> impl Iterator<Item = (&'a Variable, &'a RawArray)> {
    matched.iter().filter_map(|(variable, argument)| match argument {
        Argument::Array(_, Data::OnGpu(array)) => Some((*variable, array)),
        _ => None,
    })
}

/// Where an argument will be found.
enum Place<'a> {
    Array(Span<'a>),
    Parameters { offset: u64, size: u64 },
}

impl Kernel {
    pub(super) fn commands(
        &self,
        matched: &Matched<'_>,
        threads: [usize; 3],
        count: Option<&GpuArray<u32>>,
    ) -> Result<Commands> {
        let Self { gpu, compiled, grid } = self;
        let mut words = Vec::from(grid_words(threads, compiled.entry.group)?);
        let groups = words[GROUPS_AT] as usize;
        if groups == 0 {
            return Ok(Commands::default());
        }
        let places = matched.iter().map(|(variable, it)| self.place(variable, it, &mut words));
        let places = places.collect::<Result<Vec<_>>>()?;
        let plan = |work: &mut Work| plan_grid(work, threads, compiled.entry.group);
        let sizing = match count {
            Some(count) => {
                Call::new(gpu, plan).with("count", count).with("grid", grid).commands()?
            }
            None => Commands::default(),
        };

        let own = faults::catch(gpu.device(), || {
            let params = gpu.shared.memory.parameters(gpu.queue(), words)?;
            let (sides, grid) = match count {
                Some(_) => (grid.buffer(), Grid::Indirect(grid.buffer().clone())),
                None => (&params.buffer, Grid::Direct(groups)),
            };
            let spans = places.into_iter().map(|place| match place {
                Place::Array(span) => span,
                Place::Parameters { offset, size } => Span { buffer: &params.buffer, offset, size },
            });
            let spans = [Span { buffer: sides, offset: 0, size: 4 * WORDS as u64 }]
                .into_iter()
                .chain(spans);
            let bind_group = bind_group(gpu.device(), &compiled.layout, spans);
            let pipeline = compiled.pipeline.clone();
            let command = Command { kernel: None, pipeline, bind_group, params_offset: None, grid };
            Ok(Commands { list: vec![command], in_use: vec![params.in_use] })
        });
        let arrays = on_gpu(matched).map(|(variable, array)| (variable.name.as_str(), array));
        Ok(sizing.then(own.map_err(|error| faults::blame(gpu.device(), error, arrays))?))
    }

    /// A uniform is appended to the `words` of the parameters.
    fn place<'a>(
        &self,
        variable: &Variable,
        argument: &'a Argument<'_>,
        words: &mut Vec<u32>,
    ) -> Result<Place<'a>> {
        match argument {
            Argument::Array(_, Data::OnGpu(array)) => {
                let alignment = self.gpu.shared.limits.min_storage_buffer_offset_alignment;
                array
                    .exact_span(alignment.into())
                    .map(Place::Array)
                    .map_err(|why| variable.refusal(why))
            }
            Argument::Array(..) => {
                Err(variable.refusal("`record` takes a `GpuArray`; only `run` takes a slice"))
            }
            Argument::Uniform(_, bytes) => {
                let start = words.len().next_multiple_of(SLOT_BYTES as usize / 4);
                words.resize(start + variable.size.div_ceil(4) as usize, 0);
                bytemuck::cast_slice_mut(&mut words[start..])[..bytes.len()].copy_from_slice(bytes);
                Ok(Place::Parameters { offset: 4 * start as u64, size: variable.size })
            }
        }
    }
}
