//! Joins WGSL pieces behind a generated header.

use super::directives::{Definitions, expand};
use crate::error::{Error, Result};

/// The recipe for one kernel variant. WGSL needs no forward declarations, so order is free.
#[derive(Default)]
pub(crate) struct Source {
    definitions: Definitions,
    text: String,
    subgroups: bool,
}

impl Source {
    pub(crate) fn new() -> Self {
        Self::default().include(wgsl!("lib/grid.wgsl"))
    }

    /// Declares `const NAME = VALUEu`, which may also bound an unrolled loop.
    pub(crate) fn constant(mut self, name: &str, value: u32) -> Self {
        self.definitions.numbers.insert(name.into(), value);
        self.text(format!("const {name} = {value}u;"))
    }

    /// Declares `const NAME = true` or `false`, which `//#if` may also test.
    pub(crate) fn flag(mut self, name: &str, value: bool) -> Self {
        self.definitions.flags.insert(name.into(), value);
        self.text(format!("const {name} = {value};"))
    }

    /// Sets the flag `SUBGROUPS`. A variant with it on needs `Features::SUBGROUP`.
    pub(crate) fn subgroups(mut self, used: bool) -> Self {
        self.subgroups = used;
        self.flag("SUBGROUPS", used)
    }

    /// Adds a file, given by `wgsl!`.
    pub(crate) fn include(self, file: &'static str) -> Self {
        self.text(file)
    }

    /// Adds generated WGSL.
    pub(crate) fn text(mut self, text: impl AsRef<str>) -> Self {
        self.text.push_str(text.as_ref());
        self.text.push('\n');
        self
    }

    pub(crate) fn uses_subgroups(&self) -> bool {
        self.subgroups
    }

    /// The WGSL as naga takes it.
    pub(crate) fn wgsl(&self) -> Result<String> {
        let body = expand(&self.text, &self.definitions).map_err(Error::internal)?;
        // Branches on `subgroup_id` are uniform within a subgroup, which browsers cannot tell.
        let preamble = if self.subgroups { "diagnostic(off, subgroup_uniformity);\n" } else { "" };
        Ok(format!("{preamble}{body}"))
    }

    /// What must stand before [`Self::wgsl`] on this target: browsers require what naga rejects.
    pub(crate) fn target_prefix(&self) -> &'static str {
        if self.subgroups && cfg!(target_family = "wasm") { "enable subgroups;\n" } else { "" }
    }
}
