//! Reads the text of a profile.

use std::collections::BTreeMap;

use porf_abi::intrinsics::Intrinsic;
use porf_abi::profile::{ESCAPE, FUNCTION, HEADER, PATTERN, VERSION, prefix, seen};

use super::{Kind, Profile, Root, Seen, Shape};
use crate::Diagnostic;
use crate::predict::typed_array_kind;
use crate::source::{BYTE_ORDER_MARK, Sources, Span};

/// More kinds of object than this at one probe count as many.
const MAX_KINDS: usize = 8;

/// The error is what was expected.
type Result<T> = std::result::Result<T, String>;

#[derive(Default)]
struct Reader {
    profile: Profile,
    /// The index of each shape, and of each number that a shape has had since the last header.
    indices: BTreeMap<Shape, usize>,
    numbers: BTreeMap<u32, usize>,
    function: Option<u32>,
}

impl Profile {
    /// `name` is what messages call the file.
    pub fn parse(name: &str, text: &str) -> std::result::Result<Self, Diagnostic> {
        let (mut reader, mut start) = (Reader::default(), 1);
        if u32::try_from(text.len() + 1).is_err() {
            return Err(Diagnostic::without_location(format!("the profile `{name}` is larger than 4 GB")));
        }
        // An empty file has one line, which is no header.
        for line in text.split_inclusive('\n').chain(text.is_empty().then_some("")) {
            let words = line.trim_start_matches(BYTE_ORDER_MARK).trim();
            let read = if start == 1 || words.starts_with(HEADER) { reader.header(words) } else { reader.line(words) };
            if let Err(expected) = read {
                let mut sources = Sources::new();
                sources.add(name, text);
                let span = Span { start, end: start + line.trim_end().len() as u32 };
                let error = Diagnostic::error(&sources, span, format!("cannot read the profile: expected {expected}"));
                return Err(error.with_help("make a new one by training the program again"));
            }
            start += line.len() as u32;
        }
        Ok(reader.profile)
    }
}

impl Reader {
    fn header(&mut self, line: &str) -> Result<()> {
        let version = line.strip_prefix(HEADER).and_then(|rest| rest.trim().parse::<u32>().ok());
        match version.ok_or(format!("`{HEADER} {VERSION}`"))? {
            VERSION => {
                (self.numbers, self.function) = (BTreeMap::new(), None);
                Ok(())
            }
            other => Err(format!("version {VERSION}; version {other} needs a later porf")),
        }
    }

    fn line(&mut self, line: &str) -> Result<()> {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => {}
            [FUNCTION, id, calls, _name] => {
                let id = *self.function.insert(function_id(id)?);
                self.profile.functions.entry(id).or_default().calls += count(calls)?;
            }
            [PATTERN, uses, flags, source] => {
                let flags = flags.strip_prefix('/').ok_or("a `/` before the flags")?;
                *self.profile.patterns.entry((unescape(source)?, flags.into())).or_default() += count(uses)?;
            }
            [name, root, ref keys @ ..] if name.starts_with(prefix::SHAPE) => {
                let root = match (root.strip_prefix(prefix::LITERAL), root.strip_prefix(prefix::INSTANCE)) {
                    (Some(capacity), _) => Root::Literal(number(capacity)?),
                    (_, Some(id)) => Root::Instance(function_id(id)?),
                    _ => return Err(format!("`{}` or `{}`", prefix::LITERAL, prefix::INSTANCE)),
                };
                let shape = Shape { root, keys: keys.iter().map(|key| unescape(key)).collect::<Result<_>>()? };
                let index = *self.indices.entry(shape).or_insert_with_key(|shape| {
                    self.profile.shapes.push(shape.clone());
                    self.profile.shapes.len() - 1
                });
                self.numbers.insert(number(&name[prefix::SHAPE.len()..])?, index);
            }
            [label, runs, fields] if label.starts_with(|letter: char| letter.is_ascii_lowercase()) => {
                let function = self.function.and_then(|id| self.profile.functions.get_mut(&id));
                let sites = &mut function.ok_or("a function before its operations")?.sites;
                let site = sites.entry((label.as_bytes()[0], number(&label[1..])?)).or_default();
                site.count += count(runs)?;
                for (index, words) in fields.split(';').enumerate() {
                    let seen = site.fields.get_mut(index).ok_or("at most three values")?;
                    words.split_terminator(',').try_for_each(|word| add(seen, word, &self.numbers))?;
                }
            }
            _ => return Err("a function, an operation, a shape or a pattern".into()),
        }
        Ok(())
    }
}

fn add(seen: &mut Seen, word: &str, shapes: &BTreeMap<u32, usize>) -> Result<()> {
    let kind = if let Some(bit) = seen::WORDS.iter().position(|&known| known == word) {
        seen.flags |= 1 << bit;
        return Ok(());
    } else if let Some(id) = word.strip_prefix(prefix::CLOSURE) {
        Kind::Closure(function_id(id)?)
    } else if let Some(name) = word.strip_prefix(prefix::TYPED_ARRAY) {
        Kind::TypedArray(typed_array_kind(intrinsic(name)?).ok_or("the name of a typed array")?)
    } else if let Some(name) = word.strip_prefix(prefix::INTRINSIC) {
        Kind::Intrinsic(intrinsic(name)?)
    } else if let Some((owner, name)) = word.strip_prefix(prefix::METHOD).and_then(|rest| rest.split_once('.')) {
        Kind::Method(intrinsic(owner)?, unescape(name)?)
    } else if let Some(shape) = word.strip_prefix(prefix::SHAPE) {
        Kind::Shaped(*shapes.get(&number(shape)?).ok_or(format!("an earlier line for the shape `{word}`"))?)
    } else {
        let bits = word.strip_prefix(prefix::NATURAL).or(word.strip_prefix(prefix::INTEGER));
        let bits = bits.and_then(|bits| bits.parse().ok()).filter(|&bits| bits <= f64::MANTISSA_DIGITS as u8);
        seen.bits = seen.bits.max(Some(bits.ok_or(format!("a kind of value in place of `{word}`"))?));
        seen.has_negative |= word.starts_with(prefix::INTEGER);
        return Ok(());
    };
    match seen.kinds.len() {
        _ if seen.kinds.contains(&kind) => {}
        MAX_KINDS => seen.flags |= seen::MANY,
        _ => seen.kinds.push(kind),
    }
    Ok(())
}

fn number(word: &str) -> Result<u32> {
    word.parse().map_err(|_| format!("a number in place of `{word}`"))
}

/// A count is written as its logarithm.
fn count(word: &str) -> Result<f64> {
    1u64.checked_shl(number(word)?).map(|count| count as f64).ok_or("a count below 64".into())
}

fn function_id(word: &str) -> Result<u32> {
    u32::from_str_radix(word, 16).map_err(|_| format!("the id of a function in place of `{word}`"))
}

fn intrinsic(name: &str) -> Result<Intrinsic> {
    let index = Intrinsic::NAMES.iter().position(|&known| known == name);
    index.map(|index| Intrinsic::ALL[index]).ok_or(format!("the name of a built-in object in place of `{name}`"))
}

fn unescape(word: &str) -> Result<Vec<u16>> {
    let mut parts = word.split(ESCAPE);
    let mut units: Vec<_> = parts.next().unwrap_or_default().encode_utf16().collect();
    for part in parts.filter(|_| word.len() > 1) {
        let escape = part.split_at_checked(4).and_then(|(hex, rest)| Some((u16::from_str_radix(hex, 16).ok()?, rest)));
        let (unit, rest) = escape.ok_or(format!("four hexadecimal digits after `{ESCAPE}`"))?;
        units.push(unit);
        units.extend(rest.encode_utf16());
    }
    Ok(units)
}
