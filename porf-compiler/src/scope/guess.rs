//! Guesses which calls evaluate text or import a module, and which strings they are given.
//!
//! A guess is never trusted: compiled code runs only if the callee and the text turn out to be the ones guessed.

use porf_abi::functions::language::code;
use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_common::{Span, Spanned};
use swc_ecma_ast::*;

use super::tree::{bare, is_function, is_identifier};
use super::walk::Walker;
use super::{Name, ScopeIndex, ScopeKind};

/// The most texts that one expression is taken to have.
pub(super) const MAX_TEXTS: usize = 128;

/// A call that needs its arguments at compile time.
pub struct Site {
    pub span: Span,
    pub kind: SiteKind,
    pub scope: ScopeIndex,
    pub(super) in_loop: bool,
    pub(super) arguments: Vec<Guess>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SiteKind {
    DirectEval,
    /// With one of [`code`].
    Offer(i32),
    Import {
        is_json: bool,
    },
    Require,
}

/// An expression, as far as it may give a known string. An array stands for each of its elements.
pub(super) enum Guess {
    Unknown,
    Text(Atom),
    /// A primitive that is no string, and what it converts to.
    Other(Atom),
    Variable {
        scope: ScopeIndex,
        name: Atom,
        position: u32,
    },
    /// A property with this key, of any object.
    Property(Atom),
    Joined(Vec<Guess>),
    Either(Vec<Guess>),
}

pub(super) struct Assignment {
    pub scope: ScopeIndex,
    pub end: u32,
    pub value: Guess,
}

/// What an object is taken to be, with one of [`code`].
#[derive(Clone, Copy)]
enum Role {
    Evaluator(i32),
    /// A function, or the prototype of such functions: its `constructor` is an evaluator.
    Instance(i32),
}

#[derive(Default)]
pub(super) struct Guesses {
    pub assignments: FxHashMap<Atom, Vec<Assignment>>,
    /// The arguments of calls, by the name that is called.
    pub calls: FxHashMap<Atom, Vec<(ScopeIndex, Vec<Guess>)>>,
    /// The name that each function is declared as or assigned to, by its position.
    pub function_names: FxHashMap<u32, (ScopeIndex, Atom)>,
    /// The strings in object literals, by key.
    pub properties: FxHashMap<Atom, Vec<(ScopeIndex, Guess)>>,
    /// The latest assignment of something with a role, by name.
    roles: FxHashMap<Atom, (ScopeIndex, Role)>,
    /// The expressions that give `eval` to a use which is understood.
    followed: Vec<Span>,
}

fn evaluator_named(name: &str) -> Option<Role> {
    Some(Role::Evaluator(match name {
        "eval" => code::EVAL,
        "Function" => code::FUNCTION,
        "GeneratorFunction" => code::GENERATOR_FUNCTION,
        "AsyncFunction" => code::ASYNC_FUNCTION,
        "AsyncGeneratorFunction" => code::ASYNC_GENERATOR_FUNCTION,
        _ => return None,
    }))
}

fn instance(is_async: bool, is_generator: bool) -> Option<Role> {
    Some(Role::Instance(match (is_async, is_generator) {
        (false, false) => code::FUNCTION,
        (false, true) => code::GENERATOR_FUNCTION,
        (true, false) => code::ASYNC_FUNCTION,
        (true, true) => code::ASYNC_GENERATOR_FUNCTION,
    }))
}

/// The object and the constant key of a member expression.
fn named_member(expression: &Expr) -> Option<(&Expr, &str)> {
    let member = bare(expression).as_member()?;
    let key = match &member.prop {
        MemberProp::Ident(key) => key.sym.as_str(),
        MemberProp::Computed(key) => key.expr.as_lit()?.as_str()?.value.as_str()?,
        MemberProp::PrivateName(_) => return None,
    };
    Some((&member.obj, key))
}

/// Whether an object literal has a string `"json"` under `type`, at any depth.
fn mentions_json(options: &Expr) -> bool {
    let Expr::Object(object) = bare(options) else { return false };
    object.props.iter().filter_map(|it| it.as_prop()?.as_key_value()).any(|property| match bare(&property.value) {
        Expr::Lit(Lit::Str(text)) => text.value == "json",
        other => mentions_json(other),
    })
}

impl Walker<'_> {
    fn guess(&self, expression: &Expr) -> Guess {
        let text = |text: &swc_atoms::Wtf8Atom| text.as_atom().cloned().map_or(Guess::Unknown, Guess::Text);
        match bare(expression) {
            Expr::Lit(Lit::Str(literal)) => text(&literal.value),
            Expr::Lit(Lit::Num(number)) if number.value < 1e21 => Guess::Other(number.value.to_string().into()),
            Expr::Lit(Lit::Bool(boolean)) => Guess::Other(boolean.value.to_string().into()),
            Expr::Lit(Lit::Null(_)) => Guess::Other("null".into()),
            Expr::Unary(UnaryExpr { op: UnaryOp::Void, .. }) => Guess::Other("undefined".into()),
            Expr::Ident(name) if name.sym == "undefined" => Guess::Other(name.sym.clone()),
            Expr::Ident(name) => self.variable(name),
            Expr::Bin(BinExpr { op: BinaryOp::Add, left, right, .. }) => match self.guess(right) {
                Guess::Unknown => Guess::Unknown,
                right => Guess::Joined(vec![self.guess(left), right]),
            },
            Expr::Bin(choice) if choice.op.may_short_circuit() => {
                Guess::Either(vec![self.guess(&choice.left), self.guess(&choice.right)])
            }
            Expr::Assign(AssignExpr { left: AssignTarget::Simple(SimpleAssignTarget::Ident(name)), span, .. }) => {
                Guess::Variable { scope: self.scope, name: name.sym.clone(), position: span.hi.0 }
            }
            Expr::Array(array) => {
                let elements = array.elems.iter().take(MAX_TEXTS).flatten().map(|element| self.guess(&element.expr));
                Guess::Either(elements.chain([Guess::Unknown]).collect())
            }
            member @ Expr::Member(MemberExpr { obj, .. }) => match named_member(member) {
                Some((_, key)) => Guess::Property(key.into()),
                None if obj.is_ident() || obj.is_array() => Guess::Either(vec![self.guess(obj), Guess::Unknown]),
                None => Guess::Unknown,
            },
            Expr::Await(operand) => self.guess(&operand.arg),
            Expr::Cond(choice) => Guess::Either(vec![self.guess(&choice.cons), self.guess(&choice.alt)]),
            Expr::Seq(sequence) => sequence.exprs.last().map_or(Guess::Unknown, |last| self.guess(last)),
            Expr::Tpl(template) => {
                let (mut parts, mut values) = (Vec::new(), template.exprs.iter());
                for piece in &template.quasis {
                    parts.push(piece.cooked.as_ref().map_or(Guess::Unknown, text));
                    parts.extend(values.next().map(|value| self.guess(value)));
                }
                Guess::Joined(parts)
            }
            _ => Guess::Unknown,
        }
    }

    fn variable(&self, name: &Ident) -> Guess {
        Guess::Variable { scope: self.scope, name: name.sym.clone(), position: name.span.lo.0 }
    }

    fn role(&self, expression: &Expr) -> Option<Role> {
        match bare(expression) {
            Expr::Ident(name) => {
                let binding = |scope| self.analysis.lookup(scope, &Name::Identifier(name.sym.clone()));
                let assigned = self.analysis.guesses.roles.get(&name.sym);
                let assigned = assigned.filter(|(scope, _)| binding(*scope) == binding(self.scope));
                assigned.map(|&(_, role)| role).or_else(|| evaluator_named(&name.sym))
            }
            Expr::Fn(it) => instance(it.function.is_async, it.function.is_generator),
            Expr::Arrow(arrow) => instance(arrow.is_async, false),
            Expr::Class(it) => self.role(it.class.super_class.as_ref()?),
            Expr::Seq(sequence) => self.role(sequence.exprs.last()?),
            Expr::Call(CallExpr { callee: Callee::Expr(callee), args, .. }) => match named_member(callee)? {
                (_, "getPrototypeOf") => self.role(&args.first()?.expr),
                (function, "bind") if args.len() <= 1 => self.role(function),
                _ => None,
            },
            member => match named_member(member)? {
                (object, "constructor") => match self.role(object)? {
                    Role::Instance(kind) => Some(Role::Evaluator(kind)),
                    Role::Evaluator(_) => None,
                },
                (object, "__proto__") => self.role(object),
                (_, "evalScript") if self.analysis.open_world => Some(Role::Evaluator(code::SCRIPT)),
                (object, key) => {
                    let is_global =
                        ["globalThis", "self", "global", "window"].iter().any(|it| is_identifier(object, it));
                    evaluator_named(key).filter(|_| is_global || bare(object).is_this() && !self.is_in_method())
                }
            },
        }
    }

    fn is_in_method(&self) -> bool {
        let receiver = &self.analysis[self.analysis[self.scope].receiver];
        receiver.kind != ScopeKind::Script && (receiver.strict || receiver.home.is_some())
    }

    fn is_eval(&self, expression: &Expr) -> bool {
        matches!(self.role(expression), Some(Role::Evaluator(code::EVAL)))
    }

    fn follow(&mut self, expression: &Expr) {
        if self.is_eval(expression) {
            self.analysis.guesses.followed.push(expression.span());
        }
    }

    /// Where `eval` is handed on as a value, it may be called with any text.
    pub(super) fn note_value(&mut self, expression: &Expr) {
        match expression {
            Expr::Unary(test) => self.follow(&test.arg),
            Expr::Bin(test) if !test.op.may_short_circuit() => {
                self.follow(&test.left);
                self.follow(&test.right);
            }
            Expr::Ident(_) | Expr::Member(_) if self.is_eval(expression) => {
                let span = expression.span();
                if !self.analysis.guesses.followed.iter().rev().any(|outer| outer.contains(span)) {
                    let (kind, arguments) = (SiteKind::Offer(code::EVAL), vec![Guess::Unknown]);
                    self.analysis.sites.push(Site { span, kind, scope: self.scope, in_loop: self.in_loop, arguments });
                }
            }
            Expr::Member(member) => self.follow(&member.obj),
            _ => {}
        }
    }

    fn note_role(&mut self, name: &Ident, value: &Expr) {
        if let Some(role) = self.role(value) {
            self.follow(value);
            self.analysis.guesses.roles.insert(name.sym.clone(), (self.scope, role));
        }
    }

    pub(super) fn note_class(&mut self, name: &Ident, class: &Class) {
        class.super_class.iter().for_each(|heritage| self.note_role(name, heritage));
    }

    pub(super) fn note_declaration(&mut self, name: &Ident, function: &Function) {
        self.note_function(name, function.span);
        let role = instance(function.is_async, function.is_generator);
        self.analysis.guesses.roles.extend(role.map(|role| (name.sym.clone(), (self.scope, role))));
    }

    fn note_function(&mut self, name: &Ident, function: Span) {
        self.analysis.guesses.function_names.insert(function.lo.0, (self.scope, name.sym.clone()));
    }

    pub(super) fn note_property(&mut self, property: &KeyValueProp) {
        let key = match &property.key {
            PropName::Ident(key) => Some(&key.sym),
            key => key.as_str().and_then(|key| key.value.as_atom()),
        };
        if let Some(key) = key
            && matches!(*property.value, Expr::Lit(Lit::Str(_)) | Expr::Tpl(_))
        {
            let value = (self.scope, self.guess(&property.value));
            self.analysis.guesses.properties.entry(key.clone()).or_default().push(value);
        }
    }

    pub(super) fn note_assignment(&mut self, name: &Ident, value: &Expr, appends: bool) {
        self.note_role(name, value);
        if is_function(value) {
            self.note_function(name, bare(value).span());
        }
        let guess = self.guess(value);
        let guess = if appends { Guess::Joined(vec![self.variable(name), guess]) } else { guess };
        let assignment = Assignment { scope: self.scope, end: value.span().hi.0, value: guess };
        self.analysis.guesses.assignments.entry(name.sym.clone()).or_default().push(assignment);
    }

    fn add_site<'a>(&mut self, span: Span, kind: SiteKind, arguments: impl Iterator<Item = &'a ExprOrSpread>) {
        let guess = |it: &ExprOrSpread| if it.spread.is_some() { Guess::Unknown } else { self.guess(&it.expr) };
        let count = if matches!(kind, SiteKind::Offer(kind) if kind >= code::FUNCTION) { usize::MAX } else { 1 };
        let arguments = arguments.take(count).map(guess).collect();
        self.analysis.sites.push(Site { span, kind, scope: self.scope, in_loop: self.in_loop, arguments });
    }

    pub(super) fn note_import(&mut self, call: &CallExpr) {
        let is_json = call.args.get(1).is_some_and(|options| mentions_json(&options.expr));
        self.add_site(call.span, SiteKind::Import { is_json }, call.args.iter());
    }

    pub(super) fn note_call(&mut self, span: Span, callee: &Expr, arguments: &[ExprOrSpread], may_be_direct: bool) {
        if may_be_direct && is_identifier(callee, "eval") {
            let receiver = self.analysis[self.scope].receiver;
            self.analysis[receiver].has_eval = true;
            return self.add_site(span, SiteKind::DirectEval, arguments.iter());
        }
        // Of all modules, only CommonJS ones are not strict.
        let unit = &self.analysis[self.unit];
        if unit.kind == ScopeKind::Module && !unit.strict && is_identifier(callee, "require") && !arguments.is_empty() {
            return self.add_site(span, SiteKind::Require, arguments.iter());
        }
        if let Expr::Ident(name) = callee
            && !arguments.is_empty()
        {
            let call = (self.scope, arguments.iter().map(|argument| self.guess(&argument.expr)).collect());
            self.analysis.guesses.calls.entry(name.sym.clone()).or_default().push(call);
        }
        let listed = |at: usize| -> Option<Vec<_>> {
            let Some(list) = arguments.get(at) else { return Some(Vec::new()) };
            Some(list.expr.as_array()?.elems.iter().flatten().collect())
        };
        let (callee, arguments) = match (named_member(callee), arguments.first()) {
            (Some((function, "call")), _) => (function, Some(arguments.iter().skip(1).collect())),
            (Some((object, "apply")), Some(first)) if is_identifier(object, "Reflect") => (&*first.expr, listed(2)),
            (Some((object, "construct")), Some(first)) if is_identifier(object, "Reflect") => (&*first.expr, listed(1)),
            (Some((function, "apply")), _) => (function, listed(1)),
            _ => (callee, Some(arguments.iter().collect())),
        };
        if let Some(Role::Evaluator(kind)) = self.role(callee) {
            self.follow(callee);
            self.add_site(span, SiteKind::Offer(kind), arguments.iter().flatten().copied());
            if let (None, Some(site)) = (arguments, self.analysis.sites.last_mut()) {
                site.arguments.push(Guess::Unknown);
            }
        }
    }
}
