//! Private members. A field is a property with a private key; a method is a variable of its class, behind a brand.

use porf_abi::functions::RuntimeFn;
use porf_abi::intrinsics::Intrinsic;
use swc_ecma_ast::PrivateName;

use super::Lowerer;
use crate::ir::Value;
use crate::scope::{BindingId, BindingKind, Name};

impl Lowerer<'_> {
    /// The declaration of a private name, and the key that an object must have for it.
    pub(super) fn private_key(&mut self, name: &PrivateName) -> (Option<BindingId>, Value) {
        self.at(name.span);
        let Some(id) = self.analysis.private(self.scope, &name.name, name.span.lo.0) else {
            return (None, self.unsupported(name.span, "a private name that is not declared"));
        };
        let key = match self.analysis[id].kind {
            BindingKind::PrivateMethod { is_static } | BindingKind::PrivateAccessor { is_static, .. } => {
                self.load_hidden(self.analysis[id].scope, Name::Brand { is_static })
            }
            _ => self.load(id),
        };
        (Some(id), key)
    }

    pub(super) fn get_private(&mut self, object: Value, name: &PrivateName) -> Value {
        let (id, key) = self.private_key(name);
        let value = self.runtime(RuntimeFn::GetPrivate, &[object, key]);
        match id.map(|id| (id, self.analysis[id].kind)) {
            Some((id, BindingKind::PrivateMethod { .. })) => self.load(id),
            Some((id, BindingKind::PrivateAccessor { has_getter: true, .. })) => {
                let getter = self.load(id);
                self.invoke(getter, object, &[])
            }
            Some((_, BindingKind::PrivateAccessor { .. })) => {
                self.throw_error(Intrinsic::TypeError, &format!("'#{}' was defined without a getter", name.name))
            }
            _ => value,
        }
    }

    pub(super) fn set_private(&mut self, object: Value, name: &PrivateName, value: Value) {
        let (Some(id), key) = self.private_key(name) else { return };
        let binding = &self.analysis[id];
        if binding.kind == BindingKind::PrivateField {
            self.runtime(RuntimeFn::SetPrivate, &[object, key, value]);
            return;
        }
        self.runtime(RuntimeFn::GetPrivate, &[object, key]);
        if let Some(setter) = self.analysis.own(binding.scope, &Name::PrivateSetter(name.name.clone())) {
            let setter = self.load(setter);
            self.invoke(setter, object, &[value]);
        } else if matches!(binding.kind, BindingKind::PrivateMethod { .. }) {
            self.throw_error(Intrinsic::TypeError, &format!("Private method '#{}' is not writable", name.name));
        } else {
            self.throw_error(Intrinsic::TypeError, &format!("'#{}' was defined without a setter", name.name));
        }
    }
}
