//! `String`: the constructor, and the methods that pick or put together code units.

pub mod case;
pub mod collate;
pub mod html;
pub mod normalize;
pub mod replace;
pub mod search;
pub mod split;

use crate::{Call, Class, Intrinsic, JsString, NativeIterator, Result, StringBuilder, Value, View, Vm, atom};

/// `this` as a string, for a method that is generic.
#[inline]
fn this_string(vm: Vm, call: &Call) -> Result<JsString> {
    call.this.as_string().map_or_else(|| convert_this(vm, call.this), Ok)
}

fn convert_this(vm: Vm, this: Value) -> Result<JsString> {
    if this.is_nullish() {
        return Err(vm.type_error_with("A method of String.prototype was called on {}", &[this]));
    }
    vm.to_string(this)
}

/// A position that is clamped to `0..=length`, and `default` for `undefined`.
#[inline]
fn clamped(vm: Vm, position: Value, length: usize, default: usize) -> Result<usize> {
    match position.as_int() {
        Some(int) => Ok(length.min(int.max(0) as usize)),
        None if position.is_undefined() => Ok(default),
        None => Ok(length.min(vm.to_integer(position)? as usize)),
    }
}

/// A position that counts from the end if it is negative.
#[inline]
fn relative(vm: Vm, position: Value, length: usize, default: usize) -> Result<usize> {
    match position.as_int() {
        Some(int @ 0..) => Ok(length.min(int as usize)),
        _ => Ok(vm.to_relative_index(position, length as u64, default as u64)? as usize),
    }
}

pub fn construct(vm: Vm, call: &Call) -> Result {
    let string = match (call.args.first(), call.arg(0).as_symbol()) {
        (None, _) => JsString::EMPTY,
        (_, Some(symbol)) if call.new_target.is_undefined() => symbol.to_string(vm)?,
        (Some(&value), _) => vm.to_string(value)?,
    };
    if call.new_target.is_undefined() {
        return Ok(string.into());
    }
    Ok(vm.new_wrapper(string.into(), Some(vm.prototype_for(call, Intrinsic::StringPrototype)?))?.into())
}

pub fn from_char_code(vm: Vm, call: &Call) -> Result {
    if let [unit] = *call.args {
        return Ok(vm.code_unit_string(vm.to_int32(unit)? as u16)?.into());
    }
    let mut text = StringBuilder::new(vm);
    text.reserve(call.args.len(), false)?;
    call.args.iter().try_for_each(|&unit| text.push(vm.to_int32(unit)? as u16))?;
    Ok(text.finish()?.into())
}

pub fn from_code_point(vm: Vm, call: &Call) -> Result {
    let mut text = StringBuilder::new(vm);
    for &argument in call.args {
        let number = vm.to_number(argument)?;
        let code_point = number as u32;
        if f64::from(code_point) != number || code_point > char::MAX.into() {
            return Err(vm.error(Intrinsic::RangeError, "Invalid code point {}", &[number.into()]));
        } else if let (1, Ok(unit)) = (call.args.len(), u16::try_from(code_point)) {
            return Ok(vm.code_unit_string(unit)?.into());
        }
        text.push_code_point(code_point)?;
    }
    Ok(text.finish()?.into())
}

pub fn raw(vm: Vm, call: &Call) -> Result {
    let literals = vm.to_object(vm.get(vm.to_object(call.arg(0))?, atom::raw)?)?;
    let (count, mut substitutions) = (vm.length_of(literals)?, call.rest(1).iter());
    let mut text = StringBuilder::new(vm);
    for index in 0..count {
        text.push_string(vm.to_string(vm.get_index(literals, index)?)?)?;
        if let Some(&substitution) = substitutions.next().filter(|_| index + 1 < count) {
            text.push_string(vm.to_string(substitution)?)?;
        }
    }
    Ok(text.finish()?.into())
}

/// `toString` too.
pub fn value_of(vm: Vm, call: &Call) -> Result {
    vm.this_primitive(call.this, Class::String)
}

/// The code units of `this`, and the position that the argument gives, which is past the end if it is negative.
#[inline(always)]
fn units_and_position<'a>(vm: Vm, call: &Call, from_end: bool) -> Result<(View<'a>, usize)> {
    match (call.this.as_string(), call.arg(0).as_int()) {
        (Some(string), Some(position @ 0..)) if string.data(vm) != 0 => Ok((string.flat_view(vm), position as usize)),
        _ => convert_units_and_position(vm, call, from_end),
    }
}

#[inline(never)]
fn convert_units_and_position<'a>(vm: Vm, call: &Call, from_end: bool) -> Result<(View<'a>, usize)> {
    let string = this_string(vm, call)?;
    let position = vm.to_integer(call.arg(0))?;
    let position = if from_end && position < 0.0 { position + string.len(vm) as f64 } else { position };
    Ok((vm.view(string)?, if position < 0.0 { string.len(vm) } else { position as usize }))
}

pub fn at(vm: Vm, call: &Call) -> Result {
    let (units, position) = units_and_position(vm, call, true)?;
    units.get(position).map_or(Ok(Value::UNDEFINED), |unit| Ok(vm.code_unit_string(unit)?.into()))
}

pub fn char_at(vm: Vm, call: &Call) -> Result {
    let (units, position) = units_and_position(vm, call, false)?;
    Ok(units.get(position).map_or(Ok(JsString::EMPTY), |unit| vm.code_unit_string(unit))?.into())
}

pub fn char_code_at(vm: Vm, call: &Call) -> Result {
    let (units, position) = units_and_position(vm, call, false)?;
    Ok(units.get(position).map_or(Value::NAN, Value::from))
}

pub fn code_point_at(vm: Vm, call: &Call) -> Result {
    let (units, position) = units_and_position(vm, call, false)?;
    Ok(units.code_point(position).map_or(Value::UNDEFINED, |(code_point, _)| code_point.into()))
}

pub fn concat(vm: Vm, call: &Call) -> Result {
    let first = this_string(vm, call)?;
    Ok(call.args.iter().try_fold(first, |text, &part| vm.concat(text, vm.to_string(part)?))?.into())
}

pub fn slice(vm: Vm, call: &Call) -> Result {
    let string = this_string(vm, call)?;
    let length = string.len(vm);
    let (start, end) = (relative(vm, call.arg(0), length, 0)?, relative(vm, call.arg(1), length, length)?);
    Ok(vm.substring(string, start, end.max(start))?.into())
}

pub fn substring(vm: Vm, call: &Call) -> Result {
    let string = this_string(vm, call)?;
    let length = string.len(vm);
    let (start, end) = (clamped(vm, call.arg(0), length, 0)?, clamped(vm, call.arg(1), length, length)?);
    Ok(vm.substring(string, start.min(end), start.max(end))?.into())
}

pub fn substr(vm: Vm, call: &Call) -> Result {
    let string = this_string(vm, call)?;
    let start = relative(vm, call.arg(0), string.len(vm), 0)?;
    let left = string.len(vm) - start;
    Ok(vm.substring(string, start, start + clamped(vm, call.arg(1), left, left)?)?.into())
}

/// Variant 1 trims the start, 2 the end, and 3 both.
pub fn trim(vm: Vm, call: &Call) -> Result {
    let (string, sides) = (this_string(vm, call)?, call.variant(vm));
    let units = vm.view(string)?;
    let head = if sides & 2 != 0 { units.trim_end() } else { units };
    let kept = if sides & 1 != 0 { head.trim_start() } else { head };
    Ok(vm.substring(string, head.len() - kept.len(), head.len())?.into())
}

/// `length` code units: `string`, which is not empty, over and over.
fn cycle(vm: Vm, string: JsString, length: usize) -> Result<JsString> {
    fn fill<T: Copy>((string, units): (JsString, &mut [T]), first: &[T]) -> JsString {
        let mut filled = first.len();
        units[..filled].copy_from_slice(first);
        while filled < units.len() {
            let count = filled.min(units.len() - filled);
            units.copy_within(..count, filled);
            filled += count;
        }
        string
    }
    Ok(match vm.view(string)? {
        units if length <= units.len() => vm.substring(string, 0, length)?,
        View::Narrow(units) => fill(vm.new_narrow(length)?, units),
        View::Wide(units) => fill(vm.new_wide(length)?, units),
    })
}

pub fn repeat(vm: Vm, call: &Call) -> Result {
    let (string, count) = (this_string(vm, call)?, vm.to_integer(call.arg(0))?);
    if count < 0.0 || count.is_infinite() {
        return Err(vm.error(Intrinsic::RangeError, "Invalid count value: {}", &[count.into()]));
    }
    Ok(cycle(vm, string, string.len(vm).saturating_mul(count as usize))?.into())
}

/// Variant 0 pads the start, and 1 the end.
pub fn pad(vm: Vm, call: &Call) -> Result {
    let string = this_string(vm, call)?;
    let missing = (vm.to_integer(call.arg(0))? as usize).saturating_sub(string.len(vm));
    if missing == 0 {
        return Ok(string.into());
    }
    let filler = call.arg(1).defined().map_or(Ok(JsString::character(b' ')), |filler| vm.to_string(filler))?;
    let padding = if filler.is_empty(vm) { filler } else { cycle(vm, filler, missing)? };
    Ok(if call.variant(vm) == 0 { vm.concat(padding, string) } else { vm.concat(string, padding) }?.into())
}

/// Cuts a string into pieces with no lone surrogate, each with the lone surrogate that follows it.
fn well_formed_pieces(units: View<'_>) -> impl Iterator<Item = (View<'_>, Option<u16>)> {
    let mut rest = Some(units);
    core::iter::from_fn(move || {
        let units = rest?;
        let has_surrogate = |block: &[u16; 32]| block.iter().fold(false, |found, unit| found | (unit >> 11 == 0x1b));
        let mut end = match units {
            View::Narrow(units) => units.len(),
            View::Wide(units) => 32 * units.as_chunks().0.iter().take_while(|block| !has_surrogate(block)).count(),
        };
        while let Some((0..0xd800 | 0xe000.., width)) = units.code_point(end) {
            end += width;
        }
        rest = (end < units.len()).then(|| units.slice(end + 1..units.len()));
        Some((units.slice(0..end), units.get(end)))
    })
}

/// Changes the text between lone surrogates, which stay. It takes `change` at most `growth` bytes for a code unit.
fn map_text(vm: Vm, units: View, growth: usize, change: &dyn Fn(&str, &mut StringBuilder) -> Result<()>) -> Result {
    vm.check_room(units.len().saturating_mul(3 + growth))?;
    let mut text = StringBuilder::new(vm);
    for (piece, surrogate) in well_formed_pieces(units) {
        change(&piece.to_utf8_lossy(), &mut text)?;
        surrogate.map_or(Ok(()), |surrogate| text.push(surrogate))?;
    }
    Ok(text.finish()?.into())
}

pub fn is_well_formed(vm: Vm, call: &Call) -> Result {
    Ok(well_formed_pieces(vm.view(this_string(vm, call)?)?).all(|(_, surrogate)| surrogate.is_none()).into())
}

pub fn to_well_formed(vm: Vm, call: &Call) -> Result {
    let string = this_string(vm, call)?;
    let mut text = StringBuilder::new(vm);
    for (piece, surrogate) in well_formed_pieces(vm.view(string)?) {
        if piece.len() == string.len(vm) {
            return Ok(string.into());
        }
        text.push_view(piece)?;
        surrogate.map_or(Ok(()), |_| text.push(char::REPLACEMENT_CHARACTER as u16))?;
    }
    Ok(text.finish()?.into())
}

pub fn iterate(vm: Vm, call: &Call) -> Result {
    const STRING: u32 = 0;
    const POSITION: u32 = 1;
    fn step(vm: Vm, iterator: NativeIterator) -> Result<Option<Value>> {
        let (string, position) = (JsString::at(iterator.get(vm, STRING).payload()), iterator.get(vm, POSITION));
        let (units, position) = (vm.view(string)?, position.payload() as usize);
        let (character, width) = match units.get(position) {
            None => return Ok(None),
            Some(unit @ ..256) => (JsString::character(unit as u8), 1),
            Some(_) => {
                let width = units.code_point(position).map_or(1, |(_, width)| width);
                (vm.string_from(units.slice(position..position + width))?, width)
            }
        };
        iterator.set(vm, POSITION, Value::int((position + width) as i32));
        Ok(Some(character.into()))
    }
    let fields = [this_string(vm, call)?.into(), Value::int(0)];
    Ok(vm.new_iterator(Intrinsic::StringIteratorPrototype, step, &fields)?.into())
}
