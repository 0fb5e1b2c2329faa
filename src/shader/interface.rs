//! What a kernel expects to be given, read from its WGSL so that Rust repeats no layout.

use naga::{AddressSpace, Module, Scalar, StorageAccess, StructMember, TypeInner};

use crate::error::{Error, Result};

#[derive(Default)]
pub(crate) struct Interface {
    /// In the order of their bindings, which start at 1.
    pub arrays: Vec<ArrayBinding>,
    /// Each word of the uniform at binding 0.
    pub params: Vec<Param>,
}

pub(crate) struct ArrayBinding {
    pub name: String,
    pub writable: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Param {
    /// Set by the planner: `len`, or `rule.min_count` inside a struct. A list takes all the words
    /// that follow.
    Named(String),
    /// Where this array starts within its binding.
    Lead(usize),
    FirstGroup,
    EndGroup,
    Thorough,
    /// A later word of the list before it.
    Listed,
    Padding,
}

impl Interface {
    pub(crate) fn of(wgsl: &str) -> Result<Self> {
        let module = naga::front::wgsl::parse_str(wgsl)
            .map_err(|error| Error::internal(error.emit_to_string(wgsl)))?;
        let mut interface = Self::default();
        let mut globals = Vec::from_iter(module.global_variables.iter().map(|(_, global)| global));
        globals.sort_by_key(|global| global.binding);
        for global in globals {
            let name = global.name.clone().unwrap_or_default();
            if let AddressSpace::Storage { access } = global.space {
                let writable = access.contains(StorageAccess::STORE);
                interface.arrays.push(ArrayBinding { name, writable });
            }
        }
        let params = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Params"));
        if let Some((_, naga::Type { inner: TypeInner::Struct { members, .. }, .. })) = params {
            interface.add_params(&module, members, "")?;
        }
        Ok(interface)
    }

    fn add_params(&mut self, module: &Module, members: &[StructMember], path: &str) -> Result<()> {
        let start = self.params.len();
        for member in members {
            let name = format!("{path}{}", member.name.as_deref().unwrap_or_default());
            self.params.resize(start + member.offset as usize / 4, Param::Padding);
            match &module.types[member.ty].inner {
                TypeInner::Scalar(Scalar::U32) => self.params.push(self.param(name)),
                list @ (TypeInner::Array { .. } | TypeInner::Vector { .. }) => {
                    let words = list.size(module.to_ctx()) as usize / 4;
                    self.params.push(Param::Named(name));
                    self.params.resize(self.params.len() + words - 1, Param::Listed);
                }
                TypeInner::Struct { members, .. } => {
                    self.add_params(module, members, &format!("{name}."))?
                }
                _ => return Err(Error::internal(format!("the parameter `{name}` is not a u32"))),
            }
        }
        Ok(())
    }

    fn param(&self, name: String) -> Param {
        match self.arrays.iter().position(|array| name.strip_suffix("_at") == Some(&array.name)) {
            Some(array) => Param::Lead(array),
            None if name == "first_group" => Param::FirstGroup,
            None if name == "end_group" => Param::EndGroup,
            None if name == "thorough" => Param::Thorough,
            None => Param::Named(name),
        }
    }
}
