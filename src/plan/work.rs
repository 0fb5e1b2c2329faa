//! GPU work: which kernels run, on which arrays.

use super::dispatch::Dispatch;
use super::profile::{Knob, Profile};
use super::region::{Region, Storage};
use crate::element::Format;
use crate::error::{IN_A_BINDING, Result, check_at_most};
use crate::shader::Kernel;

/// A planner: a pure function that declares arguments and adds dispatches.
pub(crate) trait Plan: Fn(&mut Work) -> Result<()> {}

impl<F: Fn(&mut Work) -> Result<()>> Plan for F {}

#[derive(Debug)]
pub(crate) struct Argument {
    pub name: &'static str,
    pub region: Region,
    pub written: bool,
}

/// Dispatches that run in order, planned for a device with this profile.
#[derive(Debug)]
pub(crate) struct Work {
    pub profile: Profile,
    pub arguments: Vec<Argument>,
    /// The bytes of each scratch buffer, and how many of them are taken.
    pub scratch: Vec<usize>,
    scratch_in_use: usize,
    dispatches: Vec<Dispatch>,
}

/// Rounds up by at most 1/32, so that a size that creeps upward does not allocate at every call.
pub(crate) fn allocation_size(bytes: u64) -> u64 {
    let step = ((1 << bytes.max(1).ilog2()) / 32).max(256);
    bytes.max(1).next_multiple_of(step)
}

impl Work {
    pub(crate) fn new(profile: Profile) -> Self {
        Self { profile, arguments: vec![], scratch: vec![], scratch_in_use: 0, dispatches: vec![] }
    }

    pub(crate) fn plan(profile: Profile, plan: impl Plan) -> Result<Self> {
        let mut work = Self::new(profile);
        plan(&mut work)?;
        let what = format_args!("{IN_A_BINDING}, the size in bytes of the scratch");
        let largest = work.scratch.iter().copied().max().unwrap_or(0);
        check_at_most(what, largest, work.profile.max_binding_bytes)?;
        Ok(work)
    }

    pub(crate) fn knob(&self, knob: Knob) -> usize {
        self.profile.get(knob)
    }

    /// An argument that is only read. It must fit a binding, so that no later sum can overflow.
    pub(crate) fn input(
        &mut self,
        name: &'static str,
        format: Format,
        len: usize,
    ) -> Result<Region> {
        self.declare(name, format, len, false)
    }

    /// An argument that is written, and may be read too.
    pub(crate) fn output(
        &mut self,
        name: &'static str,
        format: Format,
        len: usize,
    ) -> Result<Region> {
        self.declare(name, format, len, true)
    }

    /// The argument `count`, if a length comes from the GPU. Any number of steps may ask for it.
    pub(crate) fn count(&mut self, is_given: bool) -> Option<Region> {
        let known = self.arguments.iter().find(|argument| argument.name == "count");
        let known = known.map(|argument| argument.region);
        is_given.then(|| known.or_else(|| self.input("count", Format::U32, 1).ok())).flatten()
    }

    fn declare(
        &mut self,
        name: &'static str,
        format: Format,
        len: usize,
        written: bool,
    ) -> Result<Region> {
        self.profile.check_fits(name, format, len)?;
        let storage = Storage::Argument(self.arguments.len());
        let region = Region { storage, element_bytes: format.bytes, start_byte: 0, len };
        self.arguments.push(Argument { name, region, written });
        Ok(region)
    }

    /// Temporary words at the start of a buffer of their own, holding whatever was there before.
    pub(crate) fn scratch(&mut self, len: usize) -> Region {
        self.scratch_like(Region { len, ..Region::EMPTY })
    }

    /// Scratch for elements of 32 or 64 bits.
    pub(crate) fn scratch_of(&mut self, format: Format, len: usize) -> Region {
        self.scratch_like(Region { len, element_bytes: format.bytes, ..Region::EMPTY })
    }

    /// Scratch of the same length and element size as `like`.
    pub(crate) fn scratch_like(&mut self, like: Region) -> Region {
        let index = self.scratch_in_use;
        self.scratch_in_use += 1;
        self.scratch.resize(self.scratch.len().max(self.scratch_in_use), 0);
        self.scratch[index] = self.scratch[index].max(like.bytes());
        Region { storage: Storage::Scratch(index), start_byte: 0, ..like }
    }

    /// Plans `step`, whose scratch is then free for later steps.
    pub(crate) fn scope<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let in_use = self.scratch_in_use;
        let result = step(self);
        self.scratch_in_use = in_use;
        result
    }

    /// Plans `step`, which the GPU may find that it can skip. Its time then says nothing of its next run's, so
    /// it is expected to keep the pace of `pacer`, which has run before it in full.
    pub(crate) fn unless_idle(&mut self, pacer: impl Into<Kernel>, step: impl FnOnce(&mut Self)) {
        let (first, pacer) = (self.dispatches.len(), pacer.into());
        step(self);
        self.dispatches[first..].iter_mut().for_each(|dispatch| dispatch.pacer = Some(pacer));
    }

    /// Whether some dispatch binds both of these arguments.
    pub(crate) fn binds_together(&self, pair: [usize; 2]) -> bool {
        let binds = |dispatch: &Dispatch, argument| {
            let mut regions = dispatch.arrays.iter().map(|(_, region)| region);
            regions.any(|region| region.storage == Storage::Argument(argument) && region.len() > 0)
        };
        self.dispatches().any(|dispatch| pair.into_iter().all(|argument| binds(dispatch, argument)))
    }

    /// Has the dispatches so far use new scratch in place of an argument, once `fill` has run before them all.
    pub(crate) fn replace_argument(
        &mut self,
        argument: usize,
        fill: impl FnOnce(&mut Self, Region),
    ) -> Region {
        self.scratch_in_use = self.scratch.len();
        let (copy, planned) =
            (self.scratch_like(self.arguments[argument].region), self.dispatches.len());
        for (_, region) in self.dispatches.iter_mut().flat_map(|dispatch| &mut dispatch.arrays) {
            if region.storage == Storage::Argument(argument) {
                region.storage = copy.storage;
            }
        }
        fill(self, copy);
        self.dispatches.rotate_left(planned);
        copy
    }

    /// Launches `groups` workgroups. With none, the kernel is not even compiled.
    pub(crate) fn dispatch(&mut self, kernel: impl Into<Kernel>, groups: usize) -> &mut Dispatch {
        self.dispatches.push_mut(Dispatch::new(kernel.into(), groups))
    }

    pub(crate) fn dispatches(&self) -> impl Iterator<Item = &Dispatch> {
        self.dispatches.iter().filter(|dispatch| dispatch.groups > 0)
    }

    pub(crate) fn kernels(&self) -> impl Iterator<Item = Kernel> {
        self.dispatches().map(|dispatch| dispatch.kernel)
    }

    /// The bytes of scratch that a context allocates for this work.
    pub(crate) fn scratch_bytes(&self) -> u64 {
        self.scratch.iter().map(|&bytes| allocation_size(bytes as u64)).sum()
    }
}
