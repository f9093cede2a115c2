//! Calls, `new` and optional chains.

use porf_abi::call::MAX_ARGUMENTS;
use porf_abi::functions::RuntimeFn;
use porf_abi::system;
use swc_common::Span;
use swc_ecma_ast::*;

use super::Lowerer;
use super::places::Uses;
use crate::ir::{self, BlockId, Op, StringId, Value};
use crate::scope::tree::{Target, bare, is_identifier};

/// How many keys of `a.b.c` a message about it shows.
const DESCRIBED_KEYS: usize = 3;

/// A value, with the `this` that a call of it gets.
#[derive(Clone, Copy)]
pub(super) struct Method {
    pub value: Value,
    pub this: Value,
}

pub(super) enum Arguments {
    Each(Vec<Value>),
    List(Value),
}

/// How the program names a callee.
fn describe(callee: &Expr, keys: usize) -> Option<String> {
    let member = match bare(callee) {
        Expr::Ident(identifier) => return Some(identifier.sym.to_string()),
        Expr::This(_) => return Some("this".into()),
        Expr::Member(member) => member,
        Expr::OptChain(chain) => chain.base.as_member()?,
        _ => return None,
    };
    let object = describe(&member.obj, keys.checked_sub(1)?);
    let object = object.as_deref().unwrap_or("(intermediate value)");
    Some(match &member.prop {
        MemberProp::Ident(key) => format!("{object}.{}", key.sym),
        MemberProp::PrivateName(key) => format!("{object}.#{}", key.name),
        MemberProp::Computed(key) => format!("{object}[{}]", key.expr.as_ident().map_or("...", |key| &key.sym)),
    })
}

/// The earlier part of the same optional chain, if `expression` is that.
fn continued_chain(expression: &Expr) -> Option<&OptChainExpr> {
    match expression {
        Expr::OptChain(chain) => Some(chain),
        Expr::TsNonNull(assertion) => continued_chain(&assertion.expr),
        _ => None,
    }
}

impl<'a> Lowerer<'a> {
    fn description(&mut self, callee: &Expr) -> Option<StringId> {
        describe(callee, DESCRIBED_KEYS).map(|text| self.program.strings.intern(&text))
    }

    pub(super) fn arguments(&mut self, arguments: &'a [ExprOrSpread]) -> Arguments {
        if arguments.len() > MAX_ARGUMENTS as usize || arguments.iter().any(|argument| argument.spread.is_some()) {
            return Arguments::List(self.array(arguments.iter().map(Some)));
        }
        Arguments::Each(arguments.iter().map(|argument| self.expression(&argument.expr)).collect())
    }

    fn callee(&mut self, callee: &'a Expr) -> Method {
        match Target::of(callee) {
            Target::Value(Expr::OptChain(chain)) => self.optional_chain(chain),
            Target::Value(value) => Method { value: self.expression(value), this: self.undefined() },
            target => {
                let place = self.place(target, Uses::Once);
                Method { value: self.read(&place), this: self.receiver(&place) }
            }
        }
    }

    pub(super) fn call(&mut self, span: Span, source: &Expr, callee: Method, arguments: &Arguments) -> Value {
        self.at(span);
        match arguments {
            Arguments::List(list) => self.runtime(RuntimeFn::CallSpread, &[callee.value, callee.this, *list]),
            Arguments::Each(values) => {
                let op = Op::Call(self.description(source));
                self.code.emit(op, &[&[callee.value, callee.this], &values[..]].concat())
            }
        }
    }

    pub(super) fn construct(
        &mut self,
        name: Option<StringId>,
        callee: Value,
        target: Value,
        arguments: Arguments,
    ) -> Value {
        match arguments {
            Arguments::List(list) => self.runtime(RuntimeFn::ConstructSpread, &[callee, target, list]),
            Arguments::Each(values) => self.code.emit(Op::Construct(name), &[&[callee, target], &values[..]].concat()),
        }
    }

    pub(super) fn call_expression(&mut self, call: &'a CallExpr) -> Value {
        let source = match &call.callee {
            Callee::Expr(source) => source,
            Callee::Super(_) => return self.super_call(call.span, |this| this.arguments(&call.args)),
            Callee::Import(_) => return self.import_call(call),
        };
        if let Some(result) = self.direct_require(call).or_else(|| self.system_call(call)) {
            return result;
        }
        let callee = self.callee(source);
        let arguments = self.arguments(&call.args);
        if is_identifier(source, "eval") {
            return self.direct_eval(call.span, source, callee, &arguments);
        }
        self.offer_code(call.span);
        self.call(call.span, source, callee, &arguments)
    }

    /// In porf's own modules, a call of the function that [`porf_abi::system`] describes.
    fn system_call(&mut self, call: &'a CallExpr) -> Option<Value> {
        let (first, rest) = call
            .args
            .split_first()
            .filter(|_| call.callee.as_expr().is_some_and(|callee| is_identifier(callee, system::JS_NAME)))?;
        let is_ours = self.sources.name(self.sources.file_of(call.span.into())?).starts_with(system::MODULE_PREFIX);
        let name = first.expr.as_lit()?.as_str()?.value.as_str()?;
        let &(operation, _) = system::Operation::ALL.iter().find(|known| is_ours && known.1 == name)?;
        let mut operands = vec![self.number(operation as u32)];
        operands.extend(rest.iter().map(|argument| self.expression(&argument.expr)));
        operands.resize(RuntimeFn::System.signature().parameters.len(), self.undefined());
        self.at(call.span);
        Some(self.runtime(RuntimeFn::System, &operands))
    }

    pub(super) fn new_expression(&mut self, new: &'a NewExpr) -> Value {
        let callee = self.expression(&new.callee);
        let arguments = self.arguments(new.args.as_deref().unwrap_or_default());
        self.offer_code(new.span);
        self.at(new.span);
        let name = self.description(&new.callee);
        self.construct(name, callee, callee, arguments)
    }

    pub(super) fn tagged_template(&mut self, template: &'a TaggedTpl) -> Value {
        let callee = self.callee(&template.tag);
        let mut values = vec![self.template_object(&template.tpl)];
        values.extend(template.tpl.exprs.iter().map(|value| self.expression(value)));
        let is_long = values.len() > MAX_ARGUMENTS as usize;
        let arguments = if is_long { Arguments::List(self.list(&values)) } else { Arguments::Each(values) };
        self.call(template.span, &template.tag, callee, &arguments)
    }

    pub(super) fn optional_chain(&mut self, chain: &'a OptChainExpr) -> Method {
        let (cut_short, undefined) = (self.code.new_block(), self.undefined());
        let receiver = self.temporary(undefined);
        let method = self.link(chain, cut_short);
        self.code.write(receiver, method.this);
        Method { value: self.merge(method.value, cut_short, |_| undefined), this: self.code.read(receiver) }
    }

    pub(super) fn delete_chain(&mut self, chain: &'a OptChainExpr) -> Value {
        let cut_short = self.code.new_block();
        let result = if let OptChainBase::Member(member) = &*chain.base {
            let object = self.link_operand(chain, &member.obj, cut_short).value;
            let place = self.member(object, member, Uses::Once);
            self.delete_place(&place)
        } else {
            self.link(chain, cut_short);
            self.boolean(true)
        };
        self.merge(result, cut_short, |this| this.boolean(true))
    }

    /// Evaluates a chain up to and including its last link.
    fn link(&mut self, chain: &'a OptChainExpr, cut_short: BlockId) -> Method {
        match &*chain.base {
            OptChainBase::Member(member) => {
                let object = self.link_operand(chain, &member.obj, cut_short).value;
                let place = self.member(object, member, Uses::Once);
                Method { value: self.read(&place), this: object }
            }
            OptChainBase::Call(call) => {
                let callee = self.link_operand(chain, &call.callee, cut_short);
                let arguments = self.arguments(&call.args);
                self.offer_code(call.span);
                Method { value: self.call(call.span, &call.callee, callee, &arguments), this: self.undefined() }
            }
        }
    }

    /// Evaluates what the last link of a chain applies to.
    fn link_operand(&mut self, chain: &OptChainExpr, operand: &'a Expr, cut_short: BlockId) -> Method {
        let method = match continued_chain(operand) {
            Some(earlier) => self.link(earlier, cut_short),
            None => self.callee(operand),
        };
        if chain.optional {
            let is_nullish = self.unary(ir::UnaryOp::IsNullish, method.value);
            self.jump_if(is_nullish, cut_short);
        }
        method
    }
}
