//! Inline Wasm: `Porffor.wasm` as a template's tag, and as the start of a call such as `Porffor.wasm.i32.load(...)`.
//!
//! Both forms become a list of words. `dialect` turns those into standard text, `check` has that parsed and validated,
//! and `block` emits the result as one instruction. This file decides whether the code may have inline Wasm at all.

#[cfg(feature = "inline-wasm")]
mod block;
#[cfg(feature = "inline-wasm")]
mod call;
#[cfg(feature = "inline-wasm")]
mod check;
#[cfg(feature = "inline-wasm")]
mod dialect;
#[cfg(feature = "inline-wasm")]
mod template;
#[cfg(feature = "inline-wasm")]
mod traps;

use swc_common::Spanned;
use swc_ecma_ast::Expr;

use super::Lowerer;
use crate::diagnostic::Diagnostic;
use crate::input::{InlineWasm, Loader};
use crate::ir::{Function, Instruction, LocalId, Op, Terminator, Value};
use crate::scope::{Name, wasm_path};
use crate::source::{Sources, Span};

const HOW_TO_ALLOW: &str = "it can reach any memory, so a crate must ask for it: turn on the `inline-wasm` feature, and \
    put the JS of `porf_js!` in `unsafe { }` or call `allow_inline_wasm` in build.rs";

pub(super) struct Permission<'a> {
    pub allowed: &'a InlineWasm,
    pub loader: &'a dyn Loader,
}

impl Permission<'_> {
    fn refusal(&self, sources: &Sources, span: Span) -> Option<Diagnostic> {
        let error = |message: &str| Diagnostic::error(sources, span, message);
        let packages = match self.allowed {
            InlineWasm::Forbidden => return Some(error("inline Wasm is not allowed in a secure build")),
            InlineWasm::Allowed { packages } if cfg!(feature = "inline-wasm") => packages,
            _ => return Some(error("inline Wasm is not allowed here").with_help(HOW_TO_ALLOW)),
        };
        let file = sources.name(sources.file_of(span)?);
        // Such text could have come from any package.
        if file.ends_with(super::load::EVALUATED) {
            return Some(error("inline Wasm cannot stand in evaluated text"));
        }
        let package = self.loader.package(file).filter(|it| !packages.contains(it))?;
        Some(error(&format!("the package `{package}` is not allowed to use inline Wasm")).with_help(format!(
            "it can reach any memory; if you trust it, pass `--allow-inline-wasm {package}` to porf, or call \
             `allow_inline_wasm_in` in build.rs"
        )))
    }
}

impl<'a> Lowerer<'a> {
    /// The keys after `Porffor.wasm`, unless the program has a `Porffor` of its own.
    fn wasm_keys<'e>(&self, callee: &'e Expr) -> Option<Vec<&'e str>> {
        let (root, keys) = wasm_path(callee)?;
        self.analysis.lookup(self.scope, &Name::Identifier(root.sym.clone())).is_none().then_some(keys)
    }

    /// Lowers a call or a tagged template, if it is inline Wasm.
    pub(super) fn inline_wasm(&mut self, expression: &'a Expr) -> Option<Value> {
        let start = match expression {
            Expr::TaggedTpl(template) => &template.tag,
            Expr::Call(call) => call.callee.as_expr()?,
            _ => return None,
        };
        self.wasm_keys(start)?;
        let refusal = self.permission.refusal(self.sources, start.span().into());
        #[cfg(feature = "inline-wasm")]
        if refusal.is_none() {
            return Some(self.wasm_expression(expression));
        }
        self.errors.extend(refusal);
        Some(self.undefined())
    }
}

/// Keeps the values whose addresses a block may have given out alive until the function returns.
pub(super) fn keep_alive(function: &mut Function, pinned: &[LocalId]) {
    for index in (0..function.blocks.len()).filter(|_| !pinned.is_empty()) {
        if let Terminator::Return(_) = function.blocks[index].terminator {
            for &local in pinned {
                let value = function.add(Instruction::new(Op::ReadLocal(local), Vec::new(), function.span));
                let keep = function.add(Instruction::new(Op::KeepAlive, vec![value], function.span));
                function.blocks[index].body.extend([value, keep]);
            }
        }
    }
}
