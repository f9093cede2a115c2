//! What may be asked about uses of names, and changed, before the analysis is finished.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::Program;
use swc_ecma_visit::VisitWith;

use super::{Access, Analysis, BindingId, BindingKind, Name, ScopeKind};

/// An identifier that means a binding.
pub struct Use {
    pub position: u32,
    pub binding: BindingId,
    pub is_write: bool,
}

/// The positions of the identifiers that mean nothing that the program declares.
pub fn free_identifiers(program: &Program) -> FxHashSet<u32> {
    let mut analysis = Analysis::new(false);
    let unit = analysis.add_scope(ScopeKind::Module, None, 0);
    analysis[unit].strict = program.is_module();
    analysis.walk(unit, |walker| program.visit_children_with(walker));
    let free = analysis.references.iter().filter(|reference| {
        let meanings = analysis.resolve(reference.scope, &reference.name);
        meanings.binding.is_none() && meanings.dynamic.is_empty()
    });
    free.map(|reference| reference.position).collect()
}

impl Analysis {
    /// The uses of the bindings at the top of modules.
    pub fn module_uses(&self) -> impl Iterator<Item = Use> {
        self.references.iter().filter_map(|reference| {
            let binding = self.lookup(reference.scope, &Name::Identifier(reference.name.clone()))?;
            let found = Use { position: reference.position, binding, is_write: reference.access == Access::Write };
            (self[self[binding].scope].kind == ScopeKind::Module).then_some(found)
        })
    }

    /// Keeps the uses that `keep` wants, by position. It may change their names.
    pub fn retain_uses(&mut self, mut keep: impl FnMut(u32, &mut Atom) -> bool) {
        self.references.retain_mut(|reference| keep(reference.position, &mut reference.name));
    }

    /// Whether the top level of a module can read a binding at this position without an error.
    pub fn is_readable(&self, id: BindingId, position: u32) -> bool {
        match self[id].kind {
            BindingKind::Import(Some(target)) => {
                !matches!(self[target].kind, BindingKind::Let | BindingKind::Const) || !self[self[target].scope].cyclic
            }
            _ => self[id].ready <= position,
        }
    }

    /// Whether a parameter still holds its argument wherever it is read.
    pub fn keeps_argument(&self, id: BindingId) -> bool {
        self[id].kind == BindingKind::Parameter && !self[id].assigned
    }
}
