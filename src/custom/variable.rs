//! What the caller's WGSL declares, and whether an argument suits it.

use naga::common::wgsl::TypeContext;
use naga::{AddressSpace, ArraySize, Handle, Module, ScalarKind, StorageAccess, Type, TypeInner};

use super::source::refusal;
use crate::element::{Format, Kind};
use crate::error::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Space {
    Uniform,
    Storage { writable: bool },
}

pub(super) struct Variable {
    pub name: String,
    pub space: Space,
    pub is_used: bool,
    /// In bytes, with one element in an array of no fixed length.
    pub size: u64,
    line: u32,
    type_name: String,
    /// The types of the numbers in it.
    numbers: Vec<Format>,
    /// Where its last member begins, and that member's size, or its stride if it `is_open`.
    last: [u64; 2],
    /// Whether it ends in an array of no fixed length.
    is_open: bool,
}

fn numbers_in(module: &Module, ty: Handle<Type>) -> Vec<Format> {
    match module.types[ty].inner {
        TypeInner::Array { base, .. } => numbers_in(module, base),
        TypeInner::Struct { ref members, .. } => {
            members.iter().flat_map(|member| numbers_in(module, member.ty)).collect()
        }
        TypeInner::Scalar(scalar)
        | TypeInner::Atomic(scalar)
        | TypeInner::Vector { scalar, .. }
        | TypeInner::Matrix { scalar, .. } => {
            let kind = match scalar.kind {
                ScalarKind::Sint => Kind::Signed,
                ScalarKind::Float => Kind::Float,
                _ => Kind::Unsigned,
            };
            vec![Format { kind, bytes: scalar.width.into() }]
        }
        _ => Vec::new(),
    }
}

impl Variable {
    /// `None` for one that takes no binding, or is never used.
    pub(super) fn of(
        wgsl: &str,
        module: &Module,
        handle: Handle<naga::GlobalVariable>,
        is_used: bool,
    ) -> Result<Option<Self>> {
        let (global, span) =
            (&module.global_variables[handle], module.global_variables.get_span(handle));
        let (name, ty) = (global.name.clone().unwrap_or_default(), &module.types[global.ty].inner);
        let numbers = numbers_in(module, global.ty);
        let space = match global.space {
            AddressSpace::Private | AddressSpace::WorkGroup => return Ok(None),
            AddressSpace::Uniform if !numbers.is_empty() => Space::Uniform,
            AddressSpace::Storage { access } if !numbers.is_empty() => {
                Space::Storage { writable: access.contains(StorageAccess::STORE) }
            }
            _ if !is_used => return Ok(None),
            _ => {
                let message = format!("`{name}` is neither a storage array nor a uniform");
                return Err(refusal(wgsl, Some(span), message));
            }
        };
        let last_member = match ty {
            TypeInner::Struct { members, .. } => members.last(),
            _ => None,
        };
        let (start, last) =
            last_member.map_or((0, ty), |last| (last.offset, &module.types[last.ty].inner));
        Ok(Some(Self {
            name,
            space,
            is_used,
            size: ty.size(module.to_ctx()).into(),
            line: span.location(wgsl).line_number,
            type_name: module.to_ctx().type_to_string(global.ty),
            numbers,
            last: [start, last.size(module.to_ctx())].map(u64::from),
            is_open: matches!(last, TypeInner::Array { size: ArraySize::Dynamic, .. }),
        }))
    }

    pub(super) fn is_writable(&self) -> bool {
        self.space == Space::Storage { writable: true }
    }

    pub(super) fn refusal(&self, reason: impl Into<String>) -> Error {
        Error::BadBinding { name: self.name.clone(), line: Some(self.line), reason: reason.into() }
    }

    pub(super) fn check_array(&self, format: Format, bytes: u64) -> Result<()> {
        let (&Self { size, last: [start, stride], .. }, len) = (self, bytes / format.bytes as u64);
        let type_name = &self.type_name;
        let wrong_size =
            |rule| format!("the array's {len} `{format}` take {bytes} bytes, but {rule}");
        Err(self.refusal(if self.space == Space::Uniform {
            "it is a uniform, so give it with `uniform`".into()
        } else if !self.numbers.contains(&format) {
            format!("it is `{type_name}`, but the array holds `{format}`; cast that if its bits are meant")
        } else if !self.is_open && bytes != size {
            wrong_size(format!("`{type_name}` takes {size}"))
        } else if self.is_open && bytes > 0 && bytes < size {
            wrong_size(format!("`{type_name}` takes at least {size}"))
        } else if self.is_open && bytes > 0 && !(bytes - start).is_multiple_of(stride) {
            wrong_size(format!("the elements of `{type_name}` lie {stride} bytes apart, from byte {start}"))
        } else {
            return Ok(());
        }))
    }

    /// `format` is known of numbers and arrays of them. Padding at the end may be left out.
    pub(super) fn check_uniform(&self, format: Option<Format>, bytes: u64) -> Result<()> {
        let (least, type_name) = (self.last[0] + self.last[1], &self.type_name);
        Err(self.refusal(if self.space != Space::Uniform {
            "it is a storage array, so give it with `bind`".into()
        } else if let Some(format) = format.filter(|format| !self.numbers.contains(format)) {
            format!("it is `{type_name}`, but the value holds `{format}`")
        } else if !(least..=self.size).contains(&bytes) {
            let size = self.size;
            format!(
                "the value has {bytes} bytes, but `{type_name}` has {size}, with WGSL's padding"
            )
        } else {
            return Ok(());
        }))
    }
}
