//! Emits a block: reads its inputs, runs it, assigns what it has set, and returns if it has.

use swc_common::Spanned;
use swc_ecma_ast::{Expr, Ident};
use wasm_encoder::ValType;

use super::{check, dialect};
use crate::diagnostic::Diagnostic;
use crate::ir::{Op, Trap, Value, VariableId, WasmBlock, WasmBlockId};
use crate::lower::Lowerer;
use crate::scope::{Annotation, BindingKind, ScopeKind};
use crate::source::Span;

/// A token of the text, with the place that an error about it points to.
pub struct Word {
    pub text: String,
    pub span: Span,
    /// If it stands for an input: which, and whether for its tag.
    pub input: Option<(usize, bool)>,
}

impl Word {
    pub fn new(text: impl Into<String>, span: impl Into<Span>) -> Self {
        Self { text: text.into(), span: span.into(), input: None }
    }
}

/// A JS value that a block is given.
pub struct Input<'a> {
    pub source: Source<'a>,
    pub ty: ValType,
    pub annotation: Option<Annotation>,
    pub is_address: bool,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Variable(&'a Ident),
    Argument(&'a Expr),
}

/// A block as it is written.
#[derive(Default)]
pub struct Written<'a> {
    pub words: Vec<Word>,
    pub inputs: Vec<Input<'a>>,
}

pub struct Fault {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
}

impl Fault {
    pub fn new(span: impl Into<Span>, message: impl Into<String>) -> Self {
        Self { span: span.into(), message: message.into(), help: None }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn wasm_expression(&mut self, expression: &'a Expr) -> Value {
        self.try_wasm_expression(expression).unwrap_or_else(|Fault { span, message, help }| {
            self.errors.push(Diagnostic { help, ..Diagnostic::error(self.sources, span, message) });
            self.undefined()
        })
    }

    pub(super) fn annotation(&self, name: &Ident) -> Option<Annotation> {
        let mut id = self.analysis.resolve(self.scope, &name.sym).binding?;
        while let BindingKind::Import(Some(target)) = self.analysis[id].kind {
            id = target;
        }
        self.analysis.annotations.get(&id).copied()
    }

    fn try_wasm_expression(&mut self, expression: &'a Expr) -> Result<Value, Fault> {
        let mut written = Written::default();
        match expression {
            Expr::TaggedTpl(template) => self.read_template(template, &mut written)?,
            call => self.read_call(call, &mut written)?,
        }
        let span = Span::from(expression.span());
        let text = dialect::standardise(&written, self.sources, Span { start: span.end - 1, ..span })?;
        let messages = Trap::ALL.map(|trap| self.program.strings.intern(trap.message()));
        let mut block = check::assemble(text, messages)?;
        let in_function =
            self.analysis.chain(self.scope).take_while(|&it| self.analysis[it].owner == self.function.owner);
        if block.returned.is_some()
            && !in_function.into_iter().any(|it| self.analysis[it].kind == ScopeKind::Parameters)
        {
            return Err(Fault::new(span, "this inline Wasm has a `return`, and is not in a function"));
        }

        let mut assigned = Vec::new();
        for (input, found) in written.inputs.iter().zip(&mut block.inputs) {
            if let (Source::Variable(name), true) = (input.source, found.is_written) {
                let binding = self.analysis.resolve(self.scope, &name.sym).binding.map(|id| self.analysis[id].kind);
                if matches!(binding, Some(BindingKind::Const | BindingKind::Import(_))) {
                    return Err(Fault::new(name.span, format!("inline Wasm cannot set the constant `{}`", name.sym)));
                }
                assigned.push((name, *found.output.insert(self.output_variable())));
            }
        }
        block.has_returned = (block.returned.is_some() && block.reaches_end).then(|| self.output_variable());
        let operands = self.wasm_operands(&written.inputs, &block);
        self.at(expression.span());
        Ok(self.run_block(block, &operands, &assigned))
    }

    /// An instruction has one result, so the others come through variables.
    fn output_variable(&mut self) -> VariableId {
        let name = self.program.strings.intern("");
        let id = self.program.add_variable(name, None);
        self.program.variables[id.index()].aliased = true;
        id
    }

    fn wasm_operands(&mut self, inputs: &[Input<'a>], block: &WasmBlock) -> Vec<Value> {
        let operand = |input: &Input<'a>| {
            let value = match input.source {
                Source::Argument(argument) => self.expression(argument),
                Source::Variable(name) => {
                    let name = self.resolve(name);
                    self.read_name(&name, porf_abi::functions::RuntimeFn::GetGlobal)
                }
            };
            let may_have_address = matches!(input.annotation, None | Some(Annotation::ByteString));
            if may_have_address && (block.result.is_some() || block.writes()) {
                let pinned = self.temporary(value);
                self.function.pinned.push(pinned);
            }
            value
        };
        inputs.iter().map(operand).collect()
    }

    fn run_block(&mut self, block: WasmBlock, operands: &[Value], assigned: &[(&'a Ident, VariableId)]) -> Value {
        let (id, writes) = (WasmBlockId(self.program.wasm_blocks.len() as u32), block.writes());
        let (has_returned, always_returns) = (block.has_returned, block.returned.is_some() && !block.reaches_end);
        self.program.wasm_blocks.push(block);
        let result = self.code.emit(Op::Wasm { block: id, writes }, operands);
        // All are loaded first, since an assignment can run a setter that runs this block again.
        let mut load = |variable| self.code.emit(Op::LoadVariable(variable), &[]);
        let (values, has_returned): (Vec<_>, _) =
            (assigned.iter().map(|&(_, variable)| load(variable)).collect(), has_returned.map(&mut load));
        for (&(name, _), value) in assigned.iter().zip(values) {
            let name = self.resolve(name);
            self.write_name(&name, value);
        }
        if let Some(has_returned) = has_returned {
            self.when(has_returned, |this| this.return_value(result));
        } else if always_returns {
            self.return_value(result);
        }
        result
    }
}
