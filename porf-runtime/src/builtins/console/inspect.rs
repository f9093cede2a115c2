//! Shows any value as Node's `util.inspect` does. It calls no getter of the value's own, and no trap of a proxy.

use super::heading::{self, Names};
use super::layout::{Block, LINE_WIDTH};
use super::text::{LOWER_HEX, Part, join, push_hex, quote, text};
use crate::builtins::{collections, promise};
use crate::{Class, Intrinsic, JsString, Key, List, Object, Result, StringBuilder, Unboxed, Value, Vm, atom};

pub const USUAL_DEPTH: usize = 2;
const MAX_ITEMS: usize = 100;
const MAX_CHARACTERS: usize = 10_000;
/// An object shares a line with its entries only if the last of them nests less deeply than this.
const COMPACT_LEVELS: usize = 3;

pub fn inspect(vm: Vm, value: Value, max_depth: usize) -> Result<JsString> {
    Inspector { vm, max_depth, open: List::new(), cycles: List::new(), latest_depth: 0 }.value(value)
}

struct Inspector {
    vm: Vm,
    max_depth: usize,
    /// The objects around the value that is being shown.
    open: List,
    /// The objects that have been found inside themselves.
    cycles: List,
    latest_depth: usize,
}

impl Inspector {
    fn indentation(&self) -> usize {
        2 * self.open.len()
    }

    fn value(&mut self, value: Value) -> Result<JsString> {
        let vm = self.vm;
        match value.unbox() {
            Unboxed::Object(object) => self.object(object),
            Unboxed::String(string) => self.string(string),
            Unboxed::Symbol(symbol) => symbol.to_string(vm),
            Unboxed::BigInt(_) => text!(vm, vm.to_string(value)?, "n"),
            Unboxed::Number(number) if number == 0.0 && number.is_sign_negative() => vm.string("-0"),
            _ => vm.to_string(value),
        }
    }

    /// A string that is too long for its line is broken where it has line breaks.
    fn string(&self, string: JsString) -> Result<JsString> {
        let (vm, length) = (self.vm, string.len(self.vm).min(MAX_CHARACTERS));
        let (mut rest, mut lines) = (vm.view(string)?.slice(0..length), List::<Value>::new());
        let is_long = length > 16 && length + self.indentation() + 4 > LINE_WIDTH;
        while !rest.is_empty() || lines.is_empty() {
            let end = rest.units().position(|unit| is_long && unit == b'\n'.into()).map_or(rest.len(), |at| at + 1);
            lines.push(vm, quote(vm, rest.slice(0..end))?)?;
            rest = rest.slice(end..rest.len());
        }
        let shown = join(vm, &lines, text!(vm, " +\n", Part::Spaces(self.indentation() + 2))?)?;
        match string.len(vm) - length {
            0 => Ok(shown),
            more => text!(vm, shown, "... ", counted(vm, more, " more character")?),
        }
    }

    fn object(&mut self, mut object: Object) -> Result<JsString> {
        let vm = self.vm;
        vm.check_stack()?;
        while object.is_proxy(vm) {
            let Some((target, _)) = object.proxy_parts(vm) else { return vm.string("<Revoked Proxy>") };
            object = target;
        }
        if self.open.contains(&object.value()) {
            if self.cycle_number(object).is_none() {
                self.cycles.push(vm, object)?;
            }
            return text!(vm, "[Circular *", self.cycle_number(object).unwrap_or(0), "]");
        }

        let (class, names, keys) = (object.class(vm), Names::of(vm, object)?, shown_keys(vm, object)?);
        let (size, summary) = (size(vm, object), self.summary(object, &names)?);
        let is_list = matches!(class, Class::Array | Class::TypedArray);
        let head = match summary {
            Some(summary) if keys.is_empty() => return Ok(summary),
            Some(summary) => summary,
            None if class == Class::Arguments => vm.string("[Arguments]")?,
            None if names.is(vm, if is_list { "Array" } else { "Object" })? => JsString::EMPTY,
            None => names.title(vm, class, size)?,
        };
        let opening = text!(vm, head, if head.is_empty(vm) { "" } else { " " }, if is_list { "[" } else { "{" })?;
        if keys.is_empty() && size.unwrap_or(0) == 0 && !has_hidden_entries(class) {
            return text!(vm, opening, if is_list { "]" } else { "}" });
        }
        let depth = self.open.len();
        if depth > self.max_depth {
            let title = names.title(vm, class, None)?;
            return if names.constructor.is_some() { text!(vm, "[", title, "]") } else { Ok(title) };
        }

        let uncounted = usize::from(summary.is_some());
        let mut block = Block { opening, uncounted, entries: List::new(), is_list, is_numeric: true, is_cut: false };
        self.latest_depth = depth;
        self.open.push(vm, object)?;
        self.contents(object, size.unwrap_or(0), &mut block)?;
        for &key in keys.iter() {
            let entry = text!(vm, key_text(vm, object, key)?, ": ", self.property(object, key)?)?;
            block.entries.push(vm, entry)?;
            block.is_numeric = false;
        }
        self.open.pop();
        if let Some(number) = self.cycle_number(object) {
            (block.opening, block.uncounted) = (text!(vm, "<ref *", number, "> ", opening)?, 1);
        }
        block.lay_out(vm, self.indentation(), self.latest_depth - depth < COMPACT_LEVELS)
    }

    fn cycle_number(&self, object: Object) -> Option<usize> {
        self.cycles.iter().position(|&known| known == object.value()).map(|index| index + 1)
    }

    /// For the objects that need no braces unless they have properties.
    fn summary(&mut self, object: Object, names: &Names) -> Result<Option<JsString>> {
        let vm = self.vm;
        Ok(Some(match object.class(vm) {
            Class::Function => heading::function(vm, object)?,
            Class::Error | Class::DomException => heading::error(vm, object, names, self.indentation())?,
            Class::Date => heading::date(vm, object)?,
            Class::RegExp => heading::regexp(vm, object)?,
            class @ (Class::Boolean | Class::Number | Class::String | Class::Symbol | Class::BigInt) => {
                let name = names.constructor.map_or_else(|| names.title(vm, class, None), Ok)?;
                text!(vm, "[", name, ": ", self.value(object.field(vm, 0))?, "]")?
            }
            _ => return Ok(None),
        }))
    }

    /// Adds the entries that are not named properties.
    fn contents(&mut self, object: Object, size: usize, block: &mut Block) -> Result<()> {
        let vm = self.vm;
        let mut shown = 0;
        match object.class(vm) {
            Class::Array | Class::TypedArray => shown = self.elements(object, size, block)?,
            class @ (Class::Map | Class::Set) => {
                let mut cursor = collections::Cursor::default();
                while shown < MAX_ITEMS.min(size)
                    && let Some(entry) = collections::Table(object).next(vm, &mut cursor)
                {
                    let key = self.value(entry.key)?;
                    let entry =
                        if class == Class::Map { text!(vm, key, " => ", self.value(entry.value)?)? } else { key };
                    block.entries.push(vm, entry)?;
                    shown += 1;
                }
            }
            Class::WeakMap | Class::WeakSet => block.entries.push(vm, vm.string("<items unknown>")?)?,
            Class::Promise => {
                let entry = match promise::state(vm, object) {
                    Some((promise::State::Fulfilled, value)) => self.value(value)?,
                    Some((promise::State::Rejected, reason)) => text!(vm, "<rejected> ", self.value(reason)?)?,
                    _ => vm.string("<pending>")?,
                };
                block.entries.push(vm, entry)?;
            }
            Class::ArrayBuffer | Class::SharedArrayBuffer => buffer_entries(vm, object, &mut block.entries)?,
            _ => {}
        }
        if shown < size {
            block.entries.push(vm, text!(vm, "... ", counted(vm, size - shown, " more item")?)?)?;
            block.is_cut = true;
        }
        Ok(())
    }

    /// Gives the index at which it stopped.
    fn elements(&mut self, list: Object, length: usize, block: &mut Block) -> Result<usize> {
        let vm = self.vm;
        let (mut index, mut keys) = (0, None);
        while index < length && block.entries.len() < MAX_ITEMS {
            let key = Key::index(index as u32);
            let property = vm.get_own_property(list, key)?;
            let value = property.and_then(|property| property.value);
            block.is_numeric &= value.is_some_and(|value| value.is_number() || value.is_bigint());
            let mut next = index + 1;
            let entry = if property.is_some() {
                self.property(list, key)?
            } else {
                // The length can be far more than the number of elements, so holes are not counted one by one.
                let keys: &List<Key> = if let Some(keys) = &keys { keys } else { keys.insert(vm.own_keys(list)?) };
                let later = keys.iter().filter_map(|key| key.as_index()).find(|&later| later as usize > index);
                next = later.map_or(length, |later| length.min(later as usize));
                text!(vm, "<", counted(vm, next - index, " empty item")?, ">")?
            };
            block.entries.push(vm, entry)?;
            index = next;
        }
        Ok(index)
    }

    fn property(&mut self, object: Object, key: Key) -> Result<JsString> {
        let vm = self.vm;
        let property = vm.get_own_property(object, key)?.unwrap_or_default();
        match [property.get, property.set].map(|half| half.is_some_and(|function| !function.is_undefined())) {
            [true, true] => vm.string("[Getter/Setter]"),
            [true, false] => vm.string("[Getter]"),
            [false, true] => vm.string("[Setter]"),
            [false, false] => self.value(property.value.unwrap_or(Value::UNDEFINED)),
        }
    }
}

fn counted(vm: Vm, count: usize, noun: &str) -> Result<JsString> {
    text!(vm, count, noun, if count == 1 { "" } else { "s" })
}

fn size(vm: Vm, object: Object) -> Option<usize> {
    match object.class(vm) {
        Class::Array => Some(object.array_length(vm) as usize),
        Class::Map | Class::Set => Some(collections::Table(object).size(vm) as usize),
        _ => object.value().as_typed_array(vm).map(|array| array.len(vm)),
    }
}

fn has_hidden_entries(class: Class) -> bool {
    matches!(class, Class::WeakMap | Class::WeakSet | Class::Promise | Class::ArrayBuffer | Class::SharedArrayBuffer)
}

/// The enumerable keys, without a list's indices, and then those that tell an error's causes.
fn shown_keys(vm: Vm, object: Object) -> Result<List<Key>> {
    let (class, mut shown) = (object.class(vm), List::new());
    let kind = object.value().as_typed_array(vm).map(|array| array.kind(vm));
    let usual_prototype = kind.map_or(Intrinsic::ArrayPrototype, Intrinsic::typed_array_prototype);
    if matches!(class, Class::Array | Class::TypedArray) && object.is_bare(vm, usual_prototype) {
        return Ok(shown);
    }
    for &key in vm.own_keys(object)?.iter() {
        let is_element = key.as_index().is_some() && matches!(class, Class::Array | Class::TypedArray | Class::String);
        let is_in_headline = class == Class::Error && [atom::name, atom::message, atom::stack].contains(&key);
        if !is_element && !is_in_headline && vm.has_enumerable(object, key)? {
            shown.push(vm, key)?;
        }
    }
    for key in [atom::cause, atom::errors] {
        if class == Class::Error && !shown.contains(&key) && vm.has_own_property(object, key)? {
            shown.push(vm, key)?;
        }
    }
    Ok(shown)
}

fn key_text(vm: Vm, object: Object, key: Key) -> Result<JsString> {
    if let Some(symbol) = key.as_symbol() {
        return text!(vm, "[", symbol.to_string(vm)?, "]");
    }
    let name = vm.to_string(key.into())?;
    let letters = vm.view(name)?;
    let is_letter = |unit| u8::try_from(unit).is_ok_and(|unit| unit.is_ascii_alphanumeric() || unit == b'_');
    match () {
        () if letters.is("__proto__") => vm.string("['__proto__']"),
        () if !vm.has_enumerable(object, key)? => text!(vm, "[", name, "]"),
        () if letters.get(0).is_some_and(|first| first > b'9'.into()) && letters.units().all(is_letter) => Ok(name),
        () => quote(vm, letters),
    }
}

fn buffer_entries(vm: Vm, object: Object, entries: &mut List) -> Result<()> {
    let Some(buffer) = vm.buffer_of(object.value()) else { return Ok(()) };
    let (length, mut bytes) = (buffer.get(vm).byte_length(), StringBuilder::new(vm));
    for index in 0..length.min(MAX_ITEMS) {
        bytes.push_str(if index == 0 { "" } else { " " })?;
        // SAFETY: the index is below the length, and no JS has run since that was read.
        push_hex(&mut bytes, unsafe { *buffer.get(vm).data().add(index) }, LOWER_HEX)?;
    }
    if length > MAX_ITEMS {
        bytes.push_string(text!(vm, " ... ", counted(vm, length - MAX_ITEMS, " more byte")?)?)?;
    }
    let is_detached = buffer.get(vm).is_detached();
    let contents =
        if is_detached { vm.string("(detached)") } else { text!(vm, "[Uint8Contents]: <", bytes.finish()?, ">") };
    entries.push(vm, contents?)?;
    entries.push(vm, text!(vm, "byteLength: ", length)?)
}
