//! Rewrites Porffor's dialect as the body of a standard text function: declarations, names, positional alignments
//! and offsets, and conversions.

use wasm_encoder::ValType;

use super::block::{Fault, Source, Word, Written};
use crate::ir::{Pair, WasmInput};
use crate::scope::Annotation;
use crate::source::{Sources, Span};

/// A conversion is written as a `call` of its index here, since what it does depends on the type on the stack.
pub const CONVERSIONS: [(&str, ValType, bool); 5] = [
    ("i32", ValType::I32, true),
    ("i32", ValType::I32, false),
    ("i64", ValType::I64, true),
    ("i64", ValType::I64, false),
    ("f64", ValType::F64, true),
];

pub struct Text {
    pub body: String,
    /// Where each word starts in the body, and where it came from.
    pub places: Vec<(usize, Span)>,
    /// The block's last character.
    pub end: Span,
    pub inputs: Vec<WasmInput>,
    /// By input: the tag that setting its value gives it, unless the block sets the tag itself.
    pub implied_tags: Vec<Option<i32>>,
    pub locals: Vec<(String, ValType)>,
    pub returns: Vec<ValType>,
}

pub fn scalar_type(name: &str) -> Option<ValType> {
    Some(match name {
        "i32" => ValType::I32,
        "i64" => ValType::I64,
        "f32" => ValType::F32,
        "f64" => ValType::F64,
        _ => return None,
    })
}

pub fn is_access(name: &str) -> bool {
    name.contains(".load") || name.contains(".store")
}

fn conversion(name: &str) -> Option<usize> {
    let (prefix, operation) = name.split_once('.')?;
    let is_signed = match operation {
        "from" | "to" => true,
        "from_u" | "to_u" => false,
        _ => return None,
    };
    CONVERSIONS.iter().position(|&(name, _, signed)| (name, signed) == (prefix, is_signed))
}

struct Rewriter<'w> {
    words: &'w [Word],
    sources: &'w Sources,
    text: Text,
    /// How many of the locals stand for inputs.
    hidden: usize,
}

pub fn standardise(written: &Written, sources: &Sources, end: Span) -> Result<Text, Fault> {
    let (body, places, inputs, implied_tags, locals) = Default::default();
    let mut text = Text { body, places, end, inputs, implied_tags, locals, returns: vec![ValType::F64, ValType::I32] };
    for input in &written.inputs {
        let name = if let Source::Variable(name) = input.source { name.sym.as_str() } else { "operand" };
        let value = (written.inputs.len() + text.locals.len()) as u32;
        text.locals.extend([(name.into(), input.ty), (format!("{name}_type"), ValType::I32)]);
        let is_string = input.annotation == Some(Annotation::ByteString);
        let (pair, is_address) =
            (Pair { value, tag: value + 1, ty: input.ty, is_number: !is_string }, input.is_address);
        text.inputs.push(WasmInput { pair, needs_tag: false, is_written: false, is_address, output: None });
        text.implied_tags.push(Some(if is_string { porf_abi::tags::BYTE_STRING } else { porf_abi::tags::NUMBER }));
    }
    let mut rewriter = Rewriter { words: &written.words, sources, hidden: text.locals.len(), text };
    while let Some(word) = rewriter.next() {
        rewriter.instruction(word)?;
    }
    Ok(rewriter.text)
}

impl<'w> Rewriter<'w> {
    fn next(&mut self) -> Option<&'w Word> {
        self.words.split_off_first()
    }

    fn next_if<T>(&mut self, read: impl Fn(&str) -> Option<T>) -> Option<T> {
        read(&self.words.first()?.text).inspect(|_| _ = self.next())
    }

    fn write(&mut self, text: &str, span: Span) {
        self.text.places.push((self.text.body.len(), span));
        self.text.body.extend([text, " "]);
    }

    fn instruction(&mut self, word: &'w Word) -> Result<(), Fault> {
        match word.text.as_str() {
            _ if word.input.is_some() => {
                return Err(Fault::new(
                    word.span,
                    "a variable can only follow `local.get`, `local.set` or `local.tee`",
                ));
            }
            "local" => self.declare(word)?,
            "(" if self.next_if(|text| (text == "local").then_some(())).is_some() => {
                self.declare(word)?;
                self.next_if(|text| (text == ")").then_some(()))
                    .ok_or(Fault::new(word.span, "this `(` needs a `)`"))?;
            }
            "returns" => self.declare_results(word)?,
            "local.get" | "local.set" | "local.tee" => {
                let name = self.next().ok_or(Fault::new(word.span, "this needs the name of a local"))?;
                let index = self.local(name, word.text != "local.get")?;
                self.write(&format!("{} {index}", word.text), word.span);
            }
            "call" | "memory.size" | "memory.grow" => {
                return Err(Fault::new(word.span, format!("`{}` cannot be used in inline Wasm", word.text))
                    .with_help("call functions and allocate in the JS around the block"));
            }
            name if is_access(name) => self.access(word)?,
            name => match conversion(name) {
                Some(index) => self.write(&format!("call {index}"), word.span),
                None => self.write(name, word.span),
            },
        }
        Ok(())
    }

    fn declared(&self, name: &str) -> Option<usize> {
        let position = self.text.locals[self.hidden..].iter().position(|(known, _)| known == name)?;
        Some(self.text.inputs.len() + self.hidden + position)
    }

    fn declare(&mut self, keyword: &Word) -> Result<(), Fault> {
        let malformed = || {
            Fault::new(keyword.span, "a local needs a name and a type")
                .with_help("write it as in `local count i32`; the types are i32, i64, f32, f64 and v128")
        };
        let word = self.next().filter(|word| word.input.is_none()).ok_or_else(malformed)?;
        let ty = self.next_if(|text| scalar_type(text).or((text == "v128").then_some(ValType::V128)));
        let (name, ty) = (word.text.trim_start_matches('$'), ty.ok_or_else(malformed)?);
        if self.declared(name).is_some() {
            return Err(Fault::new(word.span, format!("the local `{name}` is already declared")));
        }
        self.text.locals.push((name.into(), ty));
        Ok(())
    }

    fn declare_results(&mut self, keyword: &Word) -> Result<(), Fault> {
        self.text.returns = std::iter::from_fn(|| self.next_if(scalar_type)).collect();
        match self.text.returns[..] {
            [] | [_] | [_, ValType::I32] => Ok(()),
            _ => Err(Fault::new(keyword.span, "a function returns a number, or a value and an i32 for its type")),
        }
    }

    fn local(&mut self, word: &Word, is_written: bool) -> Result<usize, Fault> {
        let Some((index, is_tag)) = word.input else {
            let name = word.text.trim_start_matches('$');
            return self.declared(name).ok_or_else(|| {
                let shown = self.sources.text(word.span);
                Fault::new(word.span, format!("this block has no local `{shown}`")).with_help(format!(
                    "declare it first, as in `local {name} i32`, or write `${{{name}}}` for a JS variable"
                ))
            });
        };
        let input = &mut self.text.inputs[index];
        input.needs_tag |= is_tag || is_written;
        input.is_written |= is_written;
        if is_tag && is_written {
            (input.pair.is_number, self.text.implied_tags[index]) = (false, None);
        }
        Ok(if is_tag { input.pair.tag } else { input.pair.value } as usize)
    }

    /// Porffor writes the immediates as the binary format has them: the alignment's logarithm, and then the offset.
    fn access(&mut self, word: &Word) -> Result<(), Fault> {
        let is_number = |word: &&Word| word.text.starts_with(|c: char| c.is_ascii_digit());
        let numbers = self.words.iter().take_while(is_number).count();
        self.write(&word.text, word.span);
        match (numbers.saturating_sub(usize::from(word.text.ends_with("_lane"))), self.words) {
            (0, _) => {}
            (2, [align, offset, rest @ ..]) => {
                let bytes = align.text.parse().ok().and_then(|power| 1_u32.checked_shl(power));
                let bytes = bytes.ok_or(Fault::new(align.span, "this is not the logarithm of an alignment"))?;
                self.write(&format!("offset={}", offset.text), offset.span);
                self.write(&format!("align={bytes}"), align.span);
                self.words = rest;
            }
            _ => {
                return Err(Fault::new(word.span, "this needs both an alignment and an offset, or neither")
                    .with_help(format!("write `{0} 0 8`, or `{0} offset=8`", word.text)));
            }
        }
        Ok(())
    }
}
