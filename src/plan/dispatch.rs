//! One launch of a kernel, with its arrays and parameters by name.

use super::region::Region;
use crate::error::{Error, Result};
use crate::shader::{Interface, Kernel, Param};

/// It must give exactly the arrays and the parameters that its variant declares.
#[derive(Debug)]
pub(crate) struct Dispatch {
    pub kernel: Kernel,
    pub groups: usize,
    arrays: Vec<(&'static str, Region)>,
    /// `None` for a value that does not fit a `u32`. A list has an entry for each of its words.
    params: Vec<(&'static str, Option<u32>)>,
}

impl Dispatch {
    pub(super) fn new(kernel: Kernel, groups: usize) -> Self {
        Self { kernel, groups, arrays: Vec::new(), params: Vec::new() }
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

    /// Gives a parameter that is an array of `vec4u`.
    pub(crate) fn set_list(
        &mut self,
        name: &'static str,
        words: impl Iterator<Item = usize>,
    ) -> &mut Self {
        words.fold(self, |dispatch, word| dispatch.set(name, word))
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
        words: &mut Vec<u32>,
    ) -> Result<()> {
        let declared = interface.params.iter().filter_map(|param| match param {
            Param::Named(name) => Some(name.as_str()),
            Param::Lead(_) | Param::Groups | Param::Padding => None,
        });
        self.check_declared(&self.params, declared)?;
        for (at, array) in interface.arrays.iter().enumerate() {
            if leads[at] != 0 && !interface.params.contains(&Param::Lead(at)) {
                return Err(self.lacks(&format!("{}_at", array.name)));
            }
        }
        for param in &interface.params {
            match param {
                Param::Named(name) => {
                    let mut given =
                        self.params.iter().filter(|(given, _)| given == name).peekable();
                    given.peek().ok_or_else(|| self.lacks(name))?;
                    for (_, value) in given {
                        words.push(value.ok_or_else(|| self.lacks(name))?);
                    }
                }
                Param::Lead(array) => words.push(leads[*array]),
                Param::Groups => words.push(self.groups as u32),
                Param::Padding => words.push(0),
            }
        }
        Ok(())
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
