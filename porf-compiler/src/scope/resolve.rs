//! Resolves names, and works out which bindings are captured and which uses may come too early.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;

use super::{Access, Analysis, BindingId, BindingKind, Name, Reference, Runs, ScopeIndex, ScopeKind};

/// What a name may mean at one place.
pub struct Resolution {
    /// The `with` objects and the variables of `eval` that may have it at run time, innermost first.
    pub dynamic: Vec<BindingId>,
    /// What it means otherwise, unless that is a global that the runtime keeps.
    pub binding: Option<BindingId>,
}

/// The earliest that a use can happen, in the order of the code of its binding's scope.
#[derive(Clone, Copy)]
enum Time {
    At(u32),
    WhenUsed(BindingId),
}

impl Analysis {
    pub fn resolve(&self, scope: ScopeIndex, name: &Atom) -> Resolution {
        let name = Name::Identifier(name.clone());
        let (mut dynamic, mut next) = (Vec::new(), Some(scope));
        while let Some(index) = next {
            let scope = &self.scopes[index.0];
            if scope.kind == ScopeKind::With {
                dynamic.extend(self.own(index, &Name::WithObject));
            } else if !scope.bindings.is_empty()
                && let Some(&id) = scope.names.get(&name)
            {
                if self[id].kind != BindingKind::EvalVar {
                    return Resolution { dynamic, binding: (!self[id].in_runtime).then_some(id) };
                }
                dynamic.push(id);
            }
            next = scope.parent;
        }
        Resolution { dynamic, binding: None }
    }

    /// The names used in the code that was added after the scope `unit`, and in that scope.
    pub fn names_used_since(&self, unit: ScopeIndex) -> FxHashSet<Atom> {
        let recent = self.references.iter().rev().take_while(|reference| reference.scope.0 >= unit.0);
        recent.map(|reference| reference.name.clone()).collect()
    }

    pub(super) fn mark_used(&mut self, from: ScopeIndex, id: BindingId) {
        if let BindingKind::Member(object) = self[id].kind {
            return self.mark_used(from, object);
        }
        let (mut function, owner) = (self[from].owner, self[id].owner);
        self[id].used = true;
        if function == owner {
            return;
        }
        self[id].captured = true;
        if self[self[id].scope].once {
            return;
        }
        while function != owner
            && let Some(parent) = self[function].parent
        {
            self[function].closes = true;
            function = self[parent].owner;
        }
    }

    /// Makes a top-level binding reachable from other modules and the host.
    pub fn export(&mut self, id: BindingId) {
        let is_early = self[self[id].scope].cyclic;
        let binding = &mut self[id];
        (binding.used, binding.captured) = (true, true);
        if is_early {
            binding.first_use = 0;
        }
    }

    /// Settles every binding. All code must have been added, and modules linked.
    pub fn finish(&mut self) {
        let references = std::mem::take(&mut self.references);
        let mut resolved = Vec::with_capacity(references.len());
        for reference in &references {
            resolved.extend(self.note(reference).map(|id| (id, self.time(reference.scope, reference.position, id))));
        }
        for id in (0..self.bindings.len()).map(BindingId) {
            self.settle(id);
        }
        self.find_first_uses(&resolved);
        for (id, time) in resolved {
            self[id].checked |= self.is_early(id, time);
        }
    }

    fn note(&mut self, reference: &Reference) -> Option<BindingId> {
        let Resolution { dynamic, binding } = self.resolve(reference.scope, &reference.name);
        dynamic.into_iter().for_each(|id| self.mark_used(reference.scope, id));
        let Some(id) = binding else {
            self.exposes_global |= matches!(reference.name.as_str(), "globalThis" | "self" | "global");
            return None;
        };
        // An earlier script, or a module, may look for the name before the script that declares it has started.
        if self[self[id].scope].kind == ScopeKind::Global && self[reference.scope].owner != self[id].owner {
            let unit = self.chain(reference.scope).find(|&scope| self[scope].parent == Some(self[id].scope));
            self[id].in_runtime |= unit.is_some_and(|unit| unit != self[id].owner && !self.follows(unit, id));
        }
        self.mark_used(reference.scope, id);
        self[id].assigned |= reference.access == Access::Write;
        self[id].escapes |= reference.access != Access::Peek;
        Some(id)
    }

    /// Whether a text can run only after the script that declares a global has started.
    fn follows(&self, unit: ScopeIndex, global: BindingId) -> bool {
        let script = self[global].owner;
        // The first script comes right after the global scope.
        script.0 == self[global].scope.0 + 1 || self[unit].kind == ScopeKind::Script && unit.0 > script.0
    }

    fn settle(&mut self, id: BindingId) {
        let (scope, kind) = (self[id].scope, self[id].kind);
        match (self[scope].kind, kind) {
            (ScopeKind::Global, _) if self[id].in_runtime => self[id].first_use = 0,
            (ScopeKind::Global, BindingKind::Var | BindingKind::Function) if self.exposes_global => {
                self[id].first_use = self[self[id].owner].start;
                (self[id].captured, self[id].aliased) = (true, true);
            }
            // These are made when modules are linked, before the module's own code runs.
            (ScopeKind::Module, BindingKind::Function) => self[id].captured = true,
            (ScopeKind::Parameters, BindingKind::Arguments) if self[id].used && self[scope].maps_arguments => {
                // The aliasing shows only if a parameter or the object may be written.
                let is_parameter = |id: &BindingId| self[*id].kind == BindingKind::Parameter;
                let parameters: Vec<_> = self[scope].bindings.iter().copied().filter(is_parameter).collect();
                if self[id].escapes || parameters.iter().any(|&id| self[id].assigned) {
                    parameters.into_iter().for_each(|id| (self[id].captured, self[id].aliased) = (true, true));
                }
            }
            _ => {}
        }
    }

    fn time(&self, from: ScopeIndex, position: u32, id: BindingId) -> Time {
        let binding = &self[id];
        let (mut time, mut index) = (Time::At(position), from);
        while index != binding.scope {
            let scope = &self.scopes[index.0];
            time = match scope.runs {
                _ if scope.kind == ScopeKind::Script && index != binding.owner => Time::At(0),
                Runs::InPlace => time,
                Runs::From(position) => Time::At(position),
                Runs::HeldBy(holder) if self[holder].scope == binding.scope => Time::WhenUsed(holder),
                Runs::HeldBy(_) => Time::At(scope.start),
            };
            let Some(parent) = scope.parent else { break };
            index = parent;
        }
        time
    }

    /// A binding is first used where its scope's own code uses it, or uses a function that does.
    fn find_first_uses(&mut self, uses: &[(BindingId, Time)]) {
        let mut used_by = FxHashMap::<BindingId, Vec<BindingId>>::default();
        for &(id, time) in uses {
            match time {
                Time::At(position) => self[id].first_use = self[id].first_use.min(position),
                Time::WhenUsed(holder) => used_by.entry(holder).or_default().push(id),
            }
        }
        let mut holders: Vec<_> = used_by.keys().copied().collect();
        holders.sort_unstable_by_key(|&id| std::cmp::Reverse(self[id].first_use));
        while let Some(holder) = holders.pop() {
            for id in used_by.remove(&holder).unwrap_or_default() {
                if self[holder].first_use < self[id].first_use {
                    self[id].first_use = self[holder].first_use;
                    holders.push(id);
                }
            }
        }
    }

    fn is_early(&self, id: BindingId, time: Time) -> bool {
        let binding = &self[id];
        let position = match time {
            Time::At(position) => position,
            Time::WhenUsed(holder) => self[holder].first_use,
        };
        matches!(binding.kind, BindingKind::Let | BindingKind::Const | BindingKind::Parameter)
            // A `switch` can jump over a declaration.
            && (position < binding.ready || self[binding.scope].kind == ScopeKind::Switch)
    }

    /// Whether a use of a binding at this place may come before it is initialised.
    pub fn needs_check(&self, from: ScopeIndex, position: u32, id: BindingId) -> bool {
        match self[id].kind {
            BindingKind::Import(Some(target)) => {
                matches!(self[target].kind, BindingKind::Let | BindingKind::Const) && self[self[target].scope].cyclic
            }
            _ => self[id].checked && self.is_early(id, self.time(from, position, id)),
        }
    }
}
