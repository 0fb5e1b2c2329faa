//! What a kernel expects to be given, read from its WGSL so that Rust repeats no layout.

use naga::{AddressSpace, StorageAccess, TypeInner};

use crate::error::{Error, Result};

pub(crate) struct Interface {
    /// The members of the uniform at binding 0, in order. Each is a `u32`.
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
                (AddressSpace::Uniform, TypeInner::Struct { members, span })
                    if slot.binding == 0 && *span as usize == 4 * members.len() =>
                {
                    interface.params =
                        members.iter().filter_map(|member| member.name.clone()).collect();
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
}
