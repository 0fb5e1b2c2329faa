//! A reduction and its value type as plain data, so that planning needs no generics.

use crate::shader::Total;

/// A set of the bits in `wgsl/sum/rule.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule(u32);

impl Rule {
    pub(super) const NONE: Self = Self(0);
    pub(super) const MEAN: Self = Self(1);
    pub(super) const COUNT: Self = Self(2);
    pub(super) const MIN: Self = Self(4);
    pub(super) const MAX: Self = Self(8);
    pub(super) const SIGNED: Self = Self(16);
    pub(super) const FLOAT: Self = Self(32);
    /// Results are overwritten, not joined.
    pub(super) const FRESH: Self = Self(64);

    pub(super) const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) fn has(self, any_of: Self) -> bool {
        self.0 & any_of.0 != 0
    }

    pub(super) fn total(self) -> Total {
        if self.has(Self::MIN.with(Self::MAX)) {
            Total::Word
        } else if self.has(Self::FLOAT) {
            Total::FloatDigits
        } else if self.has(Self::MEAN) {
            Total::IntegerDigits
        } else {
            Total::Word
        }
    }
}

impl From<Rule> for u32 {
    fn from(rule: Rule) -> Self {
        rule.0
    }
}

/// The mean of nothing.
pub(super) const NAN_BITS: u32 = 0x7fc0_0000;
