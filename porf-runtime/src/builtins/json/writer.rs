//! `JSON.stringify`.

use super::parser::{ESCAPES, Unit, is_special};
use crate::builtins::object::slot_names;
use crate::number::with_number_text;
use crate::object::Shape;
use crate::{
    Call, Class, JsString, Key, List, Object, Prototype, Result, StringBuilder, Unboxed, Value, Values, View, Vm, atom,
};

const MAX_GAP: usize = 10;

pub fn stringify(vm: Vm, call: &Call) -> Result {
    let replacer = call.arg(1).of_class(vm, Class::Function);
    let allowed = match call.arg(1).as_object() {
        Some(list) if replacer.is_none() && vm.is_array(list.into())? => Some(allowed_keys(vm, list)?),
        _ => None,
    };
    let gap = match unwrap(vm, call.arg(2), false)?.unbox() {
        Unboxed::Number(width) => View::Narrow(&[b' '; MAX_GAP][..MAX_GAP.min(width as usize)]),
        Unboxed::String(gap) => vm.view(gap)?.slice(0..gap.len(vm).min(MAX_GAP)),
        _ => View::Narrow(&[]),
    };
    let (output, open) = (StringBuilder::new(vm), List::new());
    let mut writer = Writer { vm, output, replacer, allowed: allowed.as_deref(), gap, open, plain_shapes: [None; _] };
    let mut holder = Value::UNDEFINED;
    if replacer.is_some() {
        let wrapper = vm.new_object()?;
        vm.create_data_property(wrapper, atom::empty, call.arg(0))?;
        holder = wrapper.into();
    }
    let Some(value) = writer.prepare(holder, atom::empty, call.arg(0))? else { return Ok(Value::UNDEFINED) };
    writer.value(value)?;
    Ok(writer.output.finish()?.into())
}

/// The primitive of a Number or String object, and of a Boolean or BigInt object too if `all`.
#[inline]
fn unwrap(vm: Vm, value: Value, all: bool) -> Result {
    let Some(object) = value.as_object() else { return Ok(value) };
    Ok(match object.class(vm) {
        Class::Number => vm.to_number(value)?.into(),
        Class::String => vm.to_string(value)?.into(),
        Class::Boolean | Class::BigInt if all => object.field(vm, 0),
        _ => value,
    })
}

fn allowed_keys(vm: Vm, list: Object) -> Result<List<Key>> {
    let (mut keys, seen) = (List::new(), vm.new_object_with(Prototype::NULL, 0)?);
    for index in 0..vm.length_of(list)? {
        let item = vm.get_index(list, index)?;
        let is_wrapper = item.as_object().is_some_and(|item| matches!(item.class(vm), Class::Number | Class::String));
        if item.is_string() || item.is_number() || is_wrapper {
            let key = vm.string_key(vm.to_string(item)?)?;
            if !vm.has_own_property(seen, key)? {
                vm.create_data_property(seen, key, true)?;
                keys.push(vm, key)?;
            }
        }
    }
    Ok(keys)
}

/// It lives on the native stack, which keeps what it remembers alive.
struct Writer<'a> {
    vm: Vm,
    output: StringBuilder,
    replacer: Option<Object>,
    allowed: Option<&'a [Key]>,
    gap: View<'a>,
    /// The objects that are being written.
    open: List,
    /// Shapes whose properties are known to be all enumerable data.
    plain_shapes: [Option<Shape>; 32],
}

impl Writer<'_> {
    /// The first half of SerializeJSONProperty: what is to be written, if anything.
    #[inline]
    fn prepare(&self, holder: Value, key: Key, value: Value) -> Result<Option<Value>> {
        let is_final = self.replacer.is_none() && !value.is_object() && !value.is_bigint();
        let value = if is_final { value } else { self.convert(holder, key, value)? };
        Ok(value.defined().filter(|value| !value.is_symbol() && !value.is_callable(self.vm)))
    }

    fn convert(&self, holder: Value, key: Key, mut value: Value) -> Result {
        let vm = self.vm;
        let to_json = match value.as_object() {
            Some(object) => vm.get_keyed(object, atom::toJSON)?,
            None if value.is_bigint() => vm.get(value, atom::toJSON)?,
            None => Value::UNDEFINED,
        };
        if to_json.is_callable(vm) {
            value = vm.call(to_json, value, &[vm.key_value(key)?])?;
        }
        if let Some(replacer) = self.replacer {
            value = vm.call(replacer, holder, &[vm.key_value(key)?, value])?;
        }
        unwrap(vm, value, true)
    }

    fn value(&mut self, value: Value) -> Result<()> {
        match value.unbox() {
            Unboxed::String(string) => self.quote(string),
            Unboxed::Number(number) if number.is_finite() => {
                with_number_text(number, |text| self.output.push_view(View::Narrow(text)))
            }
            Unboxed::Boolean(boolean) => self.output.push_str(if boolean { "true" } else { "false" }),
            Unboxed::BigInt(_) => Err(self.vm.type_error("Do not know how to serialize a BigInt")),
            Unboxed::Object(raw) if raw.is(self.vm, Class::RawJson) => {
                self.output.push_string(self.vm.to_string(raw.field(self.vm, 0))?)
            }
            Unboxed::Object(object) => self.structure(object),
            _ => self.output.push_str("null"),
        }
    }

    /// QuoteJSONString.
    fn quote(&mut self, string: JsString) -> Result<()> {
        let mut rest = self.vm.view(string)?;
        self.output.push(b'"')?;
        loop {
            let plain = match rest {
                View::Narrow(units) => Some(u8::plain_length(units)),
                View::Wide(units) => units.iter().position(|&unit| is_special(unit) || unit & 0xf800 == 0xd800),
            };
            let plain = plain.unwrap_or(rest.len());
            self.output.push_view(rest.slice(0..plain))?;
            let Some((code_point, width)) = rest.code_point(plain) else { return self.output.push(b'"') };
            match ESCAPES.iter().find(|escape| code_point == escape.1.into()) {
                Some(&(letter, _)) => self.output.push_view(View::Narrow(&[b'\\', letter]))?,
                None if width == 2 => self.output.push_code_point(code_point)?,
                None => push_hex_escape(&mut self.output, b'u', code_point as u16)?,
            }
            rest = rest.slice(plain + width..rest.len());
        }
    }

    #[inline(never)]
    fn structure(&mut self, object: Object) -> Result<()> {
        let vm = self.vm;
        vm.check_stack()?;
        if self.open.contains(&object.into()) {
            return Err(vm.type_error("Converting circular structure to JSON"));
        }
        self.open.push(vm, object)?;
        let is_array = vm.is_array(object.into())?;
        self.output.push(if is_array { b'[' } else { b'{' })?;
        let start = self.output.len();
        if is_array { self.items(object) } else { self.members(object) }?;
        self.open.pop();
        if self.output.len() > start {
            // Takes back the last comma.
            self.output.truncate(self.output.len() - 1);
            self.new_line()?;
        }
        self.output.push(if is_array { b']' } else { b'}' })
    }

    #[inline]
    fn new_line(&mut self) -> Result<()> {
        if self.gap.is_empty() {
            return Ok(());
        }
        self.output.push(b'\n')?;
        (0..self.open.len()).try_for_each(|_| self.output.push_view(self.gap))
    }

    fn items(&mut self, array: Object) -> Result<()> {
        let vm = self.vm;
        for index in 0..vm.length_of(array)? {
            let item = self.prepare(array.into(), vm.index_key(index)?, vm.get_index(array, index)?)?;
            self.new_line()?;
            self.value(item.unwrap_or(Value::NULL))?;
            self.output.push(b',')?;
        }
        Ok(())
    }

    fn members(&mut self, object: Object) -> Result<()> {
        let vm = self.vm;
        let listed;
        let keys = match (self.allowed, self.slot_names(object)?) {
            (Some(keys), _) => keys,
            (None, Some(names)) => {
                let shape = object.shape_id(vm);
                return (0..names.count(vm)).try_for_each(|slot| {
                    let (key, unchanged) = (Key::unpack(names.get(vm, slot)), object.shape_id(vm) == shape);
                    let value = if unchanged { vm.load(object.slot_address(vm, slot)) } else { vm.get(object, key)? };
                    self.member(object, key, value)
                });
            }
            (None, None) => {
                listed = vm.enumerable_keys(object)?;
                &listed
            }
        };
        keys.iter().try_for_each(|&key| self.member(object, key, vm.get(object, key)?))
    }

    fn slot_names(&mut self, object: Object) -> Result<Option<Values>> {
        let (vm, shape) = (self.vm, object.shape_id(self.vm));
        let known = &mut self.plain_shapes[shape.address() as usize / 64 % 32];
        if *known == Some(shape) {
            return vm.shared_names(object);
        }
        Ok(slot_names(vm, object)?.inspect(|_| *known = Some(shape)))
    }

    fn member(&mut self, holder: Object, key: Key, value: Value) -> Result<()> {
        let Some(value) = self.prepare(holder.into(), key, value)? else { return Ok(()) };
        self.new_line()?;
        self.quote(key.as_name().map_or_else(|| self.vm.to_string(key.into()), Ok)?)?;
        self.output.push(b':')?;
        if !self.gap.is_empty() {
            self.output.push(b' ')?;
        }
        self.value(value)?;
        self.output.push(b',')
    }
}

/// Writes `\xhh` or `\uhhhh`, as `letter` says.
pub(crate) fn push_hex_escape(output: &mut StringBuilder, letter: u8, unit: u16) -> Result<()> {
    output.push_view(View::Narrow(&[b'\\', letter]))?;
    let digits = if letter == b'x' { 2 } else { 4 };
    (0..digits).rev().try_for_each(|place| output.push(b"0123456789abcdef"[usize::from(unit >> (4 * place) & 15)]))
}
