//! Intervals of integers.

/// The integers from `low` to `high`, both included. Arithmetic saturates at the limits of `i64`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    pub const EMPTY: Self = Self::new(i64::MAX, i64::MIN);
    /// The integers on which double arithmetic is exact.
    pub const SAFE: Self = Self::new(1 - (1 << 53), (1 << 53) - 1);
    pub const NATURAL: Self = Self::new(0, Self::SAFE.high);
    pub const INT32: Self = Self::new(i32::MIN as i64, i32::MAX as i64);
    pub const UINT32: Self = Self::new(0, u32::MAX as i64);
    /// The lengths of strings, typed arrays and dense arrays.
    pub const LENGTH: Self = Self::new(0, i32::MAX as i64);
    pub const CODE_UNIT: Self = Self::new(0, u16::MAX as i64);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub const fn exactly(value: i64) -> Self {
        Self::new(value, value)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn within(self, outer: Self) -> bool {
        self.is_empty() || (outer.low <= self.low && self.high <= outer.high)
    }

    /// The largest absolute value.
    pub fn magnitude(self) -> i64 {
        self.low.saturating_abs().max(self.high.saturating_abs())
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn intersect(self, other: Self) -> Self {
        let both = Self::new(self.low.max(other.low), self.high.min(other.high));
        if both.is_empty() { Self::EMPTY } else { both }
    }

    /// A union in which a bound that moves jumps to the next of a few steps, so that iteration ends.
    pub fn widen(self, other: Self) -> Self {
        if self.is_empty() {
            return other;
        }
        let lows = [0, -1, Self::INT32.low].into_iter();
        let mut highs = [Self::INT32.high, Self::UINT32.high].into_iter();
        let low = lows.clone().find(|&low| low <= other.low).unwrap_or(Self::SAFE.low);
        let high = highs.find(|&high| high >= other.high).unwrap_or(Self::SAFE.high);
        Self::new(
            if other.low < self.low { low } else { self.low },
            if other.high > self.high { high } else { self.high },
        )
    }

    /// The range of a function that is monotonic in each operand.
    pub fn corners(self, other: Self, function: fn(i64, i64) -> i64) -> Self {
        let (a, b) = (function(self.low, other.low), function(self.low, other.high));
        let (c, d) = (function(self.high, other.low), function(self.high, other.high));
        Self::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    /// The range of ToInt32.
    pub fn to_int32(self) -> Self {
        self.wrap(Self::INT32, |value| i64::from(value as i32))
    }

    /// The range of ToUint32.
    pub fn to_uint32(self) -> Self {
        self.wrap(Self::UINT32, |value| i64::from(value as u32))
    }

    fn wrap(self, whole: Self, wrap: fn(i64) -> i64) -> Self {
        match self.constant() {
            Some(value) => Self::exactly(wrap(value)),
            None if self.within(whole) => self,
            None => whole,
        }
    }
}

impl std::fmt::Debug for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let bound = |bound: i64, limit| if bound == limit { String::new() } else { bound.to_string() };
        write!(f, "{}..{}", bound(self.low, Self::SAFE.low), bound(self.high, Self::SAFE.high))
    }
}
