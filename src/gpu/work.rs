//! GPU work as plain data: which kernels run, on which arrays, with which parameters.

use crate::shader::Kernel;

/// A range of elements in an argument, a scratch array or a table of some [`Work`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub(super) storage: Storage,
    pub(super) element_bytes: usize,
    pub(super) start_byte: usize,
    len: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    Argument(usize),
    Scratch(usize),
    Table(usize),
}

impl Region {
    /// For a binding that a kernel declares but, with these parameters, does not touch.
    pub(crate) const EMPTY: Self =
        Self { storage: Storage::Table(0), element_bytes: 4, start_byte: 0, len: 0 };

    fn whole<T>(storage: Storage, len: usize) -> Self {
        Self { storage, element_bytes: size_of::<T>(), start_byte: 0, len }
    }

    pub(crate) fn len(self) -> usize {
        self.len
    }

    pub(crate) fn bytes(self) -> usize {
        self.len.saturating_mul(self.element_bytes)
    }

    pub(crate) fn slice(self, start: usize, len: usize) -> Self {
        debug_assert!(start + len <= self.len);
        Self { start_byte: self.start_byte + start * self.element_bytes, len, ..self }
    }

    /// The same bytes as other elements, in which `params.<binding>_at` then counts.
    pub(crate) fn cast<T>(self) -> Self {
        Self { element_bytes: size_of::<T>(), len: self.bytes() / size_of::<T>(), ..self }
    }
}

#[derive(Debug)]
pub(super) struct Argument {
    pub name: &'static str,
    pub region: Region,
    pub written: bool,
}

/// One kernel launch. Bindings and parameters that its variant does not declare are ignored.
#[derive(Debug)]
pub(crate) struct Dispatch {
    pub(super) kernel: Kernel,
    pub(super) groups: usize,
    pub(super) arrays: Vec<(&'static str, Region)>,
    /// `None` for a value that does not fit a `u32`.
    pub(super) params: Vec<(&'static str, Option<u32>)>,
    pub(super) list: Option<(&'static str, Vec<u32>)>,
}

impl Dispatch {
    pub(crate) fn bind(
        &mut self,
        name: &'static str,
        region: impl Into<Option<Region>>,
    ) -> &mut Self {
        self.arrays.extend(region.into().map(|region| (name, region)));
        self
    }

    pub(crate) fn set(&mut self, name: &'static str, value: impl TryInto<u32>) -> &mut Self {
        self.params.push((name, value.try_into().ok()));
        self
    }

    /// Gives all the words of the last parameter, where that is an array of `vec4u`.
    pub(crate) fn set_list(&mut self, name: &'static str, words: Vec<u32>) -> &mut Self {
        self.list = Some((name, words));
        self
    }
}

/// Dispatches that run in order, in one compute pass.
#[derive(Debug, Default)]
pub(crate) struct Work {
    pub(super) arguments: Vec<Argument>,
    pub(super) scratch: Vec<usize>,
    /// How many of the scratch buffers are taken.
    scratch_in_use: usize,
    pub(super) tables: Vec<Vec<u32>>,
    pub(super) dispatches: Vec<Dispatch>,
}

impl Work {
    pub(crate) fn new() -> Self {
        Self::default()
    }

    /// The next argument, which is only read.
    pub(crate) fn input<T>(&mut self, name: &'static str, len: usize) -> Region {
        self.argument::<T>(name, len, false)
    }

    /// The next argument, which is written, and may be read too.
    pub(crate) fn output<T>(&mut self, name: &'static str, len: usize) -> Region {
        self.argument::<T>(name, len, true)
    }

    fn argument<T>(&mut self, name: &'static str, len: usize, written: bool) -> Region {
        let region = Region::whole::<T>(Storage::Argument(self.arguments.len()), len);
        self.arguments.push(Argument { name, region, written });
        region
    }

    /// A temporary array at the start of a buffer of its own, holding whatever was there before.
    pub(crate) fn scratch<T>(&mut self, len: usize) -> Region {
        let region = Region::whole::<T>(Storage::Scratch(self.scratch_in_use), len);
        match self.scratch.get_mut(self.scratch_in_use) {
            Some(bytes) => *bytes = region.bytes().max(*bytes),
            None => self.scratch.push(region.bytes()),
        }
        self.scratch_in_use += 1;
        region
    }

    /// Plans `step`, whose scratch is then free for later steps.
    pub(crate) fn scope<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let in_use = self.scratch_in_use;
        let result = step(self);
        self.scratch_in_use = in_use;
        result
    }

    /// Scratch of the same length and element size as `like`.
    pub(crate) fn scratch_like(&mut self, like: Region) -> Region {
        Region {
            element_bytes: like.element_bytes,
            len: like.len,
            ..self.scratch::<u8>(like.bytes())
        }
    }

    /// A small read-only array from the host. It travels with the parameters.
    pub(crate) fn table(&mut self, words: &[u32]) -> Region {
        self.tables.push(words.to_vec());
        Region::whole::<u32>(Storage::Table(self.tables.len() - 1), words.len())
    }

    /// Launches `groups` workgroups. With none, the kernel is not even compiled.
    pub(crate) fn dispatch(&mut self, kernel: impl Into<Kernel>, groups: usize) -> &mut Dispatch {
        let index = self.dispatches.len();
        self.dispatches.push(Dispatch {
            kernel: kernel.into(),
            groups,
            arrays: Vec::new(),
            params: Vec::new(),
            list: None,
        });
        &mut self.dispatches[index]
    }

    pub(super) fn launches(&self) -> impl Iterator<Item = &Dispatch> {
        self.dispatches.iter().filter(|dispatch| dispatch.groups > 0)
    }

    pub(crate) fn kernels(&self) -> impl Iterator<Item = Kernel> {
        self.launches().map(|dispatch| dispatch.kernel)
    }

    /// The bytes of scratch that a context allocates for this work.
    pub(crate) fn scratch_bytes(&self) -> u64 {
        self.scratch.iter().map(|&bytes| super::memory::allocation_size(bytes as u64)).sum()
    }
}
