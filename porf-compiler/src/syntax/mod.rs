//! Turns source text into swc's syntax tree, accepting exactly the valid programs.
//!
//! Invariant: a tree that leaves this module has no early error and is at most [`MAX_DEPTH`] deep, so later passes
//! may recurse over it on the compiler's stack.

mod early;
mod grammar;
mod repair;
mod text;
mod tokens;

use std::borrow::Cow;

use swc_atoms::Atom;
use swc_common::BytePos;
use swc_ecma_ast::{Expr, Function, Program, Stmt};

pub(crate) use text::skip_trivia;

use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Sources, Span};

/// How deeply statements, expressions and patterns may nest. Each operator of `a + b + c` is one level.
pub const MAX_DEPTH: usize = 20_000;

/// In bytes, of all a program's files together.
pub const MAX_SOURCE_SIZE: usize = 64 << 20;

/// Errors after the first few are mostly their echoes.
const MAX_ERRORS: usize = 20;

/// What a text is read as.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    Script,
    Module,
    /// A module if the text has `import`, `export`, `import.meta` or a top-level `await`, or if its name ends in `.mjs`
    /// or `.mts`; otherwise a script.
    Detect,
    /// Like `Detect`, but a script is the body of a function, so it may `return`.
    ModuleOrCommonJs,
    /// The text given to `eval`. It parses to a script.
    Eval(EvalContext),
}

/// What the code around a direct `eval` allows in its text. The default is that of an indirect `eval`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EvalContext {
    pub strict: bool,
    /// Inside a function other than an arrow, a field initialiser or a static block: allows `new.target`.
    pub in_function: bool,
    /// Allows `super.name`.
    pub in_method: bool,
    /// Allows `super()`.
    pub in_derived_constructor: bool,
    /// Forbids `arguments`.
    pub in_field_initializer: bool,
    /// The private names in scope, without their `#`.
    pub private_names: Vec<Atom>,
}

/// Parses a file, as TypeScript if its name ends in `.ts`, `.mts`, `.cts` or `.tsx`. Errors come in source order.
///
/// Two forms that swc's tree cannot hold are rewritten:
/// - `for (using x = a; b; c) d` becomes `{ using x = a; for (; b; c) d }`;
/// - the call that sloppy code may assign to, as in `f() = a`, is put in parentheses.
pub fn parse(sources: &Sources, file: FileId, goal: Goal) -> Result<Program, Vec<Diagnostic>> {
    if sources.file_span(file).end as usize > MAX_SOURCE_SIZE + sources.files().len() {
        let message =
            format!("with `{}`, the program has over {} MB of source", sources.name(file), MAX_SOURCE_SIZE >> 20);
        return Err(vec![Diagnostic::without_location(message)]);
    }
    let attempt = match goal {
        Goal::Script => Attempt::new(sources, file, Kind::Script),
        Goal::Module => Attempt::new(sources, file, Kind::Module),
        Goal::Eval(context) => Attempt::new(sources, file, Kind::Eval(&context)),
        Goal::Detect => detect(sources, file, Kind::Script),
        Goal::ModuleOrCommonJs => detect(sources, file, Kind::CommonJs),
    };
    attempt.result.map_err(|faults| {
        faults.into_iter().take(MAX_ERRORS).map(|fault| Diagnostic::error(sources, fault.span, fault.message)).collect()
    })
}

#[derive(Clone, Copy)]
enum Kind<'a> {
    Script,
    CommonJs,
    Module,
    Eval(&'a EvalContext),
}

/// A syntax error. It is cheaper than a [`Diagnostic`], which matters when a text is tried under the wrong goal.
struct Fault {
    span: Span,
    message: Cow<'static, str>,
}

impl Fault {
    fn too_deep(span: impl Into<Span>) -> Self {
        Fault { span: span.into(), message: format!("this code nests more than {MAX_DEPTH} levels deep").into() }
    }
}

/// What came of reading a file under one goal.
struct Attempt {
    result: Result<Program, Vec<Fault>>,
    /// Whether the text has syntax that is, or could be, a module's.
    suggests_module: bool,
}

impl Attempt {
    fn new(sources: &Sources, file: FileId, kind: Kind<'_>) -> Self {
        let grammar::Parsed { program, mut faults, mut suggests_module } = grammar::parse(sources, file, kind);
        let program = program.map(|(mut program, needs_repair)| {
            if needs_repair {
                repair::repair(&mut program, sources);
            }
            let findings = early::check(&program, sources, file, kind);
            faults.extend(findings.faults);
            suggests_module |= findings.suggests_module;
            program
        });
        faults.sort_by_key(|fault| fault.span.start);
        faults.dedup_by_key(|fault| fault.span.start);
        Attempt { result: program.filter(|_| faults.is_empty()).ok_or(faults), suggests_module }
    }

    /// How far the text is valid.
    fn reach(&self) -> u32 {
        self.result.as_ref().err().and_then(|faults| faults.first()).map_or(u32::MAX, |fault| fault.span.start)
    }
}

fn detect(sources: &Sources, file: FileId, otherwise: Kind<'_>) -> Attempt {
    if [".mjs", ".mts"].iter().any(|extension| sources.name(file).ends_with(extension)) {
        return Attempt::new(sources, file, Kind::Module);
    }
    let script = Attempt::new(sources, file, otherwise);
    if script.result.is_ok() && !script.suggests_module {
        return script;
    }
    let module = Attempt::new(sources, file, Kind::Module);
    let is_module = if script.result.is_ok() {
        module.result.is_ok()
    } else {
        script.suggests_module || module.reach() > script.reach()
    };
    if is_module { module } else { script }
}

pub fn is_typescript(name: &str) -> bool {
    [".ts", ".mts", ".cts", ".tsx"].iter().any(|extension| name.ends_with(extension))
}

pub fn has_jsx(name: &str) -> bool {
    name.ends_with(".jsx") || name.ends_with(".tsx")
}

/// The arguments of `Function` or of one of its generator and async relatives.
#[derive(Clone, Copy, Debug)]
pub struct DynamicFunction<'a> {
    pub is_async: bool,
    pub is_generator: bool,
    /// All arguments but the last, joined by commas.
    pub parameters: &'a str,
    pub body: &'a str,
}

/// Adds the function's source text to `sources` under `name`, and parses it.
///
/// The span of the result covers what `toString` returns. The name `anonymous` is not bound in the body.
pub fn parse_function(
    sources: &mut Sources,
    name: &str,
    function: DynamicFunction<'_>,
) -> Result<Box<Function>, Vec<Diagnostic>> {
    let DynamicFunction { is_async, is_generator, parameters, body } = function;
    let (prefix, star) = (if is_async { "async " } else { "" }, if is_generator { "*" } else { "" });
    let head = format!("({prefix}function{star} anonymous({parameters}\n) ");
    let file = sources.add(name, format!("{head}{{\n{body}\n}})"));
    let span = sources.file_span(file);
    let body_span = swc_common::Span::new(BytePos(span.start + head.len() as u32), BytePos(span.end - 1));

    // Each part must be valid alone, which it is exactly when the body lies between the braces written above.
    if let Program::Script(mut script) = parse(sources, file, Goal::Script)?
        && let Some(Stmt::Expr(statement)) = script.body.pop()
        && let Expr::Paren(parenthesized) = *statement.expr
        && let Expr::Fn(expression) = *parenthesized.expr
        && expression.function.body.as_ref().is_some_and(|body| body.span == body_span)
    {
        return Ok(expression.function);
    }
    Err(vec![Diagnostic::error(sources, span, "the parameters and the body of a function must each be complete")])
}
