//! What a kernel expects to be given, read from its WGSL so that Rust repeats no layout.

use naga::{AddressSpace, Module, Scalar, StorageAccess, StructMember, TypeInner};

use crate::error::{Error, Result};

pub(crate) struct Interface {
    /// The name of each word of the uniform at binding 0: `len`, `rule.min_count` inside a struct
    /// that kernels share, or nothing for padding.
    pub params: Vec<String>,
    pub arrays: Vec<ArrayBinding>,
}

pub(crate) struct ArrayBinding {
    pub name: String,
    pub binding: u32,
    pub writable: bool,
}

impl Interface {
    pub(crate) fn of(wgsl: &str) -> Result<Self> {
        let module = naga::front::wgsl::parse_str(wgsl)
            .map_err(|error| Error::internal(error.emit_to_string(wgsl)))?;
        let mut interface = Self { params: Vec::new(), arrays: Vec::new() };
        for (_, global) in module.global_variables.iter() {
            let (Some(name), Some(slot)) = (&global.name, &global.binding) else { continue };
            match (global.space, &module.types[global.ty].inner) {
                (AddressSpace::Storage { access }, _) => interface.arrays.push(ArrayBinding {
                    name: name.clone(),
                    binding: slot.binding,
                    writable: access.contains(StorageAccess::STORE),
                }),
                (AddressSpace::Uniform, TypeInner::Struct { members, .. }) if slot.binding == 0 => {
                    interface.name_params(&module, members, "")?;
                }
                _ => {
                    return Err(Error::internal(format!(
                        "`{name}` is neither storage nor the parameters"
                    )));
                }
            }
        }
        Ok(interface)
    }

    fn name_params(&mut self, module: &Module, members: &[StructMember], path: &str) -> Result<()> {
        let start = self.params.len();
        for member in members {
            let name = format!("{path}{}", member.name.as_deref().unwrap_or_default());
            self.params.resize(start + member.offset as usize / 4, String::new());
            match &module.types[member.ty].inner {
                TypeInner::Scalar(Scalar::U32) => self.params.push(name),
                // A list takes all the words that follow.
                TypeInner::Array { .. } if members.last() == Some(member) => self.params.push(name),
                TypeInner::Struct { members, .. } => {
                    self.name_params(module, members, &format!("{name}."))?;
                }
                _ => return Err(Error::internal(format!("the parameter `{name}` is not a u32"))),
            }
        }
        Ok(())
    }
}
