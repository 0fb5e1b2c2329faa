//! Exact arithmetic on elements of any type, in big integers. The benchmark checks its results with this too.

use std::any::type_name;
use std::collections::BTreeMap;
use std::ops::{Add, Neg};

use num_bigint::{BigInt, BigUint, Sign};
use rankfold::Element;

/// A total counts in 2 to minus this power, the least subnormal `f64`.
pub const FRACTION_BITS: u32 = 1074;

/// How the bits of a type are read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub bits: u32,
    /// 0 for integers.
    pub exponent_bits: u32,
    pub is_signed: bool,
}

/// An exact value, or what infinities and NaN force.
#[derive(Clone, Debug, PartialEq)]
pub enum Total {
    Finite(BigInt),
    Infinite(Sign),
    Nan,
}

pub fn bits_of<T: Element>(element: T) -> u64 {
    let mut bytes = [0; 8];
    bytes[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&element));
    u64::from_le_bytes(bytes)
}

/// From the low bits.
pub fn from_bits<T: Element>(bits: u64) -> T {
    bytemuck::pod_read_unaligned(&bits.to_le_bytes()[..size_of::<T>()])
}

pub fn total<T: Element>(terms: &[T]) -> Total {
    Layout::of::<T>().total(terms.iter().map(|&term| bits_of(term)))
}

/// The `O` nearest to `total / count`.
pub fn nearest<O: Element>(total: &Total, count: u64) -> O {
    from_bits(Layout::of::<O>().nearest(total, count))
}

impl Total {
    pub const ZERO: Self = Self::Finite(BigInt::ZERO);
}

impl Add for Total {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        match (self, other) {
            (Self::Finite(a), Self::Finite(b)) => Self::Finite(a + b),
            (Self::Finite(_), special) | (special, Self::Finite(_)) => special,
            (a, b) if a == b => a,
            _ => Self::Nan,
        }
    }
}

impl Neg for Total {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Finite(units) => Self::Finite(-units),
            Self::Infinite(sign) => Self::Infinite(-sign),
            Self::Nan => Self::Nan,
        }
    }
}

impl Layout {
    /// By name, since the benchmark is also built on a release that lacks some of the types.
    pub fn of<T: Element>() -> Self {
        let name = type_name::<T>().rsplit(':').next().unwrap();
        let exponent_bits = match name {
            "f16" => 5,
            "bf16" | "f32" => 8,
            "f64" => 11,
            _ => 0,
        };
        Self { bits: 8 * size_of::<T>() as u32, exponent_bits, is_signed: !name.starts_with('u') }
    }

    pub fn is_float(self) -> bool {
        self.exponent_bits > 0
    }

    pub fn all(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    /// The top bit, whether it is a sign or not.
    pub fn sign(self) -> u64 {
        1 << (self.bits - 1)
    }

    pub fn fraction_bits(self) -> u32 {
        self.bits - 1 - self.exponent_bits
    }

    /// The exponent field of infinity.
    pub fn top_field(self) -> u64 {
        (1 << self.exponent_bits) - 1
    }

    pub fn infinity(self) -> u64 {
        self.top_field() << self.fraction_bits()
    }

    /// What stands for no result.
    pub fn nan(self) -> u64 {
        if self.is_float() { self.infinity() | 1 << (self.fraction_bits() - 1) } else { 0 }
    }

    pub fn is_nan(self, bits: u64) -> bool {
        self.is_float() && bits & !self.sign() > self.infinity()
    }

    /// A number that rises with the value, with `-0` below `+0`.
    pub fn rank(self, bits: u64) -> i128 {
        match self.is_signed && bits >= self.sign() {
            true if self.is_float() => -1 - i128::from(bits - self.sign()),
            true => i128::from(bits) - (1 << self.bits),
            false => bits.into(),
        }
    }

    /// Where, in a total, the last bit of a subnormal or of an integer lies.
    fn lowest_place(self) -> u64 {
        let below_one = self.top_field() / 2 + u64::from(self.fraction_bits()) - 1;
        u64::from(FRACTION_BITS) - if self.is_float() { below_one } else { 0 }
    }

    pub fn total(self, terms: impl IntoIterator<Item = u64>) -> Total {
        let (mut special, mut by_field) = (Total::ZERO, BTreeMap::<u64, i128>::new());
        for bits in terms {
            let (size, sign) = (bits & !self.sign(), if bits >= self.sign() { -1 } else { 1 });
            let field = (size >> self.fraction_bits()).max(1) - 1;
            if !self.is_float() {
                *by_field.entry(0).or_default() += self.rank(bits);
            } else if size < self.infinity() {
                *by_field.entry(field).or_default() +=
                    sign * i128::from(size - (field << self.fraction_bits()));
            } else {
                let infinite = Total::Infinite(if sign < 0 { Sign::Minus } else { Sign::Plus });
                special = special + if self.is_nan(bits) { Total::Nan } else { infinite };
            }
        }
        let units = by_field
            .into_iter()
            .map(|(field, sum)| BigInt::from(sum) << (field + self.lowest_place()));
        special + Total::Finite(units.sum())
    }

    pub fn nearest(self, total: &Total, count: u64) -> u64 {
        self.nearest_ratio(total, &count.into())
    }

    /// The bits nearest to `total / count`, ties to even. An integer stops at the ends of its type.
    pub fn nearest_ratio(self, total: &Total, count: &BigUint) -> u64 {
        let units = match total {
            Total::Finite(units) if count.bits() > 0 => units,
            Total::Infinite(sign) if count.bits() > 0 => {
                &BigInt::from_biguint(*sign, count << 4000)
            }
            _ => return self.nan(),
        };
        let (size, is_negative) = (units.magnitude(), units.sign() == Sign::Minus);
        let spare = (size / count).bits().saturating_sub(u64::from(self.fraction_bits()) + 1);
        let place =
            if self.is_float() { spare.max(self.lowest_place()) } else { self.lowest_place() };
        let step = count << place;
        let (steps, twice_rest) = (size / &step, size % &step * 2u32);
        let up = twice_rest > step || (twice_rest == step && steps.bit(0));
        let steps = i128::try_from(steps + u32::from(up)).unwrap_or(i128::MAX);
        if !self.is_float() {
            let least = if self.is_signed { -i128::from(self.sign()) } else { 0 };
            let whole = if is_negative { -steps } else { steps };
            return whole.clamp(least, least + i128::from(self.all())) as u64 & self.all();
        }
        let size = (i128::from(place - self.lowest_place()) << self.fraction_bits()) + steps;
        size.min(self.infinity().into()) as u64 | if is_negative { self.sign() } else { 0 }
    }
}
