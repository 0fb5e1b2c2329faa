//! One launch of a kernel, with its arrays and parameters by name.

use std::ops::Range;

use super::region::Region;
use crate::element::{Format, Kind};
use crate::error::{Error, Result};
use crate::shader::{Interface, Kernel, Param};

/// The effort of a thread whose work does not grow with its parameters.
const USUAL_EFFORT: usize = 16;

/// It must give exactly the arrays and the parameters that its variant declares.
#[derive(Debug)]
pub(crate) struct Dispatch {
    pub kernel: Kernel,
    pub groups: usize,
    pub(super) effort: usize,
    pub(super) has_shortcuts: bool,
    /// If the GPU may find nothing for this to do: the kernel whose pace stands for its own.
    pub(super) pacer: Option<Kernel>,
    pub(super) arrays: Vec<(&'static str, Region)>,
    /// `None` for a value that does not fit a `u32`. A list has an entry for each of its words.
    params: Vec<(&'static str, Option<u32>)>,
}

/// Some of a dispatch's workgroups. None waits for another, so any may run in a later submission.
#[derive(Clone, Debug)]
pub(crate) struct Slice<'a> {
    pub dispatch: &'a Dispatch,
    pub groups: Range<usize>,
    /// Whether the kernel must take none of its shortcuts.
    pub thorough: bool,
}

impl Dispatch {
    pub(crate) fn whole(&self) -> Slice<'_> {
        Slice { dispatch: self, groups: 0..self.groups, thorough: false }
    }

    pub(crate) fn new(kernel: Kernel, groups: usize) -> Self {
        let (arrays, params) = (Vec::with_capacity(8), Vec::with_capacity(24));
        Self {
            kernel,
            groups,
            effort: USUAL_EFFORT,
            has_shortcuts: false,
            pacer: None,
            arrays,
            params,
        }
    }

    pub(super) fn paced_as(&self) -> Kernel {
        self.pacer.unwrap_or(self.kernel)
    }

    /// `None` binds nothing, for an array that only other variants have.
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

    /// Gives what `wgsl/lib/counted.wgsl` declares.
    pub(crate) fn counted_by(&mut self, count: Option<Region>) -> &mut Self {
        self.bind("gpu_count", count.unwrap_or(Region::EMPTY)).set("counted", count.is_some())
    }

    /// Gives `params.value`, a `Format` of `wgsl/lib/elements.wgsl`.
    pub(crate) fn value_format(&mut self, format: Format) -> &mut Self {
        self.set_format(["value.bits", "value.exponent_bits", "value.sign"], format)
    }

    /// Gives `params.result`, likewise.
    pub(crate) fn result_format(&mut self, format: Format) -> &mut Self {
        self.set_format(["result.bits", "result.exponent_bits", "result.sign"], format)
    }

    pub(crate) fn set_format(
        &mut self,
        [bits, exponent, sign]: [&'static str; 3],
        format: Format,
    ) -> &mut Self {
        let sign_bit = u32::from(format.kind != Kind::Unsigned) << 31;
        self.set(bits, format.bits()).set(exponent, format.exponent_bits()).set(sign, sign_bit)
    }

    /// Gives the low and the high word of a pair.
    pub(crate) fn set_pair(&mut self, [low, high]: [&'static str; 2], pair: u64) -> &mut Self {
        self.set(low, pair as u32).set(high, pair >> 32)
    }

    /// Gives a parameter that is a vector, or an array of `vec4u`.
    pub(crate) fn set_list(
        &mut self,
        name: &'static str,
        words: impl IntoIterator<Item = impl TryInto<u32>>,
    ) -> &mut Self {
        words.into_iter().fold(self, |dispatch, word| dispatch.set(name, word))
    }

    /// Says roughly how many loads or rounds of a loop each thread makes, where that can be many.
    pub(crate) fn effort(&mut self, steps: usize) -> &mut Self {
        self.effort = USUAL_EFFORT + steps;
        self
    }

    /// Says that some data spares most of the effort, unless the kernel's `params.thorough` is set.
    pub(crate) fn with_shortcuts(&mut self) -> &mut Self {
        self.has_shortcuts = true;
        self
    }

    /// Applies a function that gives what some part of the kernel's WGSL declares.
    pub(crate) fn with(&mut self, part: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        part(self)
    }

    /// The region of each of the kernel's arrays.
    pub(crate) fn regions(&self, interface: &Interface) -> Result<Vec<Region>> {
        let declared = interface.arrays.iter().map(|array| array.name.as_str());
        self.check_declared(&self.arrays, declared.clone())?;
        let region = |name| self.arrays.iter().find(|(given, _)| *given == name);
        declared.map(|name| Ok(region(name).ok_or_else(|| self.lacks(name))?.1)).collect()
    }

    /// Appends the kernel's parameters to `words`. `leads` is where each array starts in its binding.
    pub(crate) fn write_params(
        &self,
        interface: &Interface,
        leads: &[u32],
        Slice { groups, thorough, .. }: &Slice<'_>,
        words: &mut Vec<u32>,
    ) -> Result<()> {
        for (at, array) in interface.arrays.iter().enumerate() {
            if leads[at] != 0 && !interface.params.contains(&Param::Lead(at)) {
                return Err(self.lacks(&format!("{}_at", array.name)));
            }
        }
        let mut unused = self.params.len();
        for param in &interface.params {
            match param {
                Param::Named(name) => {
                    let mut given =
                        self.params.iter().filter(|(given, _)| given == name).peekable();
                    given.peek().ok_or_else(|| self.lacks(name))?;
                    for (_, value) in given {
                        words.push(value.ok_or_else(|| self.lacks(name))?);
                        unused -= 1;
                    }
                }
                Param::Lead(array) => words.push(leads[*array]),
                Param::FirstGroup => words.push(groups.start as u32),
                Param::EndGroup => words.push(groups.end as u32),
                Param::Thorough => words.push(u32::from(*thorough)),
                Param::Listed => {}
                Param::Padding => words.push(0),
            }
        }
        let declared = interface.params.iter().filter_map(|param| match param {
            Param::Named(name) => Some(name.as_str()),
            _ => None,
        });
        // The search is slow enough to show in a short call.
        if unused == 0 { Ok(()) } else { self.check_declared(&self.params, declared) }
    }

    fn check_declared<'a, T>(
        &self,
        given: &[(&str, T)],
        declared: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<()> {
        match given.iter().find(|(name, _)| declared.clone().all(|known| known != *name)) {
            Some((name, _)) => Err(Error::internal(format!("{:?} takes no `{name}`", self.kernel))),
            None => Ok(()),
        }
    }

    fn lacks(&self, name: &str) -> Error {
        Error::internal(format!("{:?} has no valid `{name}`", self.kernel))
    }
}
