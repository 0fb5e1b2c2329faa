//! Puts a variant together from its file and a generated header.

use super::codes::{Code, NAN_BITS};
use super::declarations::complete;
use super::directives::{Definitions, expand};
use crate::error::{Error, Result};

/// The recipe for one kernel variant.
pub(crate) struct Source {
    definitions: Definitions,
    header: String,
    subgroups: bool,
}

impl Source {
    /// `wgsl/PATH.wgsl`, with `threads` to a workgroup.
    pub(super) fn new(path: &str, threads: usize) -> Self {
        let header = format!("//#import entry\n//#import {path}\n");
        let source = Self { definitions: Definitions::default(), header, subgroups: false };
        source.constant("THREADS", threads).constant("NAN_BITS", NAN_BITS as usize)
    }

    /// Declares `const NAME = VALUEu`, which may also bound an unrolled loop.
    pub(super) fn constant(mut self, name: &str, value: usize) -> Self {
        self.definitions.numbers.insert(name.into(), value as u32);
        self.text(&format!("const {name} = {value}u;"))
    }

    /// Declares `const NAME = true` or `false`, which `//#if` may also test.
    pub(super) fn flag(mut self, name: &str, value: bool) -> Self {
        self.definitions.flags.insert(name.into(), value);
        self.text(&format!("const {name} = {value};"))
    }

    /// Declares a flag for each variant of an enum, of which only this one is on.
    pub(super) fn choice<C: Code + PartialEq>(self, chosen: C) -> Self {
        C::ALL.iter().fold(self, |source, &code| source.flag(&code.name(), code == chosen))
    }

    /// Turns on the flag `SUBGROUPS`. The variant then needs `Features::SUBGROUP`.
    pub(super) fn with_subgroups(self) -> Self {
        Self { subgroups: true, ..self }
    }

    /// Adds generated WGSL.
    pub(super) fn text(mut self, text: &str) -> Self {
        self.header.extend([text, "\n"]);
        self
    }

    pub(crate) fn uses_subgroups(&self) -> bool {
        self.subgroups
    }

    /// The WGSL as naga takes it.
    pub(crate) fn wgsl(&self) -> Result<String> {
        let mut definitions = self.definitions.clone();
        definitions.flags.insert("SUBGROUPS".into(), self.subgroups);
        let body = complete(&expand(&self.header, &definitions).map_err(Error::internal)?);
        // Branches on `subgroup_id` are uniform within a subgroup, which browsers cannot tell.
        let preamble = if self.subgroups { "diagnostic(off, subgroup_uniformity);\n" } else { "" };
        Ok(format!("{preamble}{body}"))
    }

    /// What must stand before [`Self::wgsl`] on this target: browsers require what naga rejects.
    pub(crate) fn target_prefix(&self) -> &'static str {
        if self.subgroups && cfg!(target_family = "wasm") { "enable subgroups;\n" } else { "" }
    }
}
