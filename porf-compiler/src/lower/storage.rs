//! Where each binding lives, and the code that makes, reads and writes it.

use swc_common::Span;

use super::Lowerer;
use super::load::Units;
use super::places::Key;
use crate::ir::{Home, LocalId, Op, Program, ScopeId, Value, VariableId};
use crate::scope::{Analysis, BindingId, BindingKind, Name, ScopeIndex, ScopeKind};

pub(super) struct Storage {
    /// By binding, for those that are captured.
    variables: Vec<Option<VariableId>>,
    /// By binding, for the others, once their scope has been entered.
    locals: Vec<Option<LocalId>>,
    /// By scope, for the hosts of captured bindings that are not static.
    objects: Vec<Option<ScopeId>>,
    /// By scope: the local that holds its object.
    object_locals: Vec<Option<LocalId>>,
    /// By scope: the nearest one, itself included, that has an object.
    nearest: Vec<Option<ScopeIndex>>,
    /// By module, for those that have a record at run time.
    pub records: Vec<Option<VariableId>>,
}

/// What a binding is called in messages and in generated code.
fn label(name: &Name) -> &str {
    match name {
        Name::Identifier(name) | Name::Private(name) | Name::PrivateSetter(name) => name,
        Name::This => "this",
        Name::DefaultExport => "default",
        _ => "",
    }
}

impl Storage {
    pub fn new(analysis: &Analysis, units: &Units, program: &mut Program) -> Self {
        let mut variables = vec![None; analysis.bindings.len()];
        let mut objects = vec![None; analysis.scopes.len()];
        // Parameters that `arguments` aliases come first, so that each has the index of its argument.
        for aliased in [true, false] {
            for (variable, binding) in variables.iter_mut().zip(&analysis.bindings) {
                let is_stored = !binding.in_runtime && !matches!(binding.kind, BindingKind::Import(_));
                if binding.captured && binding.aliased == aliased && is_stored {
                    let scope = &analysis[binding.scope];
                    let object =
                        (!scope.once).then(|| *objects[scope.host.0].get_or_insert_with(|| program.add_scope()));
                    let name = program.strings.intern(label(&binding.name));
                    let id = program.add_variable(name, object);
                    program.variables[id.index()].aliased = aliased;
                    *variable = Some(id);
                }
            }
        }
        let mut nearest = Vec::<Option<ScopeIndex>>::new();
        for (index, scope) in analysis.scopes.iter().enumerate() {
            nearest.push(objects[index].map(|_| ScopeIndex(index)).or_else(|| nearest[scope.parent?.0]));
        }
        let unnamed = program.strings.intern("");
        let has_record = units.modules.iter().map(|module| units.worlds[module.world].needs_records);
        Self {
            records: has_record.map(|has_record| has_record.then(|| program.add_variable(unnamed, None))).collect(),
            locals: vec![None; variables.len()],
            object_locals: vec![None; objects.len()],
            variables,
            objects,
            nearest,
        }
    }

    pub fn variable(&self, id: BindingId) -> Option<VariableId> {
        self.variables[id.0]
    }
}

impl Lowerer<'_> {
    /// Runs `inside` in the scope that a node opens, if it opens one.
    pub(super) fn scoped<T>(&mut self, span: Span, kind: ScopeKind, inside: impl FnOnce(&mut Self) -> T) -> T {
        match self.analysis.scope_at(span, kind) {
            Some(scope) => self.entered(scope, inside),
            None => inside(self),
        }
    }

    /// Makes a scope's bindings afresh, and runs `inside` in it.
    pub(super) fn entered<T>(&mut self, scope: ScopeIndex, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        self.make_scope_object(scope);
        for &id in &self.analysis[scope].bindings {
            self.create(id);
        }
        let result = inside(self);
        self.scope = outer;
        result
    }

    fn make_scope_object(&mut self, scope: ScopeIndex) {
        let Some(id) = self.storage.objects[scope.0] else { return };
        let outer = self.object_around(scope, self.analysis[self.function.owner].closes);
        let object = self.code.emit(Op::NewScope(id), &[outer]);
        let local = *self.storage.object_locals[scope.0].get_or_insert_with(|| self.code.new_local(None));
        self.code.write(local, object);
    }

    /// Gives a loop's next iteration its own copy of the variables that closures may hold.
    pub(super) fn copy_scope_object(&mut self, scope: ScopeIndex) {
        let bindings = self.analysis[scope].bindings.iter().copied();
        let captured: Vec<_> = bindings.filter(|&id| self.storage.variable(id).is_some()).collect();
        let values: Vec<_> = captured.iter().map(|&id| self.load(id)).collect();
        self.make_scope_object(scope);
        captured.into_iter().zip(values).for_each(|(id, value)| self.store(id, value));
    }

    /// Gives a binding the state that it has when its scope is entered.
    pub(super) fn create(&mut self, id: BindingId) {
        let binding = &self.analysis[id];
        let may_be_empty = binding.checked || matches!(binding.kind, BindingKind::EvalVar | BindingKind::Late);
        if binding.kind == BindingKind::Var {
            let undefined = self.undefined();
            self.store(id, undefined);
        } else if may_be_empty && self.storage.variable(id).is_none() {
            let hole = self.hole();
            self.store(id, hole);
        }
    }

    fn enclosing_object(&self, scope: ScopeIndex) -> Option<ScopeIndex> {
        self.storage.nearest[self.analysis[scope].parent?.0]
    }

    /// The nearest scope object outside `scope`. One of another function is given only if `reaches_out`.
    pub(super) fn object_around(&mut self, scope: ScopeIndex, reaches_out: bool) -> Value {
        match self.enclosing_object(scope) {
            Some(host) if reaches_out || self.analysis[host].owner == self.function.owner => self.scope_object(host),
            _ => self.undefined(),
        }
    }

    pub(super) fn scope_object(&mut self, host: ScopeIndex) -> Value {
        if let Some(local) =
            self.storage.object_locals[host.0].filter(|_| self.analysis[host].owner == self.function.owner)
        {
            return self.code.read(local);
        }
        let mut object = self.code.input(Op::ClosureScope);
        let mut reached = self.enclosing_object(self.function.owner);
        while let Some(scope) = reached.filter(|&scope| scope != host) {
            object = self.code.emit(Op::OuterScope, &[object]);
            reached = self.enclosing_object(scope);
        }
        object
    }

    fn local(&mut self, id: BindingId) -> LocalId {
        *self.storage.locals[id.0].get_or_insert_with(|| {
            let name = Some(label(&self.analysis[id].name)).filter(|name| !name.is_empty());
            self.code.new_local(name.map(|name| self.program.strings.intern(name)))
        })
    }

    fn holder(&mut self, id: BindingId, variable: VariableId) -> Option<Value> {
        let host = self.analysis[self.analysis[id].scope].host;
        (self.program.variables[variable.index()].home != Home::Static).then(|| self.scope_object(host))
    }

    fn member_of(&mut self, object: BindingId, member: BindingId) -> (Value, Key) {
        (self.load(object), Key::Constant(self.program.strings.intern(label(&self.analysis[member].name))))
    }

    /// Reads a binding, which may give a hole.
    pub(super) fn load(&mut self, id: BindingId) -> Value {
        match self.analysis[id].kind {
            BindingKind::Import(Some(target)) => return self.load(target),
            BindingKind::Member(object) => {
                let (object, key) = self.member_of(object, id);
                return self.get(object, key);
            }
            _ => {}
        }
        let Some(variable) = self.storage.variable(id) else {
            let local = self.local(id);
            return self.code.read(local);
        };
        let holder = self.holder(id, variable);
        self.code.emit(Op::LoadVariable(variable), holder.as_slice())
    }

    pub(super) fn store(&mut self, id: BindingId, value: Value) {
        if let BindingKind::Member(object) = self.analysis[id].kind {
            let (object, key) = self.member_of(object, id);
            return self.set(object, key, value);
        }
        let Some(variable) = self.storage.variable(id) else {
            let local = self.local(id);
            return self.code.write(local, value);
        };
        match self.holder(id, variable) {
            Some(holder) => self.code.emit(Op::StoreVariable(variable), &[value, holder]),
            None => self.code.emit(Op::StoreVariable(variable), &[value]),
        };
    }

    pub(super) fn load_checked(&mut self, id: BindingId) -> Value {
        let (value, name) = (self.load(id), self.program.strings.intern(label(&self.analysis[id].name)));
        self.code.emit(Op::CheckInitialized(name), &[value]);
        value
    }

    /// Reads a hidden binding of `scope`; where there is none, what it stands for is `undefined`.
    pub(super) fn load_hidden(&mut self, scope: ScopeIndex, name: Name) -> Value {
        match self.analysis.own(scope, &name) {
            Some(id) => self.load(id),
            None => self.undefined(),
        }
    }

    /// Sets a hidden binding of the current scope, if anything uses it.
    pub(super) fn provide(&mut self, name: Name, value: impl FnOnce(&mut Self) -> Value) {
        if let Some(id) = self.analysis.own(self.scope, &name).filter(|&id| self.analysis[id].used) {
            let value = value(self);
            self.store(id, value);
        }
    }

    /// The value of a hidden binding that is made when it is first needed.
    pub(super) fn cached(&mut self, name: Name, make: impl FnOnce(&mut Self) -> Value) -> Value {
        let Some(id) = self.analysis.lookup(self.scope, &name) else { return make(self) };
        let known = self.load(id);
        let is_missing = self.unary(crate::ir::UnaryOp::IsHole, known);
        self.when(is_missing, |this| {
            let value = make(this);
            this.store(id, value);
        });
        self.load(id)
    }

    /// The address of a static binding, for the runtime.
    pub(super) fn address(&mut self, id: BindingId) -> Value {
        match self.storage.variable(id) {
            Some(variable) => self.code.emit(Op::VariableAddress(variable), &[]),
            None => unreachable!("a binding that the runtime can reach is captured"),
        }
    }
}
