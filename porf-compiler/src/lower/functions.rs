//! Functions: their closures, parameters and returns.

use porf_abi::functions::RuntimeFn;
use porf_abi::functions::language::method;
use porf_abi::layout::function_info as info;
use swc_atoms::Atom;
use swc_ecma_ast::{Class, Expr, FnExpr, Function, MethodKind, Pat};

use super::Lowerer;
use super::control::Control;
use super::coroutines::Coroutine;
use super::patterns::Binds;
use super::places::Key;
use crate::ir::{BlockId, Builder, FunctionId, LocalId, Op, StringId, Value};
use crate::scope::tree::{Body, Callable};
use crate::scope::{BindingKind, Name, ScopeIndex, ScopeKind};
use crate::source::Span;

/// The state of the function that is being lowered.
pub(super) struct Activation<'a> {
    /// Its outermost scope.
    pub owner: ScopeIndex,
    pub controls: Vec<Control<'a>>,
    /// In an `eval` or a script that has one: the completion value so far.
    pub completion: Option<LocalId>,
    /// Those of the innermost block that has a `using`.
    pub resources: Option<Value>,
    pub coroutine: Option<Coroutine>,
    /// The class whose constructor this is.
    pub class: Option<&'a Class>,
    /// The values whose addresses inline Wasm may have given out.
    pub pinned: Vec<LocalId>,
    /// Where a `return` goes with its value, if there is more to do than to return it.
    epilogue: Option<(BlockId, LocalId)>,
}

impl Activation<'_> {
    pub fn new(owner: ScopeIndex) -> Self {
        Self {
            owner,
            controls: Vec::new(),
            completion: None,
            resources: None,
            coroutine: None,
            class: None,
            pinned: Vec::new(),
            epilogue: None,
        }
    }
}

/// Where an anonymous function or class gets its name.
#[derive(Clone, Copy)]
pub(super) enum Naming<'n> {
    None,
    Identifier(&'n Atom),
    Key(Key),
}

/// What the closures of a function share.
pub(super) struct Header {
    pub name: StringId,
    pub length: u32,
    pub flags: u32,
    pub span: Span,
}

fn flag_if(condition: bool, flag: u32) -> u32 {
    if condition { flag } else { 0 }
}

impl<'a> Lowerer<'a> {
    /// Adds a function to the program. It returns `undefined` unless `body` returns something else.
    pub(super) fn compile(&mut self, owner: ScopeIndex, header: Header, body: impl FnOnce(&mut Self)) -> FunctionId {
        let flags = header.flags | flag_if(self.analysis[owner].strict, info::STRICT);
        let code = std::mem::replace(&mut self.code, Builder::new(header.name, header.length, flags, header.span));
        let function = std::mem::replace(&mut self.function, Activation::new(owner));
        let scope = std::mem::replace(&mut self.scope, owner);
        body(self);
        self.finish_with(None);
        let mut finished = std::mem::replace(&mut self.code, code).finish();
        super::inline_wasm::keep_alive(&mut finished, &self.function.pinned);
        (self.function, self.scope) = (function, scope);
        self.program.functions.push(finished);
        FunctionId(self.program.functions.len() as u32 - 1)
    }

    /// The header of a function that the program cannot get hold of.
    pub(super) fn hidden_header(&mut self, flags: u32, span: impl Into<Span>) -> Header {
        Header { name: self.program.strings.intern(""), length: 0, flags, span: span.into() }
    }

    pub(super) fn new_closure(&mut self, owner: ScopeIndex, function: FunctionId) -> Value {
        let scope = if self.analysis[owner].closes { self.object_around(owner, true) } else { self.undefined() };
        self.code.emit(Op::NewClosure(function), &[scope])
    }

    /// Compiles a function, with `body` in its outermost scope, and makes a closure of it.
    pub(super) fn named_closure(
        &mut self,
        callable: &Callable<'a>,
        naming: Naming<'_>,
        (flags, span): (u32, Span),
        body: impl FnOnce(&mut Self),
    ) -> Value {
        let kind = if callable.is_arrow { ScopeKind::Arrow } else { ScopeKind::Function };
        let Some(owner) = self.analysis.scope_at(callable.span, kind) else {
            unreachable!("every function has been analysed")
        };
        let name = match naming {
            Naming::Identifier(name) => self.intern(name),
            Naming::Key(Key::Constant(name)) => name,
            Naming::Key(Key::Computed(_)) | Naming::None => self.program.strings.intern(""),
        };
        let required = callable.parameters.iter().take_while(|it| !matches!(it, Pat::Assign(_) | Pat::Rest(_)));
        let flags = flags
            | flag_if(callable.is_arrow, info::ARROW)
            | flag_if(callable.is_async, info::ASYNC)
            | flag_if(callable.is_generator, info::GENERATOR);
        let header = Header { name, length: required.count() as u32, flags, span };
        let function = self.compile(owner, header, |this| this.entered(owner, body));
        let closure = self.new_closure(owner, function);
        if let Naming::Key(Key::Computed(key)) = naming {
            self.runtime(RuntimeFn::SetFunctionName, &[closure, key]);
        }
        closure
    }

    /// `is_declared` says that it was written with `function`, and not as a method or an arrow.
    pub(super) fn closure(&mut self, callable: &Callable<'a>, naming: Naming<'_>, is_declared: bool) -> Value {
        let flags = flag_if(is_declared && !callable.is_async && !callable.is_generator, info::CONSTRUCTOR);
        self.named_closure(callable, naming, (flags, callable.span.into()), |this| this.function_body(callable))
    }

    pub(super) fn function_expression(&mut self, expression: &'a FnExpr, naming: Naming<'_>) -> Value {
        let naming = expression.ident.as_ref().map_or(naming, |name| Naming::Identifier(&name.sym));
        self.closure(&Callable::function(&expression.function), naming, true)
    }

    pub(super) fn method(
        &mut self,
        function: &'a Function,
        mut naming: Naming<'_>,
        kind: MethodKind,
        is_static: bool,
    ) -> Value {
        if let (Naming::Key(Key::Constant(name)), MethodKind::Getter | MethodKind::Setter) = (naming, kind) {
            let prefix = if kind == MethodKind::Getter { "get " } else { "set " };
            let units: Vec<_> = prefix.encode_utf16().chain(self.program.strings.units(name).iter().copied()).collect();
            naming = Naming::Key(Key::Constant(self.program.strings.intern_units(&units)));
        }
        let mut span = Span::from(function.span);
        if let Some(rest) = self.sources.text(span).strip_prefix("static").filter(|_| is_static) {
            span.start = span.end - crate::syntax::skip_trivia(rest).text.len() as u32;
        }
        let callable = Callable::function(function);
        self.named_closure(&callable, naming, (0, span), |this| this.function_body(&callable))
    }

    pub(super) fn define_method(
        &mut self,
        target: Value,
        key: Key,
        function: &'a Function,
        kind: MethodKind,
        flags: i32,
        is_static: bool,
    ) {
        let (naming, flags) = match key {
            Key::Constant(_) => (Naming::Key(key), flags),
            Key::Computed(_) => (Naming::None, flags | method::NAMED_BY_KEY),
        };
        let flags = match kind {
            MethodKind::Method => flags,
            MethodKind::Getter => flags | method::GETTER,
            MethodKind::Setter => flags | method::SETTER,
        };
        let closure = self.method(function, naming, kind, is_static);
        let arguments = [target, self.key_value(key), closure, self.number(flags)];
        self.runtime(RuntimeFn::DefineMethod, &arguments);
    }

    fn function_body(&mut self, callable: &Callable<'a>) {
        self.provide(Name::This, |this| {
            let receiver = this.code.input(Op::This);
            if this.is_strict() { receiver } else { this.runtime(RuntimeFn::CoerceThis, &[receiver]) }
        });
        self.provide(Name::NewTarget, |this| this.code.input(Op::NewTarget));
        for &id in &self.analysis[self.scope].bindings {
            if self.analysis[id].kind == BindingKind::FunctionName && self.analysis[id].used {
                let callee = self.code.input(Op::Callee);
                self.store(id, callee);
            }
        }
        if callable.is_async && !callable.is_generator {
            self.async_body(|this| this.parameters_and_body(callable));
        } else {
            self.parameters_and_body(callable);
        }
    }

    pub(super) fn parameters_and_body(&mut self, callable: &Callable<'a>) {
        self.scoped(callable.span, ScopeKind::Parameters, |this| {
            this.parameters(callable);
            let parameters = this.scope;
            this.scoped(callable.span, ScopeKind::Body, |this| {
                this.inherit_parameters(parameters);
                if callable.is_generator {
                    this.start_generator(callable.is_async);
                }
                match callable.body {
                    Body::Statements(statements) => this.statements(statements),
                    Body::Expression(expression) => this.return_statement(Some(expression)),
                }
            });
        });
    }

    fn parameters(&mut self, callable: &Callable<'a>) {
        let analysis = self.analysis;
        let bindings = &analysis[self.scope].bindings;
        let arguments =
            bindings.iter().copied().find(|&id| analysis[id].kind == BindingKind::Arguments && analysis[id].used);
        let rest_index = callable.parameters.iter().position(|parameter| parameter.is_rest());
        let rest = rest_index.map(|index| match arguments {
            Some(_) => {
                let operands = [self.code.input(Op::Arguments(0)), self.number(index as u32)];
                self.runtime(RuntimeFn::CopyRest, &operands)
            }
            None => self.code.input(Op::Arguments(index as u32)),
        });
        let is_simple = callable.has_simple_parameters();
        if is_simple {
            // By position, since a name may be repeated.
            for (index, &id) in (0..callable.parameters.len() as u32).zip(bindings) {
                let value = self.code.input(Op::Parameter(index));
                self.store(id, value);
            }
        }
        if let Some(id) = arguments {
            let object = self.arguments_object();
            self.store(id, object);
        }
        for (index, parameter) in (0..).zip(&callable.parameters).filter(|_| !is_simple) {
            let value = rest.filter(|_| parameter.is_rest()).unwrap_or_else(|| self.code.input(Op::Parameter(index)));
            self.bind(parameter, Binds::Initialize, |_| value);
        }
    }

    fn arguments_object(&mut self) -> Value {
        let scope = &self.analysis[self.scope];
        let mapped = scope.bindings.iter().filter(|&&id| self.analysis[id].aliased).count();
        let callee = if scope.maps_arguments { self.code.input(Op::Callee) } else { self.undefined() };
        let object = if mapped > 0 { self.scope_object(scope.host) } else { self.undefined() };
        let operands = [self.code.input(Op::Arguments(0)), callee, object, self.number(mapped as u32)];
        self.runtime(RuntimeFn::NewArguments, &operands)
    }

    /// In a body that has its own scope, a `var` starts with the value of the parameter of the same name.
    fn inherit_parameters(&mut self, parameters: ScopeIndex) {
        for &id in
            self.analysis[self.scope].bindings.iter().filter(|_| self.analysis[parameters].var_scope != parameters)
        {
            let binding = &self.analysis[id];
            if let Some(parameter) =
                self.analysis.own(parameters, &binding.name).filter(|_| binding.kind == BindingKind::Var)
            {
                let value = self.load(parameter);
                self.store(id, value);
            }
        }
    }

    pub(super) fn return_statement(&mut self, argument: Option<&'a Expr>) {
        let value = match argument {
            Some(argument) => {
                let value = self.expression(argument);
                if self.is_async_generator() { self.await_value(value) } else { value }
            }
            None => self.undefined(),
        };
        self.return_value(value);
    }

    /// Ends the function, once every clean-up has run.
    pub(super) fn finish_with(&mut self, value: Option<Value>) {
        let value = value.unwrap_or_else(|| self.undefined());
        match self.function.epilogue {
            Some((epilogue, result)) => {
                self.code.write(result, value);
                self.code.jump(epilogue);
            }
            None => self.code.return_value(value),
        }
    }

    /// Runs `body`, and gives what it returns in place of returning it.
    pub(super) fn result_of(&mut self, body: impl FnOnce(&mut Self)) -> Value {
        let (epilogue, result) = (self.code.new_block(), self.code.new_local(None));
        self.function.epilogue = Some((epilogue, result));
        body(self);
        self.finish_with(None);
        self.function.epilogue = None;
        self.code.switch_to(epilogue);
        self.code.read(result)
    }
}
