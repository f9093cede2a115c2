//! Code in strings. A direct `eval` is lowered in place; other text becomes a function that the runtime is told of.

use porf_abi::functions::RuntimeFn;
use porf_abi::intrinsics::Intrinsic;
use swc_atoms::Atom;
use swc_common::Span;
use swc_ecma_ast::Expr;

use super::Lowerer;
use super::calls::{Arguments, Method};
use super::functions::Naming;
use super::load::{Code, Parsed};
use crate::ir::{BinaryOp, Op, Value};
use crate::scope::tree::Callable;

impl<'a> Lowerer<'a> {
    /// The texts that the call at `span` may be given.
    fn code_at(&self, span: Span) -> &'a [Code] {
        self.units.code.get(&span.into()).map_or(&[], Vec::as_slice)
    }

    /// A call of the name `eval`, which may turn out to be some other function.
    pub(super) fn direct_eval(&mut self, span: Span, source: &Expr, callee: Method, arguments: &Arguments) -> Value {
        let is_eval = self.runtime(RuntimeFn::IsEval, &[callee.value]);
        self.choose(
            is_eval,
            |this| this.evaluate_in_place(span, arguments),
            |this| this.call(span, source, callee, arguments),
        )
    }

    fn evaluate_in_place(&mut self, span: Span, arguments: &Arguments) -> Value {
        let text = match arguments {
            Arguments::Each(values) => values.first().copied().unwrap_or_else(|| self.undefined()),
            Arguments::List(list) => {
                let zero = self.number(0);
                self.code.emit(Op::GetElement, &[*list, zero])
            }
        };
        let (result, end) = (self.code.new_local(None), self.code.new_block());
        for code in self.code_at(span) {
            let expected = self.text(&code.text);
            let matches = self.binary(BinaryOp::StrictEquals, text, expected);
            self.when(matches, |this| {
                let value = this.evaluate(&code.parsed);
                this.code.write(result, value);
                this.code.jump(end);
            });
        }
        self.at(span);
        let value = self.runtime(RuntimeFn::EvalUnknown, &[text]);
        self.code.write(result, value);
        self.fall_into(end);
        self.code.read(result)
    }

    /// Gives the completion value of a text, or the function that it describes.
    fn evaluate(&mut self, parsed: &'a Parsed) -> Value {
        match parsed {
            Parsed::Invalid(message) => self.throw_error(Intrinsic::SyntaxError, message),
            Parsed::Function(scope, function) => self.entered(*scope, |this| {
                this.closure(&Callable::function(function), Naming::Identifier(&Atom::from("anonymous")), true)
            }),
            Parsed::Statements(scope, statements) => {
                if let Some(name) = &self.analysis[*scope].clash {
                    return self.throw_error(
                        Intrinsic::SyntaxError,
                        &format!("Identifier '{name}' has already been declared"),
                    );
                }
                let undefined = self.undefined();
                let completion = self.temporary(undefined);
                let outer = self.function.completion.replace(completion);
                self.entered(*scope, |this| this.global_code(statements));
                self.function.completion = outer;
                self.code.read(completion)
            }
        }
    }

    /// Tells the runtime of the texts that the call at `span` may ask it to evaluate.
    pub(super) fn offer_code(&mut self, span: Span) {
        for code in self.code_at(span) {
            let owner = match code.parsed {
                Parsed::Function(scope, _) | Parsed::Statements(scope, _) => scope,
                Parsed::Invalid(_) => self.scope,
            };
            let header = self.hidden_header(0, span);
            let thunk = self.compile(owner, header, |this| {
                let value = this.evaluate(&code.parsed);
                this.code.return_value(value);
            });
            let no_scope = self.undefined();
            let thunk = self.code.emit(Op::NewClosure(thunk), &[no_scope]);
            let arguments = [self.number(code.kind), self.text(&code.parameters), self.text(&code.text), thunk];
            self.runtime(RuntimeFn::OfferCode, &arguments);
        }
    }
}
