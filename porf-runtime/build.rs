//! Packs the tables of built-in properties, and lists the natives, so that the crate needs no constant evaluation.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use porf_abi::atoms;
use porf_abi::builtins::property::{Kind, Property};
use porf_abi::builtins::{self, Listed, Native};
use porf_abi::intrinsics::Intrinsic;

fn main() {
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let write = |name: &str, text: String| fs::write(Path::new(&out).join(name), text).expect("OUT_DIR is writable");
    let natives = builtins::natives();
    write("properties.rs", properties(&natives));
    write("natives.rs", natives_list(&natives));
    write("atoms.txt", atoms::TEXTS.iter().chain(atoms::SYMBOLS).flat_map(|text| [text, "\n"]).collect());
    println!("cargo::rerun-if-changed=build.rs");
}

fn natives_list(natives: &[Native]) -> String {
    let line = |native: &Native| format!("    {} {:?} [{}]\n", native.id, native.symbol(), native.path);
    format!("natives! {{\n{}}}\n", natives.iter().map(line).collect::<String>())
}

struct Packer<'a> {
    all: &'a [Vec<Listed>],
    natives: &'a [Native],
    text: String,
    numbers: Vec<u64>,
}

fn properties(natives: &[Native]) -> String {
    let all = builtins::properties();
    let mut packer = Packer { all: &all, natives, text: String::new(), numbers: Vec::new() };
    let entries: Vec<_> = all.iter().flatten().map(|listed| packer.entry(&listed.property)).collect();
    let starts: Vec<_> = (0..=all.len()).map(|owner| packer.start(owner)).collect();
    let parents: Vec<_> = Intrinsic::ALL.iter().map(|owner| owner.parent().map_or(0, |id| id as u8 + 1)).collect();
    let mut source = String::new();
    let mut item = |name: &str, element: &str, count: usize, items: String| {
        writeln!(source, "static {name}: [{element}; {count}] = {items};").expect("strings grow");
    };
    item("ENTRIES", "Entry", entries.len(), format!("[\n{}]", entries.concat()));
    item("STARTS", "u16", starts.len(), format!("{starts:?}"));
    item("PARENTS", "u8", parents.len(), format!("{parents:?}"));
    item("NUMBERS", "u64", packer.numbers.len(), format!("{:?}", packer.numbers));
    item("TEXT", "u8", packer.text.len(), format!("*b{:?}", packer.text));
    source
}

impl Packer<'_> {
    fn start(&self, owner: usize) -> usize {
        self.all[..owner].iter().map(Vec::len).sum()
    }

    fn place(&mut self, text: &str) -> usize {
        self.text.find(text).unwrap_or_else(|| {
            self.text.push_str(text);
            self.text.len() - text.len()
        })
    }

    fn entry(&mut self, property: &Property) -> String {
        let symbol = |name| atoms::SYMBOLS.iter().position(|&known| known == name).expect("a well-known symbol");
        let native = |path| self.natives.iter().position(|native| native.path == path).expect("natives are listed");
        let Property { attributes, mut length, variant, .. } = *property;
        let (kind, operand) = match property.kind {
            Kind::Constructor(path) => ("Constructor", native(path)),
            Kind::Method(path) => ("Method", native(path)),
            Kind::Getter(path) => ("Getter", native(path)),
            Kind::Setter(path) => ("Setter", native(path)),
            Kind::Computed(path) => ("Computed", native(path)),
            Kind::Hook(path) => ("Hook", native(path)),
            Kind::Restricted => ("Restricted", 0),
            Kind::Undefined => ("Undefined", 0),
            Kind::Object(intrinsic) => ("Object", intrinsic as usize),
            Kind::Symbol => ("Symbol", symbol(property.name)),
            Kind::Alias(owner, name) => match self.all[owner as usize].iter().position(|it| it.property.name == name) {
                Some(position) => ("Alias", self.start(owner as usize) + position),
                None => panic!("`{}` is an alias of `{name}`, which {owner:?} does not have", property.name),
            },
            Kind::Number(number) => {
                self.numbers.push(porf_abi::value::number(number));
                ("Number", self.numbers.len() - 1)
            }
            Kind::Text(text) => {
                length = text.len().try_into().expect("texts are short");
                ("Text", self.place(text))
            }
        };
        let (name, name_length) = match property.name.strip_prefix("@@") {
            Some(name) => (symbol(name), "SYMBOL".to_string()),
            None => (self.place(property.name), property.name.len().to_string()),
        };
        format!(
            "    Entry {{ name: {name}, name_length: {name_length}, kind: Kind::{kind}, attributes: {attributes}, \
             length: {length}, variant: {variant}, operand: {operand} }},\n"
        )
    }
}
