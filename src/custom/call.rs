//! One call of a caller's kernel: its arguments, their checks, and its two routes.

use std::fmt;

use super::Kernel;
use super::arguments::{Argument, Bindable, Data, Threads};
use super::dispatch::{Matched, on_gpu};
use super::variable::Variable;
use crate::call::Call;
use crate::error::{Error, Result};
use crate::gpu::GpuArray;
use crate::host::{Part, overwrite};
use crate::plan::Work;

/// The arguments of one call of a [`Kernel`]. A mistake in them is reported by `record` or `run`.
#[must_use = "nothing happens until `record` or `run`"]
pub struct KernelCall<'a> {
    kernel: &'a Kernel,
    arguments: Vec<(&'a str, Argument<'a>)>,
    count: Option<GpuArray<u32>>,
}

impl<'a> KernelCall<'a> {
    pub(super) fn new(kernel: &'a Kernel) -> Self {
        Self { kernel, arguments: Vec::new(), count: None }
    }

    /// Gives the storage variable with this name its array, whose type must be that of its numbers.
    ///
    /// A struct may be given as any type in it. [`run`](Self::run) also takes slices: `&mut` for a variable
    /// that is `read_write`, and else `&`.
    pub fn bind(self, name: &'a str, array: impl Bindable<'a>) -> Self {
        self.with(name, array.argument())
    }

    /// Gives the uniform with this name a copy of `value`, which must be laid out as the WGSL is.
    pub fn uniform(self, name: &'a str, value: &impl bytemuck::NoUninit) -> Self {
        self.with(name, Argument::uniform(value))
    }

    /// Runs only `count[0]` of the threads along x, or all if there are fewer. `count` must have one
    /// element, which the GPU reads when the work runs. See [`Threads`] for what is rounded up.
    pub fn count_from(self, count: &GpuArray<u32>) -> Self {
        Self { count: Some(count.clone()), ..self }
    }

    fn with(mut self, name: &'a str, argument: Argument<'a>) -> Self {
        self.arguments.retain(|(known, _)| *known != name);
        self.arguments.push((name, argument));
        self
    }

    /// Records so many `threads` into `encoder`, for you to submit. Every array must be on the GPU.
    pub fn record(
        mut self,
        encoder: &mut wgpu::CommandEncoder,
        threads: impl Threads,
    ) -> Result<()> {
        let matched = self.matched()?;
        let commands = self.kernel.commands(&matched, threads.sides()?, self.count.as_ref())?;
        commands.encode(&self.kernel.gpu, encoder);
        Ok(())
    }

    /// Uploads the slices, runs so many `threads` in one submission, and reads back the `&mut` slices.
    #[cfg(not(target_family = "wasm"))]
    pub fn run(self, threads: impl Threads) -> Result<()> {
        crate::gpu::block_on(self.run_async(threads))
    }

    /// [`run`](Self::run), without blocking. Dropping the future leaves all the slices written, or none.
    pub async fn run_async(mut self, threads: impl Threads) -> Result<()> {
        let (mut matched, threads, mut replacements) = (self.matched()?, threads.sides()?, vec![]);
        let mut job = Call::new(&self.kernel.gpu, |_: &mut Work| Ok(())).start().await?;
        for (_, argument) in &mut matched {
            let Argument::Array(_, data) = argument else { continue };
            let array = match data {
                Data::OnGpu(_) => continue,
                Data::Read(bytes) => job.upload_unnamed(bytes).await?,
                Data::Written(bytes) => job.upload_unnamed(bytes).await?,
            };
            if let Data::Written(bytes) = std::mem::replace(data, Data::OnGpu(array.clone())) {
                replacements.push((array, bytes));
            }
        }
        let commands = || self.kernel.commands(&matched, threads, self.count.as_ref());
        job.submit_after(commands, Part::whole(1)).await?;
        overwrite(job, replacements).await
    }

    fn matched(&mut self) -> Result<Matched<'a>> {
        let variables = &self.kernel.compiled.entry.variables;
        let names = Vec::from_iter(variables.iter().map(|variable| variable.name.as_str()));
        if let Some((name, _)) = self.arguments.iter().find(|(name, _)| !names.contains(name)) {
            let reason = format!("the WGSL's arrays and uniforms are {names:?}");
            return Err(Error::BadBinding { name: name.to_string(), line: None, reason });
        }
        let mut matched = Vec::new();
        for variable in variables {
            let given = self.arguments.iter().position(|(name, _)| *name == variable.name);
            match given.map(|at| self.arguments.swap_remove(at).1) {
                Some(argument) => {
                    self.check(variable, &argument)?;
                    matched.extend(variable.is_used.then_some((variable, argument)));
                }
                None if variable.is_used => return Err(variable.refusal("nothing is given for it")),
                None => {}
            }
        }
        check_sharing(&matched).map(|()| matched)
    }

    fn check(&self, variable: &Variable, argument: &Argument<'_>) -> Result<()> {
        let (format, data) = match argument {
            Argument::Uniform(format, bytes) => {
                return variable.check_uniform(*format, bytes.len() as u64);
            }
            Argument::Array(format, data) => (*format, data),
        };
        variable.check_array(format, data.bytes())?;
        let len = data.bytes() as usize / format.bytes;
        self.kernel.gpu.profile().check_fits(&variable.name, format, len)?;
        match (data, variable.is_writable()) {
            (Data::Read(_), true) => {
                Err(variable.refusal("it is `read_write`, so its slice must be `&mut`"))
            }
            (Data::Written(_), false) => {
                Err(variable.refusal("it is only `read`, so a `&mut` slice would get nothing"))
            }
            _ => Ok(()),
        }
    }
}

/// wgpu would object only when the encoder is finished.
fn check_sharing(matched: &Matched<'_>) -> Result<()> {
    for (written, array) in on_gpu(matched).filter(|(variable, _)| variable.is_writable()) {
        for (other, others) in on_gpu(matched).filter(|(other, _)| other.name != written.name) {
            let name = &other.name;
            if array.overlaps(others) {
                return Err(written.refusal(format!("it is `read_write`, and overlaps `{name}`")));
            }
            if array.buffer == others.buffer && !other.is_writable() {
                return Err(written.refusal(format!(
                    "it is `read_write` and `{name}` is only `read`, which wgpu refuses within one \
                     buffer; declare both `read_write`"
                )));
            }
        }
    }
    Ok(())
}

impl fmt::Debug for KernelCall<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let given = Vec::from_iter(self.arguments.iter().map(|(name, _)| name));
        let mut shown = formatter.debug_struct("KernelCall");
        shown.field("kernel", self.kernel).field("given", &given).finish_non_exhaustive()
    }
}
