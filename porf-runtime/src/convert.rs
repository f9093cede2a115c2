//! Type conversion.

use crate::number::{integer_part, parse_number, wrap_to_int32};
use crate::{BigInt, Class, JsString, Object, Result, Unboxed, Value, Vm, atom, symbol};

pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// The preferred type of ToPrimitive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    Default,
    Number,
    String,
}

impl Vm {
    /// ToPrimitive.
    #[inline]
    pub fn to_primitive(self, value: Value, hint: Hint) -> Result {
        value.as_object().map_or(Ok(value), |object| self.object_to_primitive(object, hint))
    }

    fn object_to_primitive(self, object: Object, hint: Hint) -> Result {
        let Some(method) = self.get_method(object, symbol::toPrimitive)? else {
            return self.ordinary_to_primitive(object, hint);
        };
        let name = match hint {
            Hint::Default => atom::default,
            Hint::Number => atom::number,
            Hint::String => atom::string,
        };
        Some(self.call(method, object, &[name.into()])?)
            .filter(|result| !result.is_object())
            .ok_or_else(|| self.no_primitive())
    }

    /// OrdinaryToPrimitive.
    pub fn ordinary_to_primitive(self, object: Object, hint: Hint) -> Result {
        for name in if hint == Hint::String { [atom::toString, atom::valueOf] } else { [atom::valueOf, atom::toString] }
        {
            let method = self.get(object, name)?;
            if method.is_callable(self) {
                let result = self.call(method, object, &[])?;
                if !result.is_object() {
                    return Ok(result);
                }
            }
        }
        Err(self.no_primitive())
    }

    fn no_primitive(self) -> crate::Throw {
        self.type_error("Cannot convert object to primitive value")
    }

    /// ToBoolean.
    #[inline]
    pub fn to_boolean(self, value: Value) -> bool {
        match value.unbox() {
            Unboxed::Undefined | Unboxed::Null => false,
            Unboxed::Boolean(boolean) => boolean,
            Unboxed::Number(number) => number.abs() > 0.0,
            Unboxed::String(string) => !string.is_empty(self),
            Unboxed::BigInt(bigint) => !bigint.digits(self).is_empty(),
            Unboxed::Symbol(_) | Unboxed::Object(_) => true,
        }
    }

    /// ToNumber.
    #[inline]
    pub fn to_number(self, value: Value) -> Result<f64> {
        value.as_number().map_or_else(|| self.convert_to_number(value), Ok)
    }

    fn convert_to_number(self, value: Value) -> Result<f64> {
        let primitive = self.to_primitive(value, Hint::Number)?;
        match primitive.unbox() {
            Unboxed::String(string) => self.view(string).map(parse_number),
            Unboxed::Symbol(_) => Err(self.type_error("Cannot convert a Symbol value to a number")),
            Unboxed::BigInt(_) => Err(self.type_error("Cannot convert a BigInt value to a number")),
            _ => Ok(primitive.immediate_number()),
        }
    }

    /// ToNumeric.
    pub fn to_numeric(self, value: Value) -> Result {
        let primitive = self.to_primitive(value, Hint::Number)?;
        if primitive.is_number() || primitive.is_bigint() {
            Ok(primitive)
        } else {
            self.convert_to_number(primitive).map(Value::from)
        }
    }

    /// ToIntegerOrInfinity.
    #[inline]
    pub fn to_integer(self, value: Value) -> Result<f64> {
        value.as_int().map_or_else(|| self.to_number(value).map(integer_part), |int| Ok(int.into()))
    }

    #[inline]
    pub fn to_int32(self, value: Value) -> Result<i32> {
        value.as_int().map_or_else(|| self.to_number(value).map(wrap_to_int32), Ok)
    }

    #[inline]
    pub fn to_uint32(self, value: Value) -> Result<u32> {
        self.to_int32(value).map(|int| int as u32)
    }

    /// ToLength.
    pub fn to_length(self, value: Value) -> Result<u64> {
        Ok((self.to_number(value)? as u64).min(MAX_SAFE_INTEGER))
    }

    /// ToIndex.
    pub fn to_index(self, value: Value) -> Result<u64> {
        let integer = self.to_integer(value)?;
        if (0.0..=MAX_SAFE_INTEGER as f64).contains(&integer) {
            return Ok(integer as u64);
        }
        Err(self.error(crate::Intrinsic::RangeError, "Invalid index or length: {}", &[integer.into()]))
    }

    /// A position as `slice` takes it: from the end if negative, clamped to `length`, and `default` for `undefined`.
    pub fn to_relative_index(self, value: Value, length: u64, default: u64) -> Result<u64> {
        if value.is_undefined() {
            return Ok(default);
        }
        let integer = self.to_integer(value)?;
        Ok(if integer < 0.0 { length.saturating_sub(-integer as u64) } else { length.min(integer as u64) })
    }

    /// ToString.
    #[inline]
    pub fn to_string(self, value: Value) -> Result<JsString> {
        value.as_string().map_or_else(|| self.convert_to_string(value), Ok)
    }

    fn convert_to_string(self, value: Value) -> Result<JsString> {
        match self.to_primitive(value, Hint::String)?.unbox() {
            Unboxed::String(string) => Ok(string),
            Unboxed::Number(number) => self.number_to_string(number),
            Unboxed::Null => Ok(atom::null.string()),
            Unboxed::Boolean(boolean) => Ok(if boolean { atom::true_ } else { atom::false_ }.string()),
            Unboxed::BigInt(bigint) => self.bigint_hooks()?.to_string(self, bigint, 10),
            Unboxed::Symbol(_) => Err(self.type_error("Cannot convert a Symbol value to a string")),
            Unboxed::Undefined | Unboxed::Object(_) => Ok(atom::undefined.string()),
        }
    }

    /// ToBigInt.
    pub fn to_bigint(self, value: Value) -> Result<BigInt> {
        const REFUSAL: &str = "Cannot convert {} to a BigInt";
        let primitive = self.to_primitive(value, Hint::Number)?;
        match primitive.unbox() {
            Unboxed::BigInt(bigint) => Ok(bigint),
            Unboxed::Boolean(boolean) => self.bigint_from(false, boolean.into()),
            Unboxed::String(string) => self
                .bigint_hooks()?
                .parse(self, string)?
                .ok_or_else(|| self.error(crate::Intrinsic::SyntaxError, REFUSAL, &[primitive])),
            _ => Err(self.type_error_with(REFUSAL, &[primitive])),
        }
    }

    /// The `typeof` operator.
    pub fn type_of(self, value: Value) -> JsString {
        let name = match value.unbox() {
            Unboxed::Undefined => atom::undefined,
            Unboxed::Boolean(_) => atom::boolean,
            Unboxed::Number(_) => atom::number,
            Unboxed::String(_) => atom::string,
            Unboxed::Symbol(_) => atom::symbol,
            Unboxed::BigInt(_) => atom::bigint,
            Unboxed::Object(object) if object.is(self, Class::Function) => atom::function,
            Unboxed::Object(_) | Unboxed::Null => atom::object,
        };
        name.string()
    }
}

impl Value {
    /// ToNumber of a value that is no cell.
    #[inline]
    pub(crate) fn immediate_number(self) -> f64 {
        self.as_number().unwrap_or(if self.is_undefined() { f64::NAN } else { self.payload().into() })
    }
}
