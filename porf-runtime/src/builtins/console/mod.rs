//! `console`.

mod heading;
mod inspect;
mod layout;
mod table;
mod text;

use self::inspect::{USUAL_DEPTH, inspect};
pub use self::table::table;
use self::text::{Part, indent, text};
use crate::number::{parse_decimal, parse_digits};
use crate::{
    Call, Class, JsString, Key, Object, Prototype, Result, Root, Stream, StringBuilder, Value, Values, Vm, atom,
};

/// The items of the record at `Root::Console`.
const INDENTATION: u32 = 0;
const COUNTERS: u32 = 1;
const STOPWATCHES: u32 = 2;

fn state(vm: Vm) -> Result<Values> {
    match vm.root(Root::Console).and_then(Value::as_values) {
        Some(state) => Ok(state),
        None => vm.new_values(3).inspect(|&state| vm.set_root(Root::Console, state)),
    }
}

fn indentation(vm: Vm) -> usize {
    let state = vm.root(Root::Console).and_then(Value::as_values);
    state.and_then(|state| state.get(vm, INDENTATION).as_number()).unwrap_or(0.0) as usize
}

fn write_line(vm: Vm, stream: Stream, mut line: JsString) -> Result {
    if let spaces @ 1.. = indentation(vm) {
        line = text!(vm, Part::Spaces(spaces), indent(vm, line, spaces)?)?;
    }
    vm.check_room(line.len(vm).saturating_mul(3))?;
    if let Some(console) = vm.state().exchange.console {
        return console(vm, stream, &vm.view(line)?.to_utf8_lossy());
    }
    (vm.host().write)(stream, vm.view(text!(vm, line, "\n")?)?.to_utf8_lossy().as_bytes());
    Ok(Value::UNDEFINED)
}

/// The arguments as one line: each specifier in the first takes one of the others, and the rest follow.
fn format(vm: Vm, arguments: &[Value]) -> Result<JsString> {
    let (mut line, mut rest) = (StringBuilder::new(vm), arguments);
    if let [first, others @ ..] = arguments
        && let Some(template) = first.as_string().filter(|_| !others.is_empty())
    {
        rest = others;
        let mut units = vm.view(template)?.units().peekable();
        while let Some(unit) = units.next() {
            let specifier = units.peek().filter(|_| unit == b'%'.into()).and_then(|&next| u8::try_from(next).ok());
            match (specifier, rest) {
                (Some(b'%'), _) => line.push(units.next().unwrap_or(unit))?,
                (Some(specifier), [value, later @ ..]) if b"sdifjoOc".contains(&specifier) => {
                    line.push_string(substitute(vm, specifier, *value)?)?;
                    units.next();
                    rest = later;
                }
                _ => line.push(unit)?,
            }
        }
    }
    for (index, &value) in rest.iter().enumerate() {
        line.push_str(if index == 0 && rest.len() == arguments.len() { "" } else { " " })?;
        line.push_string(value.as_string().map_or_else(|| inspect(vm, value, USUAL_DEPTH), Ok)?)?;
    }
    line.finish()
}

fn substitute(vm: Vm, specifier: u8, value: Value) -> Result<JsString> {
    let number = match specifier {
        b'c' => return Ok(JsString::EMPTY),
        b'o' => return inspect(vm, value, 2 * USUAL_DEPTH),
        b'O' | b'j' => return inspect(vm, value, USUAL_DEPTH),
        b's' if value.is_string() || value.is_callable(vm) || has_own_way_to_text(vm, value)? => {
            return vm.to_string(value);
        }
        b's' => return inspect(vm, value, 0),
        b'd' | b'i' if value.is_bigint() => return inspect(vm, value, 0),
        _ if value.is_symbol() => f64::NAN,
        b'd' => vm.to_number(value)?,
        b'f' => parse_decimal(vm.view(vm.to_string(value)?)?.trim_start()).map_or(f64::NAN, |(number, _)| number),
        _ => leading_integer(vm, vm.to_string(value)?)?,
    };
    inspect(vm, number.into(), 0)
}

/// Whether it is an object whose `toString` the program wrote.
fn has_own_way_to_text(vm: Vm, value: Value) -> Result<bool> {
    let method = value.as_object().map(|object| vm.get(object, atom::toString)).transpose()?;
    Ok(method.and_then(|method| method.of_class(vm, Class::Function)).is_some_and(|it| it.compiled_info(vm).is_some()))
}

fn leading_integer(vm: Vm, text: JsString) -> Result<f64> {
    let text = vm.view(text)?.trim_start();
    let sign = text.get(0).filter(|&unit| unit == b'-'.into() || unit == b'+'.into());
    Ok(match parse_digits(text.slice(usize::from(sign.is_some())..text.len()), 10) {
        (_, 0) => f64::NAN,
        (number, _) if sign == Some(b'-'.into()) => -number,
        (number, _) => number,
    })
}

pub fn log(vm: Vm, call: &Call) -> Result {
    write_line(vm, Stream::Output, format(vm, call.args)?)
}

pub fn error(vm: Vm, call: &Call) -> Result {
    write_line(vm, Stream::Error, format(vm, call.args)?)
}

fn report(vm: Vm, heading: &str, arguments: &[Value]) -> Result {
    let separator = if arguments.is_empty() { "" } else { ": " };
    write_line(vm, Stream::Error, text!(vm, heading, separator, format(vm, arguments)?)?)
}

pub fn trace(vm: Vm, call: &Call) -> Result {
    report(vm, "Trace", call.args)
}

pub fn assert(vm: Vm, call: &Call) -> Result {
    if vm.to_boolean(call.arg(0)) { Ok(Value::UNDEFINED) } else { report(vm, "Assertion failed", call.rest(1)) }
}

pub fn dir(vm: Vm, call: &Call) -> Result {
    let depth =
        match call.arg(1).as_object().map_or(Ok(Value::UNDEFINED), |options| vm.get(options, vm.key("depth")?))? {
            Value::UNDEFINED => USUAL_DEPTH,
            Value::NULL => usize::MAX,
            depth => vm.to_number(depth)? as usize,
        };
    write_line(vm, Stream::Output, inspect(vm, call.arg(0), depth)?)
}

pub fn group(vm: Vm, call: &Call) -> Result {
    if !call.args.is_empty() {
        log(vm, call)?;
    }
    state(vm)?.set(vm, INDENTATION, indentation(vm) + 2);
    Ok(Value::UNDEFINED)
}

pub fn group_end(vm: Vm, _: &Call) -> Result {
    state(vm)?.set(vm, INDENTATION, indentation(vm).saturating_sub(2));
    Ok(Value::UNDEFINED)
}

/// A counter or a stopwatch: a number that is kept under the label in the first argument.
struct Labelled {
    all: Object,
    label: JsString,
    key: Key,
    number: Option<f64>,
}

impl Labelled {
    fn find(vm: Vm, call: &Call, kind: u32) -> Result<Self> {
        let label = vm.to_string(call.arg(0).defined().unwrap_or(atom::default.into()))?;
        let (state, key) = (state(vm)?, vm.string_key(label)?);
        let all = match state.get(vm, kind).as_object() {
            Some(all) => all,
            None => vm.new_object_with(Prototype::NULL, 0).inspect(|&all| state.set(vm, kind, all))?,
        };
        Ok(Labelled { all, label, key, number: vm.get(all, key)?.as_number() })
    }

    fn warn(&self, vm: Vm, problem: &str) -> Result {
        write_line(vm, Stream::Error, text!(vm, "Warning: the label '", self.label, "' ", problem)?)
    }
}

pub fn count(vm: Vm, call: &Call) -> Result {
    let counter = Labelled::find(vm, call, COUNTERS)?;
    let count = counter.number.unwrap_or(0.0) as usize + 1;
    vm.set(counter.all, counter.key, count)?;
    write_line(vm, Stream::Output, text!(vm, counter.label, ": ", count)?)
}

pub fn count_reset(vm: Vm, call: &Call) -> Result {
    let counter = Labelled::find(vm, call, COUNTERS)?;
    vm.delete_or_throw(counter.all, counter.key).map(Value::from)
}

pub fn time(vm: Vm, call: &Call) -> Result {
    match Labelled::find(vm, call, STOPWATCHES)? {
        watch if watch.number.is_some() => watch.warn(vm, "is already being timed"),
        watch => vm.set(watch.all, watch.key, (vm.host().monotonic)()).map(Value::from),
    }
}

fn log_time(vm: Vm, watch: &Labelled, arguments: &[Value]) -> Result {
    let Some(start) = watch.number else { return watch.warn(vm, "is not being timed") };
    let elapsed = (vm.host().monotonic)() - start;
    let (thousandths, unit) = if elapsed < 1000.0 { (1000.0 * elapsed, "ms") } else { (elapsed, "s") };
    let amount = vm.number_to_string(libm::round(thousandths) / 1000.0)?;
    let separator = if arguments.is_empty() { "" } else { " " };
    write_line(vm, Stream::Output, text!(vm, watch.label, ": ", amount, unit, separator, format(vm, arguments)?)?)
}

pub fn time_log(vm: Vm, call: &Call) -> Result {
    log_time(vm, &Labelled::find(vm, call, STOPWATCHES)?, call.rest(1))
}

pub fn time_end(vm: Vm, call: &Call) -> Result {
    let watch = Labelled::find(vm, call, STOPWATCHES)?;
    vm.delete_or_throw(watch.all, watch.key)?;
    log_time(vm, &watch, &[])
}
