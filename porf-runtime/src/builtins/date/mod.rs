//! `Date` and its prototype. Field 0 of a date is its time value.

mod calendar;
mod format;
mod parse;

use alloc::string::String;

use porf_abi::builtins::date::variant::{UTC, WEEKDAY};

use self::calendar::{DATE, HOURS, MILLISECONDS, MINUTE, YEAR, Zone};
use crate::{Call, Class, Hint, Intrinsic, Object, Result, Value, Vm, atom};

fn local_zone(vm: Vm) -> Zone {
    Zone(vm.host().time_zone_offset)
}

fn current_time(vm: Vm) -> f64 {
    libm::floor((vm.host().now)())
}

fn time_of(vm: Vm, date: Object) -> f64 {
    date.field(vm, 0).as_number().unwrap_or(f64::NAN)
}

fn this_time(vm: Vm, call: &Call) -> Result<(Object, f64)> {
    vm.this_of_class(call.this, Class::Date).map(|date| (date, time_of(vm, date)))
}

fn store(vm: Vm, date: Object, time: f64) -> Result {
    let time = Value::number(calendar::clip(time));
    date.set_field(vm, 0, time);
    Ok(time)
}

/// The time that the arguments of `Date.UTC` or of the constructor spell, in no zone.
fn time_from_arguments(vm: Vm, call: &Call) -> Result<f64> {
    let mut fields = [f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    for (field, &argument) in fields.iter_mut().zip(call.args) {
        *field = vm.to_number(argument)?;
    }
    fields[YEAR] = calendar::full_year(fields[YEAR]);
    Ok(calendar::join(fields))
}

pub fn construct(vm: Vm, call: &Call) -> Result {
    if call.new_target.is_undefined() {
        return vm.string(&date_and_time(current_time(vm), local_zone(vm))).map(Value::from);
    }
    let time = match *call.args {
        [] => current_time(vm),
        [value] => match value.of_class(vm, Class::Date) {
            Some(date) => time_of(vm, date),
            None => {
                let primitive = vm.to_primitive(value, Hint::Default)?;
                match primitive.as_string() {
                    Some(text) => parse::parse(vm.view(text)?, local_zone(vm)),
                    None => vm.to_number(primitive)?,
                }
            }
        },
        _ => local_zone(vm).to_utc(time_from_arguments(vm, call)?),
    };
    let prototype = vm.prototype_from(call.new_target, Intrinsic::DatePrototype)?;
    vm.new_instance(Class::Date, prototype, &[calendar::clip(time).into()]).map(Value::from)
}

pub fn now(vm: Vm, _: &Call) -> Result {
    Ok(current_time(vm).into())
}

pub fn parse(vm: Vm, call: &Call) -> Result {
    Ok(parse::parse(vm.view(vm.to_string(call.arg(0))?)?, local_zone(vm)).into())
}

pub fn utc(vm: Vm, call: &Call) -> Result {
    Ok(calendar::clip(time_from_arguments(vm, call)?).into())
}

/// The field and the zone of the getter or setter that is being called.
fn field_and_zone(vm: Vm, call: &Call) -> (usize, Zone) {
    let variant = call.variant(vm);
    ((variant & !UTC).into(), if variant & UTC == 0 { local_zone(vm) } else { Zone::UTC })
}

fn read(vm: Vm, call: &Call, read: impl FnOnce(f64) -> f64) -> Result {
    let (_, time) = this_time(vm, call)?;
    Ok(if time.is_nan() { Value::NAN } else { read(time).into() })
}

pub fn get_time(vm: Vm, call: &Call) -> Result {
    read(vm, call, |time| time)
}

pub fn get(vm: Vm, call: &Call) -> Result {
    read(vm, call, |time| match field_and_zone(vm, call) {
        (field, zone) if field == WEEKDAY.into() => calendar::weekday(zone.to_local(time)) as f64,
        (field, zone) => calendar::split(zone.to_local(time))[field],
    })
}

pub fn get_year(vm: Vm, call: &Call) -> Result {
    read(vm, call, |time| calendar::split(local_zone(vm).to_local(time))[YEAR] - 1900.0)
}

pub fn get_timezone_offset(vm: Vm, call: &Call) -> Result {
    read(vm, call, |time| (time - local_zone(vm).to_local(time)) / MINUTE)
}

pub fn set_time(vm: Vm, call: &Call) -> Result {
    let (date, _) = this_time(vm, call)?;
    store(vm, date, vm.to_number(call.arg(0))?)
}

/// Each setter takes its own field, and may take the smaller ones of the date or of the time of day.
pub fn set(vm: Vm, call: &Call) -> Result {
    let ((date, time), (first, zone)) = (this_time(vm, call)?, field_and_zone(vm, call));
    let last = if first < HOURS { DATE } else { MILLISECONDS };
    let mut fields = calendar::split(if time.is_nan() { 0.0 } else { zone.to_local(time) });
    for (index, field) in fields[first..=last].iter_mut().take(call.args.len().max(1)).enumerate() {
        *field = vm.to_number(call.arg(index))?;
    }
    if time.is_nan() && first != YEAR { Ok(Value::NAN) } else { store(vm, date, zone.to_utc(calendar::join(fields))) }
}

pub fn set_year(vm: Vm, call: &Call) -> Result {
    let ((date, time), zone) = (this_time(vm, call)?, local_zone(vm));
    let mut fields = calendar::split(if time.is_nan() { 0.0 } else { zone.to_local(time) });
    fields[YEAR] = calendar::full_year(vm.to_number(call.arg(0))?);
    store(vm, date, zone.to_utc(calendar::join(fields)))
}

fn show(vm: Vm, call: &Call, format: fn(f64, Zone) -> String) -> Result {
    let (_, time) = this_time(vm, call)?;
    let text = if time.is_nan() { vm.string("Invalid Date") } else { vm.string(&format(time, local_zone(vm))) };
    text.map(Value::from)
}

fn date_and_time(time: f64, zone: Zone) -> String {
    format::date(time, zone) + " " + &format::time(time, zone)
}

pub fn to_string(vm: Vm, call: &Call) -> Result {
    show(vm, call, date_and_time)
}

pub fn to_date_string(vm: Vm, call: &Call) -> Result {
    show(vm, call, format::date)
}

pub fn to_time_string(vm: Vm, call: &Call) -> Result {
    show(vm, call, format::time)
}

pub fn to_utc_string(vm: Vm, call: &Call) -> Result {
    show(vm, call, |time, _| format::utc(time))
}

pub fn to_locale_string(vm: Vm, call: &Call) -> Result {
    show(vm, call, |time, zone| format::locale_date(time, zone) + ", " + &format::locale_time(time, zone))
}

pub fn to_locale_date_string(vm: Vm, call: &Call) -> Result {
    show(vm, call, format::locale_date)
}

pub fn to_locale_time_string(vm: Vm, call: &Call) -> Result {
    show(vm, call, format::locale_time)
}

pub fn to_iso_string(vm: Vm, call: &Call) -> Result {
    match this_time(vm, call)? {
        (_, time) if time.is_nan() => Err(vm.range_error("Invalid time value")),
        (_, time) => vm.string(&format::iso(time)).map(Value::from),
    }
}

pub fn to_json(vm: Vm, call: &Call) -> Result {
    let object = vm.to_object(call.this)?;
    match vm.to_primitive(object.into(), Hint::Number)?.as_number() {
        Some(time) if !time.is_finite() => Ok(Value::NULL),
        _ => vm.invoke(object, atom::toISOString, &[]),
    }
}

pub fn to_primitive(vm: Vm, call: &Call) -> Result {
    let object = vm.require_object(call.this, "The receiver")?;
    match call.arg(0).as_string().map(|hint| vm.view(hint)).transpose()? {
        Some(hint) if hint.is("number") => vm.ordinary_to_primitive(object, Hint::Number),
        Some(hint) if hint.is("string") || hint.is("default") => vm.ordinary_to_primitive(object, Hint::String),
        _ => Err(vm.type_error_with("Invalid hint: {}", &[call.arg(0)])),
    }
}
