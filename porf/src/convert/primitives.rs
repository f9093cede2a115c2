//! The codecs of types that hold no others.

use porf_runtime::{BigInt, Value as Raw};

use super::{Decode, Encode, Source};
use crate::access::Core;
use crate::argument::Pass;
use crate::bare::Immediate;
use crate::error::{Error, ErrorKind, Result};
use crate::{ReturnValue, Value};

macro_rules! immediates {
    ($($type:ty)*) => {$(
        impl Decode for $type {
            type Output = Self;

            #[inline(always)]
            fn decode(source: Source<'_>) -> Result<Self> {
                source.shallow().try_into()
            }

            #[inline]
            fn from_result(_: &Core, result: ReturnValue) -> Result<Self> {
                Self::from_pair(result)
            }
        }

        impl Immediate for $type {
            #[inline]
            fn from_pair(result: ReturnValue) -> Result<Self> {
                Self::try_from(result).map_err(|error| error.inside("result"))
            }
        }

        impl Encode<$type> for $type {
            #[inline(always)]
            fn encode(&self, core: &Core) -> Result<Raw> {
                self.keep(core)
            }
        }
    )*};
}

immediates!(bool f64 f32 i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

/// `void`, which TypeScript lets any value stand for.
impl Decode for () {
    type Output = ();

    #[inline]
    fn decode(_: Source<'_>) -> Result<()> {
        Ok(())
    }

    #[inline]
    fn from_result(_: &Core, _: ReturnValue) -> Result<()> {
        Ok(())
    }
}

impl Encode<()> for () {
    #[inline]
    fn encode(&self, _: &Core) -> Result<Raw> {
        Ok(Raw::UNDEFINED)
    }
}

/// A result whose type is not declared.
impl Decode for ReturnValue {
    type Output = Self;

    fn decode(source: Source<'_>) -> Result<Self> {
        match source {
            Source::Js(core, raw) => Ok(core.vm.to_pair(raw)).map(|(value, r#type)| Self { value, r#type }),
            Source::Plain(_) => Ok(source.shallow()),
            Source::Text(_) => Err(source.is_no("ReturnValue")),
        }
    }

    #[inline]
    fn from_result(_: &Core, result: Self) -> Result<Self> {
        Ok(result)
    }
}

impl Immediate for ReturnValue {
    #[inline]
    fn from_pair(result: Self) -> Result<Self> {
        Ok(result)
    }
}

impl Decode for Value {
    type Output = Self;

    fn decode(source: Source<'_>) -> Result<Self> {
        Self::new(source)
    }
}

impl Encode<Value> for Value {
    #[inline]
    fn encode(&self, core: &Core) -> Result<Raw> {
        self.raw(core)
    }
}

impl Decode for String {
    type Output = Self;

    #[inline(always)]
    fn decode(source: Source<'_>) -> Result<Self> {
        source.short_ascii().map_or_else(
            || source.text().map(Self::from),
            |text| source.check_allocator(text.len()).map(|()| text.into()),
        )
    }
}

impl Encode<String> for str {
    #[inline]
    fn encode(&self, core: &Core) -> Result<Raw> {
        core.catch(core.vm.string(self)).map(Raw::from)
    }
}

impl Encode<String> for String {
    #[inline]
    fn encode(&self, core: &Core) -> Result<Raw> {
        Encode::<String>::encode(self.as_str(), core)
    }
}

impl Decode for i128 {
    type Output = Self;

    fn decode(source: Source<'_>) -> Result<Self> {
        let Source::Js(core, raw) = source else { return Err(source.is_no("i128")) };
        let exact = match big_integer(core, raw.as_bigint().ok_or_else(|| source.is_no("i128"))?)? {
            (true, magnitude) => 0i128.checked_sub_unsigned(magnitude),
            (false, magnitude) => magnitude.try_into().ok(),
        };
        exact.ok_or_else(too_wide)
    }
}

impl Encode<i128> for i128 {
    fn encode(&self, core: &Core) -> Result<Raw> {
        new_big_integer(core, *self < 0, self.unsigned_abs())
    }
}

/// Whether it is negative, and its magnitude.
pub(crate) fn big_integer(core: &Core, value: BigInt) -> Result<(bool, u128)> {
    let digits = Some(value.digits(core.vm)).filter(|digits| digits.len() <= 4).ok_or_else(too_wide)?;
    Ok((value.is_negative(core.vm), digits.iter().rev().fold(0, |high, &digit| high << 32 | u128::from(digit))))
}

pub(crate) fn new_big_integer(core: &Core, is_negative: bool, magnitude: u128) -> Result<Raw> {
    porf_runtime::builtins::bigint::install(core.vm);
    core.catch(core.vm.new_bigint(is_negative, &[0, 32, 64, 96].map(|shift| (magnitude >> shift) as u32)))
        .map(Raw::from)
}

fn too_wide() -> Error {
    Error::new(ErrorKind::Conversion, "the BigInt does not fit in 128 bits")
}
