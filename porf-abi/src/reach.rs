//! Which natives a program can call, and so must link.
//!
//! A built-in function can be called only if the object that has it can be reached and its name can be looked up. Both
//! sets grow from what the program mentions and what the host can pass in, through what each function needs.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use crate::atoms;
use crate::builtins::property::{ENUMERABLE, Kind, Needs};
use crate::builtins::{self, Listed, Native};
use crate::functions::RuntimeFn;
use crate::intrinsics::Intrinsic::{self, *};
use crate::layout::ElementKind;

/// What the compiler has seen of a program.
#[derive(Clone, Copy, Debug, Default)]
pub struct Uses<'a> {
    /// Every string constant, which includes the names of properties and globals.
    pub names: &'a [String],
    pub intrinsics: &'a [Intrinsic],
    pub functions: &'a [RuntimeFn],
    /// Whether a property may be read by a key that is made at run time.
    pub computed_names: bool,
}

#[derive(Clone, Debug)]
pub struct Reach {
    /// Sorted by id.
    pub natives: Vec<Native>,
    /// Whether the runtime may ask the host for the local time zone.
    pub time_zone: bool,
}

/// What conversions, and the host when it reports an error, look up.
const CONVERSION_NAMES: &[&str] =
    &["toString", "valueOf", "@@toPrimitive", "@@toStringTag", "join", "length", "name", "message", "stack"];

/// The prototypes of what any program can make or be given, apart from errors and typed arrays.
const COMMON_PROTOTYPES: &[Intrinsic] = &[
    FunctionPrototype,
    ArrayPrototype,
    StringPrototype,
    NumberPrototype,
    BooleanPrototype,
    SymbolPrototype,
    BigIntPrototype,
];

/// The globals whose functions make a BigInt out of something else.
const BIGINT_SOURCES: &[Intrinsic] = &[BigInt, BigInt64Array, BigUint64Array, DataView];

pub fn reach(uses: &Uses) -> Reach {
    let properties = builtins::properties();
    let mut search = Search {
        properties: &properties,
        program_names: uses.names.iter().map(String::as_str).collect(),
        names: CONVERSION_NAMES.iter().copied().collect(),
        symbols: BTreeSet::new(),
        objects: BTreeSet::new(),
        paths: BTreeSet::new(),
        implicit: false,
        all_names: uses.computed_names,
        named: uses.intrinsics,
    };
    COMMON_PROTOTYPES.iter().chain(uses.intrinsics).for_each(|&intrinsic| search.add_object(intrinsic));
    for &intrinsic in Intrinsic::ALL {
        if intrinsic.is_between(Error, SuppressedErrorPrototype) && intrinsic.prototype_property().is_none() {
            search.add_object(intrinsic);
        }
    }
    ElementKind::ALL.into_iter().for_each(|kind| search.add_object(Intrinsic::typed_array_prototype(kind)));
    uses.functions.iter().for_each(|&function| search.add_needs(needs_of(function)));
    while search.step() {}
    Reach {
        natives: builtins::natives().into_iter().filter(|native| search.paths.contains(native.path)).collect(),
        time_zone: search.objects.contains(&DatePrototype),
    }
}

fn needs_of(function: RuntimeFn) -> Needs {
    use RuntimeFn as F;
    const REQUESTS: &[&str] = &["next", "return", "throw"];
    let needs = |names, objects| Needs { names, objects, ..Needs::NOTHING };
    let looks_up = |names| Needs { names, ..Needs::NOTHING };
    match function {
        F::InstanceOf => looks_up(&["@@hasInstance"]),
        F::WithHas => looks_up(&["@@unscopables"]),
        F::CoerceThis => Needs { objects: &[Global], ..Needs::NOTHING },
        F::NewRegExp => Needs { objects: &[RegExpPrototype], ..Needs::NOTHING },
        F::IteratorMethod | F::IteratorOpen | F::IteratorNextMethod | F::IteratorStep | F::IteratorSkip => iteration(),
        F::IteratorRest | F::IteratorClose | F::IteratorAbort | F::AppendSpread | F::NewArguments => iteration(),
        F::GetIterator => iteration(),
        F::GetAsyncIterator => needs(
            &["@@asyncIterator", "@@iterator", "next", "return"],
            &[ArrayIteratorPrototype, AsyncFromSyncIteratorPrototype],
        ),
        F::CreateGenerator => needs(REQUESTS, &[GeneratorFunctionPrototype]),
        F::CreateAsyncGenerator => needs(REQUESTS, &[AsyncGeneratorFunctionPrototype]),
        F::NewPromise | F::ResolvePromise | F::RejectPromise | F::Await => {
            needs(&[], &[AsyncFunctionPrototype, Promise])
        }
        F::AddResource => looks_up(&["@@dispose", "@@asyncDispose"]),
        F::EvaluateModule | F::ImportModule => needs(&[], &[Promise]),
        // The rest convert values, and look up the keys that they are given.
        _ => Needs::NOTHING,
    }
}

fn iteration() -> Needs {
    Needs { names: &["@@iterator", "next", "return"], objects: &[ArrayIteratorPrototype], ..Needs::NOTHING }
}

struct Search<'a> {
    properties: &'a [Vec<Listed>],
    program_names: BTreeSet<&'a str>,
    /// What natives look up.
    names: BTreeSet<&'a str>,
    /// The well-known symbols that the program can hold.
    symbols: BTreeSet<&'a str>,
    objects: BTreeSet<Intrinsic>,
    paths: BTreeSet<&'static str>,
    implicit: bool,
    all_names: bool,
    named: &'a [Intrinsic],
}

impl Search<'_> {
    /// Follows every property once, and says whether that found anything new.
    fn step(&mut self) -> bool {
        let size =
            |s: &Self| (s.names.len() + s.symbols.len() + s.objects.len() + s.paths.len(), s.implicit, s.all_names);
        let before = size(self);
        for (&owner, properties) in Intrinsic::ALL.iter().zip(self.properties) {
            if owner == Global || self.objects.contains(&owner) || owner == BigInt {
                for listed in properties {
                    if self.is_reached(owner, listed) {
                        self.follow(owner, listed);
                    }
                }
            }
        }
        size(self) != before
    }

    fn is_reached(&self, owner: Intrinsic, listed: &Listed) -> bool {
        let name = listed.property.name;
        match listed.property.kind {
            Kind::Hook(_) if owner == BigInt => BIGINT_SOURCES.iter().any(|&source| self.is_named(source)),
            Kind::Hook(_) => self.is_named(owner),
            // A free variable reaches a global without the global object.
            _ if !self.objects.contains(&owner) => owner == Global && self.program_names.contains(name),
            Kind::Constructor(_) => true,
            // Copying an object calls these.
            Kind::Getter(_) if listed.property.attributes & ENUMERABLE != 0 => true,
            // Conversions only read.
            Kind::Setter(_) if !self.implicit => self.all_names || self.program_names.contains(name),
            _ if self.all_names || self.program_names.contains(name) || self.names.contains(name) => true,
            _ => match name.strip_prefix("@@") {
                Some(symbol) => self.implicit || self.symbols.contains(symbol),
                // Natives read it only to find a species, or to compare it.
                None if name == "constructor" => self.implicit && has_species(owner),
                None => self.implicit && atoms::TEXTS.contains(&name),
            },
        }
    }

    fn is_named(&self, intrinsic: Intrinsic) -> bool {
        self.named.contains(&intrinsic)
            || intrinsic.global_name().is_some_and(|name| self.program_names.contains(name))
            || (self.all_names && self.objects.contains(&Global))
    }

    fn follow(&mut self, owner: Intrinsic, listed: &Listed) {
        let property = &listed.property;
        match property.kind {
            Kind::Object(intrinsic) => self.add_object(intrinsic),
            Kind::Symbol => _ = self.symbols.insert(property.name),
            Kind::Alias(home, name) => {
                let properties = self.properties;
                if let Some(original) = properties[home as usize].iter().find(|listed| listed.property.name == name) {
                    self.follow(home, original);
                }
            }
            _ => {}
        }
        let Some(path) = property.path() else { return };
        self.paths.insert(path);
        // Every program has these, so they keep to conversions.
        let converts = CONVERSION_NAMES.contains(&property.name)
            && (COMMON_PROTOTYPES.contains(&owner)
                || matches!(owner, ObjectPrototype | ErrorPrototype | TypedArrayPrototype));
        let needs = Needs { implicit: property.needs.implicit && !converts, ..property.needs };
        self.add_needs(needs);
        if needs.implicit {
            self.add_object(ArrayIteratorPrototype);
            for &(sibling, _) in listed.table {
                if sibling.global_name().is_none() && sibling.prototype_property().is_none() {
                    self.add_object(sibling);
                }
            }
        }
    }

    fn add_needs(&mut self, needs: Needs) {
        self.implicit |= needs.implicit;
        self.all_names |= needs.reflects;
        self.names.extend(needs.names);
        needs.objects.iter().for_each(|&intrinsic| self.add_object(intrinsic));
    }

    fn add_object(&mut self, intrinsic: Intrinsic) {
        if self.objects.insert(intrinsic) {
            let instances = match intrinsic {
                GeneratorFunctionPrototype => Some(GeneratorPrototype),
                AsyncGeneratorFunctionPrototype => Some(AsyncGeneratorPrototype),
                AsyncFromSyncIteratorPrototype => Some(Promise),
                _ => intrinsic.prototype_property(),
            };
            intrinsic.parent().into_iter().chain(instances).for_each(|next| self.add_object(next));
        }
    }
}

fn has_species(prototype: Intrinsic) -> bool {
    prototype.is_between(Uint8ClampedArray, Float16ArrayPrototype)
        || matches!(prototype, ArrayPrototype | RegExpPrototype | PromisePrototype | TypedArrayPrototype)
        || matches!(prototype, ArrayBufferPrototype | SharedArrayBufferPrototype)
}
