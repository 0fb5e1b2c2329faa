//! The types of a statistic's samples and results, and how its kernels hold a sample.

use crate::element::{Element, Format, Kind, SIGN, from_raw};
use crate::shader::Held;

#[derive(Clone, Copy, Debug)]
pub(in crate::trim) struct Types {
    pub sample: Format,
    pub result: Format,
    pub held: Held,
}

impl Types {
    pub(in crate::trim) fn of<T: Element, O: Element>() -> Self {
        let sample = Format::of::<T>();
        let is_short_integer = !sample.is_float() && sample.bytes <= 2;
        let held =
            if is_short_integer || sample == Format::F32 { Held::AsF32 } else { Held::AnyType };
        Self { sample, result: Format::of::<O>(), held }
    }

    /// What a sample is sorted as in scratch.
    pub(in crate::trim) fn in_scratch(self) -> Format {
        if self.held == Held::AsF32 { Format::F32 } else { Format::of::<u64>() }
    }

    /// The type of a scale, an offset and a scaled sample: that of [`Value::Mean`](crate::Value::Mean).
    pub(in crate::trim) fn scaled(self) -> Format {
        if self.sample.bytes < 4 || self.sample == Format::F32 { Format::F32 } else { Format::F64 }
    }

    /// Those of samples once they have been scaled. An `f32` holds them either way.
    pub(super) fn after_scaling(self) -> Self {
        if self.held == Held::AnyType { Self { sample: self.scaled(), ..self } } else { self }
    }

    /// A raw sample, or a missing one, as `wgsl/trim/parts/sample.wgsl` holds it. An `f32` is the high word.
    pub(super) fn hold(self, raw: Option<u64>) -> u64 {
        let format = self.sample;
        let is_nan = |raw: &u64| format.is_float() && raw & !SIGN > format.ends()[1];
        match (self.held, raw.filter(|raw| !is_nan(raw)), format.kind) {
            (Held::AsF32, None, _) => Format::F32.nan(),
            (Held::AnyType, None, _) => u64::MAX,
            (Held::AsF32, Some(raw), Kind::Float | Kind::BrainFloat) => raw,
            (Held::AsF32, Some(raw), Kind::Unsigned | Kind::Signed) => {
                let top = if format.kind == Kind::Signed {
                    from_raw::<i32>(raw).into()
                } else {
                    (raw >> 32) as i64
                };
                crate::element::raw((top >> (32 - format.bits())) as f32)
            }
            (Held::AnyType, Some(raw), Kind::Unsigned) => raw,
            (Held::AnyType, Some(raw), _) if format.is_float() && raw >= SIGN => {
                raw ^ (u64::MAX << (64 - format.bits()))
            }
            (Held::AnyType, Some(raw), _) => raw ^ SIGN,
        }
    }
}
