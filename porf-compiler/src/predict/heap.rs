//! The heap as the analysis sees it: variables, and the properties and elements of each kind of object.

use porf_abi::intrinsics::Intrinsic;

use super::builtins::{self, Builtin};
use super::calls::Arguments;
use super::types::*;
use super::{ContextId, Prediction};
use crate::ir::{FunctionId, Op, Range, StringId, Value, VariableId};

/// How far up a chain of prototypes a property is looked for.
const MAX_CHAIN: usize = 8;

/// Something that holds a type. A flag is set once it holds anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    Variable(VariableId),
    Input(ContextId, usize),
    Result(ContextId),
    /// What a call of `reduce` carries from one element to the next.
    Total(ContextId, Value),
    Field(Object, StringId),
    /// What is stored under computed keys.
    Elements(Object),
    /// An object's prototype, where the program has chosen it.
    Parent(Object),
    /// What is stored in unknown objects under a name, or under computed keys.
    Stray(Option<StringId>),
    /// The kinds of value that any object has under a name, with [`GETTER_MARK`] for objects.
    Named(StringId),
    /// The typed arrays that any object has under a name, with [`STRING`] if any has a string or a plain array there.
    TypedArrays(StringId),
    /// The prototypes that have a function as a method.
    Homes(FunctionId),
    /// The instances that inherit from a prototype.
    Heirs(Object),
    /// The functions that any object has under a name.
    Methods(StringId),
    /// The getters that any object has under a name.
    Getters(StringId),
    /// The private field whose name is in this variable.
    Private(VariableId),

    /// Flag: unknown code may have the object.
    Escaped(Object),
    /// Flag: objects of this kind do not all keep the shape that they are made with, or a built-in is patched.
    Irregular(Object),
    /// Flag: the array is made with its length.
    Sized(Object),
    /// Flag: the array grows by `push` or the like.
    Pushed(Object),
    /// Flag: the fields of the struct with this definition have their declared types.
    Declared(usize),
    /// Flag: some object has a getter or setter of this name.
    Accessor(StringId),
}

impl Prediction<'_> {
    pub(super) fn read(&mut self, cell: Cell) -> Type {
        let (held, readers) = self.cells.entry(cell).or_insert((Type::NONE, Vec::new()));
        if let Err(position) = readers.binary_search(&self.current) {
            readers.insert(position, self.current);
        }
        *held
    }

    /// Adds to what a cell holds, and says whether that changed it.
    pub(super) fn write(&mut self, cell: Cell, added: Type) -> bool {
        let old = self.peek(cell);
        let new = self.widen(old, added);
        if new == old {
            return false;
        }
        let entry = self.cells.entry(cell).or_insert((Type::NONE, Vec::new()));
        entry.0 = new;
        for reader in entry.1.clone() {
            self.enqueue(reader);
        }
        true
    }

    pub(super) fn raise(&mut self, flag: Cell) -> bool {
        // Each of these stands for too many objects for a doubt about one to count.
        !matches!(flag, Cell::Irregular(Object::ANY_ARRAY | Object::TypedArray(_))) && self.write(flag, Type::of(TRUE))
    }

    fn raised(&mut self, flag: Cell) -> bool {
        !self.read(flag).is_none()
    }

    pub fn is_raised(&self, flag: Cell) -> bool {
        !self.peek(flag).is_none()
    }

    pub(super) fn each(&self, of: Type) -> Vec<Object> {
        self.objects(of).to_vec()
    }

    /// Hands a value to code that is not analysed.
    pub(super) fn escape(&mut self, value: Type) {
        for object in self.each(value) {
            if self.raise(Cell::Escaped(object)) {
                if let Object::Function(function) = object {
                    self.enter_from_unknown(function);
                }
                let fields = self.keys_of.get(&object).cloned().unwrap_or_default();
                for cell in fields.into_iter().map(|key| Cell::Field(object, key)).chain([Cell::Elements(object)]) {
                    self.escape(self.peek(cell));
                }
            }
        }
    }

    pub(super) fn store(&mut self, object: Object, key: Option<StringId>, value: Type) {
        if let Some(key) = key.filter(|&key| self.peek(Cell::Field(object, key)).is_none()) {
            self.keys_of.entry(object).or_default().push(key);
        }
        self.write(key.map_or(Cell::Elements(object), |key| Cell::Field(object, key)), value);
        self.note_named(key, value);
        if let (Some(key), Some(method)) = (key, self.only_function(value)) {
            if let Object::Prototype(_) = object {
                let home = self.sets.only(object);
                self.write(Cell::Homes(method), home);
            }
            self.write(Cell::Methods(key), value);
        }
        if self.is_raised(Cell::Escaped(object)) {
            self.escape(value);
        }
    }

    fn note_named(&mut self, key: Option<StringId>, value: Type) {
        let objects = if value.objects == Objects::NONE { 0 } else { GETTER_MARK };
        let Some(key) = key else { return };
        self.write(Cell::Named(key), Type::of(value.bits | objects));
        self.write(Cell::TypedArrays(key), Type::of(value.bits & STRING));
        for object in self.each(value) {
            let indexed = match object {
                Object::TypedArray(_) => self.sets.only(object),
                Object::Array(..) => Type::STRING,
                _ => continue,
            };
            self.write(Cell::TypedArrays(key), indexed);
        }
    }

    /// Notes that there are instances of a function, for the methods that they inherit.
    pub(super) fn note_instances(&mut self, function: FunctionId) {
        let (instance, mut prototype) = (self.sets.only(Object::Instance(function)), Object::Prototype(function));
        for _ in 0..MAX_CHAIN {
            self.write(Cell::Heirs(prototype), instance);
            let parent = self.read(Cell::Parent(prototype));
            match *self.objects(parent) {
                [parent @ Object::Prototype(_)] => prototype = parent,
                [Object::Instance(parent)] => prototype = Object::Prototype(parent),
                _ => break,
            }
        }
    }

    fn load(&mut self, object: Object, key: Option<StringId>) -> Type {
        let own = self.read(key.map_or(Cell::Elements(object), |key| Cell::Field(object, key)));
        let stray = if self.raised(Cell::Escaped(object)) { self.read(Cell::Stray(key)) } else { Type::NONE };
        self.join(own, stray)
    }

    /// Whether every object of the kind is made with this property.
    fn starts_with(&mut self, object: Object, key: StringId) -> bool {
        match object {
            Object::Literal(function, site) => {
                matches!(&self.program.function(function)[site].op, Op::NewObject(keys) if keys.contains(&key))
            }
            Object::Record(definition) => self.program.records[&definition].contains(&key),
            Object::Instance(function) => self.layout(function).is_some_and(|layout| layout.keys.contains(&key)),
            _ => false,
        }
    }

    pub(super) fn method(&mut self, owner: Intrinsic, key: StringId) -> Type {
        let strings = &self.program.strings;
        let builtin = *self.builtins.entry((owner, key)).or_insert_with(|| builtins::find(owner, &strings.text(key)));
        match builtin {
            Some(Builtin::Constant(number)) => Type::of_number(number),
            Some(_) if self.is_pristine(owner) => self.sets.only(Object::Method(owner, key)),
            _ => Type::UNKNOWN,
        }
    }

    pub(super) fn is_pristine(&mut self, intrinsic: Intrinsic) -> bool {
        !self.raised(Cell::Irregular(Object::Intrinsic(intrinsic)))
    }

    pub(super) fn get_property(&mut self, site: Value, receiver: Type, key: StringId) -> Type {
        let found = self.find_property(receiver, key);
        if !found.has(GETTER_MARK) {
            return found;
        }
        let getters = self.read(Cell::Getters(key));
        let got = self.call(site, getters, &Arguments { this: receiver.without(ABSENT), ..Arguments::plain(&[]) });
        self.join(found.without(GETTER_MARK), got)
    }

    fn find_property(&mut self, receiver: Type, key: StringId) -> Type {
        let is_length = self.names.length == Some(key);
        let mut result = Type::NONE;
        if receiver.has(UNKNOWN) {
            for functions in [Cell::Methods(key), Cell::Getters(key)] {
                let functions = self.read(functions);
                self.escape(functions);
            }
            result = Type::UNKNOWN;
        }
        for (bits, owner) in [
            (STRING, Intrinsic::StringPrototype),
            (NUMBER, Intrinsic::NumberPrototype),
            (BOOLEAN, Intrinsic::BooleanPrototype),
        ] {
            if receiver.has(bits) {
                let found =
                    if is_length && bits == STRING { Type::int(Range::LENGTH) } else { self.method(owner, key) };
                result = self.join(result, found);
            }
        }
        for object in self.each(receiver) {
            let is_prototype = self.names.prototype == Some(key);
            let found = match object {
                Object::Array(..) | Object::TypedArray(_) if is_length => Type::int(Range::LENGTH),
                Object::Array(..) => self.method(Intrinsic::ArrayPrototype, key),
                Object::TypedArray(_) => self.method(Intrinsic::TypedArrayPrototype, key),
                Object::Function(function) if is_prototype => self.sets.only(Object::Prototype(function)),
                Object::Intrinsic(owner) if is_prototype => match Intrinsic::ALL.get(owner as usize + 1) {
                    Some(&prototype) => self.sets.only(Object::Intrinsic(prototype)),
                    None => Type::UNKNOWN,
                },
                Object::Intrinsic(owner) => self.method(owner, key),
                Object::Method(..) | Object::Other => Type::UNKNOWN,
                _ => self.look_up(object, key, MAX_CHAIN),
            };
            result = self.join(result, found);
        }
        result
    }

    fn look_up(&mut self, object: Object, key: StringId, depth: usize) -> Type {
        let own = self.load(object, Some(key));
        let shared = matches!(object, Object::Prototype(_) | Object::Function(_));
        if self.starts_with(object, key) || shared && !own.is_none() {
            return own;
        }
        let parent = match object {
            Object::Instance(function) => self.sets.only(Object::Prototype(function)),
            _ => self.read(Cell::Parent(object)),
        };
        let computed = self.load(object, None);
        let mut result = self.join(own, computed);
        for parent in self.each(parent).into_iter().filter(|_| depth > 0) {
            let inherited = self.look_up(parent, key, depth - 1);
            result = self.join(result, inherited);
        }
        match object {
            _ if parent.has(UNKNOWN) => result.with(UNKNOWN),
            Object::Intrinsic(_) => Type::UNKNOWN,
            Object::Function(_) if parent.is_none() && self.builtin_call(key) => {
                self.method(Intrinsic::FunctionPrototype, key)
            }
            Object::Function(_) if parent.is_none() && self.settled => Type::UNKNOWN,
            _ if parent.is_none() && self.settled => result.with(UNDEFINED),
            _ => result,
        }
    }

    fn builtin_call(&mut self, key: StringId) -> bool {
        !self.method(Intrinsic::FunctionPrototype, key).has(UNKNOWN)
    }

    pub(super) fn set_property(&mut self, receiver: Type, key: StringId, value: Type) {
        self.store_in_unknown(receiver, Some(key), value);
        // Where some of the objects have the property, the store is taken to be meant for those.
        let is_known = self.each(receiver).into_iter().any(|object| self.starts_with(object, key));
        for object in self.each(receiver) {
            match object {
                Object::Array(..) if self.names.length == Some(key) => {}
                Object::Function(function) if self.names.prototype == Some(key) => {
                    self.write(Cell::Parent(Object::Prototype(function)), value);
                }
                Object::Intrinsic(owner) => {
                    if !self.method(owner, key).has(UNKNOWN) {
                        self.raise(Cell::Irregular(object));
                    }
                    self.escape(value);
                }

                _ => {
                    if !is_known {
                        self.raise(Cell::Irregular(object));
                    }
                    self.store(object, Some(key), value);
                }
            }
        }
    }

    fn store_in_unknown(&mut self, receiver: Type, key: Option<StringId>, value: Type) {
        if receiver.has(UNKNOWN) {
            self.write(Cell::Stray(key), value);
            self.note_named(key, value);
            self.escape(value);
        }
    }

    /// The type of the elements that are there.
    pub(super) fn elements(&mut self, receiver: Type) -> Type {
        let mut result = Type::of(receiver.bits & (UNKNOWN | STRING));
        for object in self.each(receiver) {
            let found = match object {
                Object::Array(..) => self.load(object, None).without(HOLE),
                Object::TypedArray(kind) => Type::of_elements(kind),
                _ => Type::UNKNOWN,
            };
            result = self.join(result, found);
        }
        result
    }

    pub(super) fn get_element(&mut self, receiver: Type, key: Type) -> Type {
        for object in self.each(receiver) {
            if !matches!(object, Object::Array(..) | Object::TypedArray(_)) {
                let read = self.sets.only(object);
                self.escape(read);
            }
        }
        let elements = self.elements(receiver);
        if key.has(STRING) && !receiver.is_none() || self.settled && elements.is_none() {
            elements.with(UNKNOWN)
        } else {
            elements
        }
    }

    pub(super) fn set_element(&mut self, receiver: Type, key: Type, value: Type) {
        self.store_in_unknown(receiver, None, value);
        for object in self.each(receiver) {
            if key.has(STRING) || !matches!(object, Object::Array(..)) {
                self.raise(Cell::Irregular(object));
            }
            if !matches!(object, Object::TypedArray(_)) {
                self.store(object, None, value);
            }
        }
    }

    /// Notes that the objects' shapes may change, in ways that the analysis does not follow.
    pub(super) fn reshape(&mut self, value: Type) {
        self.escape(value);
        for object in self.each(value) {
            self.raise(Cell::Irregular(object));
            if !matches!(object, Object::Array(..)) {
                self.store(object, None, Type::UNKNOWN);
            }
        }
    }
}
