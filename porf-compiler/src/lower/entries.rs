//! The functions that the host runs, and the top level of scripts.

use porf_abi::functions::RuntimeFn;
use porf_abi::functions::language::declaration;
use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::Stmt;

use super::Lowerer;
use super::load::Root;
use crate::ir::Value;
use crate::scope::tree::declared_function;
use crate::scope::{BindingId, BindingKind, ScopeKind};

impl<'a> Lowerer<'a> {
    pub(super) fn entries(&mut self) {
        let units = self.units;
        let mut evaluated = vec![false; units.modules.len()];
        for (index, entry) in units.entries.iter().enumerate() {
            let owner = match entry.root {
                Root::Script { scope, .. } => scope,
                Root::Module(id) => units.modules[id].scope,
            };
            let header = self.hidden_header(0, entry.span);
            let function = self.compile(owner, header, |this| {
                if index == 0 {
                    this.take_from_host();
                }
                if index == 0 || units.entries[index - 1].world != entry.world {
                    this.instantiate_modules(&units.worlds[entry.world]);
                }
                let mut result = None;
                match &entry.root {
                    Root::Script { statements, .. } => this.entered(owner, |this| this.global_code(statements)),
                    Root::Module(id) => result = this.evaluate_graph(*id, &mut evaluated),
                }
                entry.exports.iter().for_each(|export| this.offer_to_host(export));
                this.finish_with(result);
            });
            self.program.entries.push(function);
        }
    }

    /// The statements of a script or an `eval` whose scope has been entered, after what they declare outside it.
    pub(super) fn global_code(&mut self, statements: &'a [Stmt]) {
        let scope = &self.analysis[self.scope];
        let mut declared: Vec<_> = scope.declared.iter().collect();
        declared.sort_by_key(|(_, code)| (*code != declaration::FUNCTION, *code));
        let mut seen = FxHashSet::default();
        let (mut in_runtime, mut aliased) = (Vec::new(), Vec::new());
        for (name, code) in declared.into_iter().filter(|(name, _)| seen.insert(name)) {
            let Some(id) = self.analysis.own_identifier(scope.var_scope, name) else { continue };
            if self.analysis[id].in_runtime {
                in_runtime.extend([self.atom(name), self.number(*code)]);
            } else if scope.kind == ScopeKind::Script {
                self.create(id);
                aliased.extend(self.alias(name, id).into_iter().flatten());
            } else if self.analysis[id].kind == BindingKind::EvalVar {
                self.create_eval_variable(id);
            }
        }
        if !in_runtime.is_empty() {
            let arguments = [self.list(&in_runtime), self.flag(scope.kind != ScopeKind::Script)];
            self.runtime(RuntimeFn::DeclareGlobals, &arguments);
        }
        self.hoist(statements.iter().filter_map(declared_function));
        if !aliased.is_empty() {
            let list = self.list(&aliased);
            self.runtime(RuntimeFn::AliasGlobals, &[list]);
        }
        self.hoisted_statements(statements);
    }

    fn alias(&mut self, name: &Atom, id: BindingId) -> Option<[Value; 2]> {
        self.analysis[id].aliased.then(|| [self.atom(name), self.address(id)])
    }

    fn create_eval_variable(&mut self, id: BindingId) {
        let value = self.load(id);
        let is_absent = self.unary(crate::ir::UnaryOp::IsHole, value);
        self.when(is_absent, |this| {
            let undefined = this.undefined();
            this.store(id, undefined);
        });
    }
}
