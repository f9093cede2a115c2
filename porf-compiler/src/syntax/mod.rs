//! Turns source text into swc's syntax tree, accepting exactly the valid programs.
//!
//! Invariant: a tree that leaves this module has no early error and is at most [`MAX_DEPTH`] deep, so later passes
//! may recurse over it on the compiler's stack.

use swc_atoms::Atom;
use swc_common::{BytePos, Spanned};
use swc_ecma_ast::{EsVersion, Expr, Function, Program, Stmt};
use swc_ecma_parser::{EsSyntax, Lexer, Parser, StringInput, Syntax, TsSyntax};

use crate::diagnostic::Diagnostic;
use crate::source::{BYTE_ORDER_MARK, FileId, Sources};

/// How deeply statements, expressions and patterns may nest. Each operator of `a + b + c` is one level.
pub const MAX_DEPTH: usize = 20_000;

/// What a text is read as.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    Script,
    Module,
    /// A module if the text has `import`, `export`, `import.meta` or a top-level `await`, and otherwise a script.
    Detect,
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

/// Parses a file, as TypeScript if its name ends in `.ts`, `.mts` or `.cts`.
pub fn parse(sources: &Sources, file: FileId, goal: Goal) -> Result<Program, Vec<Diagnostic>> {
    let (whole, span) = (sources.file_text(file), sources.file_span(file));
    let text = whole.strip_prefix(BYTE_ORDER_MARK).unwrap_or(whole);
    let input = StringInput::new(text, BytePos(span.end - text.len() as u32), BytePos(span.end));
    let syntax = if is_typescript(sources.name(file)) {
        Syntax::Typescript(TsSyntax::default())
    } else {
        Syntax::Es(EsSyntax {
            explicit_resource_management: true,
            allow_super_outside_method: true,
            ..EsSyntax::default()
        })
    };
    let mut parser = Parser::new_from(Lexer::new(syntax, EsVersion::latest(), input, None));
    let result = match goal {
        Goal::Script | Goal::Eval(_) => parser.parse_script().map(Program::Script),
        Goal::Module => parser.parse_module().map(Program::Module),
        Goal::Detect => parser.parse_program(),
    };
    let mut errors = parser.take_errors();
    match result {
        Ok(program) if errors.is_empty() => return Ok(program),
        Ok(_) => {}
        Err(error) => errors.push(error),
    }
    Err(errors.iter().map(|error| Diagnostic::error(sources, error.span(), error.kind().msg())).collect())
}

pub fn is_typescript(name: &str) -> bool {
    [".ts", ".mts", ".cts"].iter().any(|extension| name.ends_with(extension))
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
