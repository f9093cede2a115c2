//! Reads JSON text. It remembers the keys and shapes that it has met, since most documents repeat them.

use porf_abi::layout::object;

use crate::number::{digit, parse_decimal};
use crate::object::Shape;
use crate::table::mix;
use crate::{Intrinsic, JsString, Key, List, Object, Result, StringBuilder, Throw, Value, View, Vm};

pub(crate) fn parse_text(vm: Vm, text: JsString) -> Result {
    parse(vm, text, false)
}

/// The same tree as [`parse_text`] gives, with each primitive's source text in its place.
pub(super) fn parse_sources(vm: Vm, text: JsString) -> Result {
    parse(vm, text, true)
}

fn parse(vm: Vm, text: JsString, sources: bool) -> Result {
    match vm.view(text)? {
        View::Narrow(units) => Parser::run(vm, units, sources),
        View::Wide(units) => Parser::run(vm, units, sources),
    }
}

pub(super) trait Unit: Copy + Into<u16> {
    fn view(units: &[Self]) -> View<'_>;

    /// How many at the start are not [special](is_special).
    #[inline(always)]
    fn plain_length(units: &[Self]) -> usize {
        units.iter().take_while(|&&unit| !is_special(unit.into())).count()
    }
}

impl Unit for u8 {
    fn view(units: &[u8]) -> View<'_> {
        View::Narrow(units)
    }

    /// Eight at a time: subtracting sets the top bit of the lowest byte that is too small, and of none below it.
    #[inline(always)]
    fn plain_length(units: &[u8]) -> usize {
        const ONES: u64 = u64::MAX / 255;
        let (words, rest) = units.as_chunks();
        for (index, word) in words.iter().map(|&word| u64::from_le_bytes(word)).enumerate() {
            let below = |other: u8, bound: u64| (word ^ (ONES * u64::from(other))).wrapping_sub(ONES * bound);
            let found = (below(0, 0x20) | below(b'"', 1) | below(b'\\', 1)) & !word & ONES << 7;
            if found != 0 {
                return 8 * index + found.trailing_zeros() as usize / 8;
            }
        }
        8 * words.len() + rest.iter().take_while(|&&unit| !is_special(unit.into())).count()
    }
}

impl Unit for u16 {
    fn view(units: &[u16]) -> View<'_> {
        View::Wide(units)
    }
}

/// Whether a code unit cannot stand for itself in a JSON string.
#[inline(always)]
pub(super) fn is_special(unit: u16) -> bool {
    unit < 0x20 || unit == b'"'.into() || unit == b'\\'.into()
}

/// The letters that may follow a backslash, and what each stands for.
pub(super) const ESCAPES: [(u8, u8); 8] =
    [(b'"', b'"'), (b'\\', b'\\'), (b'n', 10), (b't', 9), (b'r', 13), (b'b', 8), (b'f', 12), (b'/', b'/')];

/// [`ESCAPES`] by letter, with 0 for the rest.
const UNESCAPED: [u8; 128] = {
    let (mut table, mut index) = ([0; 128], 0);
    while index < ESCAPES.len() {
        table[ESCAPES[index].0 as usize] = ESCAPES[index].1;
        index += 1;
    }
    table
};

/// It lives on the native stack, which keeps what it remembers alive.
struct Parser<'a, U> {
    vm: Vm,
    units: &'a [U],
    at: usize,
    sources: bool,
    /// The items, or keys and values, of the arrays and objects that are open.
    pending: List,
    names: [Option<JsString>; 128],
    shapes: [Option<Shape>; 32],
}

impl<'a, U: Unit> Parser<'a, U> {
    fn run(vm: Vm, units: &'a [U], sources: bool) -> Result {
        let mut parser = Self { vm, units, at: 0, sources, pending: List::new(), names: [None; _], shapes: [None; _] };
        let value = parser.value()?;
        parser.skip_space();
        if parser.at < units.len() { Err(parser.unexpected()) } else { Ok(value) }
    }

    /// The next code unit: 0 at the end, and 255 for all beyond Latin-1, neither of which means anything.
    #[inline(always)]
    fn peek(&self) -> u8 {
        self.units.get(self.at).map_or(0, |&unit| unit.into().min(255) as u8)
    }

    #[inline(always)]
    fn eat(&mut self, unit: u8) -> bool {
        let found = self.peek() == unit;
        self.at += usize::from(found);
        found
    }

    /// Gives what comes after the space.
    #[inline(always)]
    fn skip_space(&mut self) -> u8 {
        loop {
            match self.peek() {
                b' ' | b'\n' | b'\r' | b'\t' => self.at += 1,
                other => return other,
            }
        }
    }

    #[inline(always)]
    fn eat_token(&mut self, token: u8) -> bool {
        self.eat(token) || (self.skip_space() == token && self.eat(token))
    }

    #[inline(always)]
    fn expect(&mut self, token: u8) -> Result<()> {
        if self.eat_token(token) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn unexpected(&self) -> Throw {
        unexpected(self.vm, U::view(self.units), self.at)
    }

    #[inline(always)]
    fn since(&self, start: usize) -> View<'a> {
        U::view(&self.units[start..self.at])
    }

    fn value(&mut self) -> Result {
        let (first, start) = (self.skip_space(), self.at);
        let primitive = match first {
            b'{' => return self.object(),
            b'[' => return self.array(),
            b'"' => {
                self.at += 1;
                match self.plain_text() {
                    Some(text) => self.vm.string_from(text)?.into(),
                    None => self.escaped_text(start + 1)?.into(),
                }
            }
            b't' => self.word(b"true", Value::TRUE)?,
            b'f' => self.word(b"false", Value::FALSE)?,
            b'n' => self.word(b"null", Value::NULL)?,
            _ => self.number()?,
        };
        if self.sources { Ok(self.vm.string_from(self.since(start))?.into()) } else { Ok(primitive) }
    }

    fn word(&mut self, word: &[u8], value: Value) -> Result {
        if word.iter().all(|&letter| self.eat(letter)) { Ok(value) } else { Err(self.unexpected()) }
    }

    /// Reads at least one digit onto the end of `total`, which wraps, and says how many.
    #[inline(always)]
    fn digits(&mut self, total: &mut u64) -> Result<usize> {
        let start = self.at;
        while let digit @ 0..10 = self.peek().wrapping_sub(b'0') {
            *total = total.wrapping_mul(10).wrapping_add(digit.into());
            self.at += 1;
        }
        if self.at == start { Err(self.unexpected()) } else { Ok(self.at - start) }
    }

    #[inline]
    fn number(&mut self) -> Result {
        /// With no more digits, they and their scale are exact as doubles, so that one division rounds correctly.
        const EXACT_DIGITS: usize = 15;
        let (start, negative, mut total) = (self.at, self.eat(b'-'), 0);
        let whole = if self.eat(b'0') { 1 } else { self.digits(&mut total)? };
        let decimals = if self.eat(b'.') { self.digits(&mut total)? } else { 0 };
        if self.eat(b'e') || self.eat(b'E') {
            _ = self.eat(b'+') || self.eat(b'-');
            self.digits(&mut total)?;
        } else if decimals == 0 && whole < 10 && !negative {
            return Ok(Value::int(total as i32));
        } else if whole + decimals <= EXACT_DIGITS {
            let magnitude = total as i64 as f64 / 10i64.pow(decimals as u32) as f64;
            return Ok(if negative { -magnitude } else { magnitude }.into());
        }
        Ok(parse_decimal(self.since(start)).map_or(Value::NAN, |(number, _)| number.into()))
    }

    /// Passes over what stands for itself in a string, and gives that if the closing quote comes next.
    #[inline(always)]
    fn plain_text(&mut self) -> Option<View<'a>> {
        let start = self.at;
        self.at += U::plain_length(&self.units[start..]);
        Some(self.since(start)).filter(|_| self.eat(b'"'))
    }

    /// Reads the rest of a string whose text from `start` to here is plain.
    #[inline(never)]
    fn escaped_text(&mut self, mut start: usize) -> Result<JsString> {
        let mut text = StringBuilder::new(self.vm);
        loop {
            if self.at > start {
                text.push_view(self.since(start))?;
            }
            if !self.eat(b'\\') {
                return Err(self.unexpected());
            } else if self.eat(b'u') {
                let mut unit = 0;
                for _ in 0..4 {
                    unit = 16 * unit + digit(self.peek().into(), 16).ok_or_else(|| self.unexpected())?;
                    self.at += 1;
                }
                text.push(unit as u16)?;
            } else {
                let meaning = UNESCAPED.get(usize::from(self.peek())).filter(|&&meaning| meaning != 0);
                text.push(*meaning.ok_or_else(|| self.unexpected())?)?;
                self.at += 1;
            }
            // Where escapes are close together, it is quicker to copy what lies between them unit by unit.
            for &unit in self.units[self.at..].iter().take(8).take_while(|&&unit| !is_special(unit.into())) {
                text.push(unit)?;
                self.at += 1;
            }
            start = self.at;
            if self.peek() != b'\\'
                && let Some(rest) = self.plain_text()
            {
                text.push_view(rest)?;
                return text.finish();
            }
        }
    }

    #[inline]
    fn key(&mut self) -> Result<Key> {
        self.expect(b'"')?;
        let (vm, start) = (self.vm, self.at);
        let Some(text) = self.plain_text() else { return vm.string_key(self.escaped_text(start)?) };
        let sample = |index: usize| text.get(index).map_or(0, usize::from);
        let hash = text.len() * 29 + sample(0) * 7 + sample(text.len() / 2) * 3 + sample(text.len().wrapping_sub(1));
        let known = &mut self.names[hash % 128];
        match (*known, text.to_array_index()) {
            (_, Some(index)) => Ok(Key::index(index)),
            (Some(name), _) if name.flat_view(vm) == text => Ok(Key::name(name)),
            _ => Ok(Key::name(*known.insert(vm.intern_view(text)?))),
        }
    }

    /// Reads up to `end`, with `item` for what lies between commas. Gives where in `pending` the items start.
    #[inline(always)]
    fn list(&mut self, end: u8, item: impl Fn(&mut Self) -> Result) -> Result<usize> {
        self.vm.check_stack()?;
        self.at += 1;
        let first = self.pending.len();
        if !self.eat_token(end) {
            loop {
                let value = item(self)?;
                self.pending.push(self.vm, value)?;
                if !self.eat_token(b',') {
                    break self.expect(end)?;
                }
            }
        }
        Ok(first)
    }

    #[inline(never)]
    fn array(&mut self) -> Result {
        let first = self.list(b']', Self::value)?;
        let array = self.vm.array_from(&self.pending[first..])?;
        self.pending.truncate(first);
        Ok(array.into())
    }

    #[inline(never)]
    fn object(&mut self) -> Result {
        let first = self.list(b'}', |parser| {
            let key = parser.key()?;
            parser.pending.push(parser.vm, key.packed())?;
            parser.expect(b':')?;
            parser.value()
        })?;
        let object = make_object(self.vm, self.pending[first..].as_chunks().0, &mut self.shapes, None)?;
        self.pending.truncate(first);
        Ok(object.into())
    }
}

/// Each member is a packed key and its value. `root` is the shape to start from, if it is not the usual one.
pub(crate) fn make_object(
    vm: Vm,
    members: &[[Value; 2]],
    shapes: &mut [Option<Shape>; 32],
    root: Option<Shape>,
) -> Result<Object> {
    let hash = members.iter().fold(0u64, |hash, [key, _]| hash.rotate_left(7) ^ key.bits());
    let known = &mut shapes[mix(hash) as usize % 32];
    let fits = |shape: &Shape| {
        let mut step = Some(shape.data(vm));
        let mut is_last = |key: Value| {
            let found = step.is_some_and(|step| key.is_string() && step.key == key.payload());
            step = step.and_then(|step| step.parent).map(|parent| parent.data(vm));
            found
        };
        shape.data(vm).count as usize == members.len() && members.iter().rev().all(|&[key, _]| is_last(key))
    };
    if let Some(shape) = known.filter(fits) {
        let object = vm.new_static_object(shape)?;
        let slots = vm.slice::<Value>(object.address() + object::SLOTS, members.len() as u32);
        slots.iter_mut().zip(members).for_each(|(slot, &[_, value])| *slot = value);
        return Ok(object);
    }
    let object = match root {
        Some(root) => vm.new_static_object(root)?,
        None => vm.new_object_with(Intrinsic::ObjectPrototype, members.len())?,
    };
    members.iter().try_for_each(|&[key, value]| vm.create_data_property(object, Key::unpack(key), value))?;
    let shape = object.shape(vm);
    if shape.flags == 0 && shape.count <= shape.capacity {
        *known = Some(object.shape_id(vm));
    }
    Ok(object)
}

#[cold]
fn unexpected(vm: Vm, text: View, at: usize) -> Throw {
    let Some(unit) = text.get(at) else { return vm.syntax_error("Unexpected end of JSON input") };
    let template = "Unexpected token '{}' in JSON at position {}";
    vm.code_unit_string(unit)
        .map_or(Throw, |token| vm.error(Intrinsic::SyntaxError, template, &[token.into(), at.into()]))
}
