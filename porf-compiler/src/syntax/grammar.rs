//! Runs swc's parser, and keeps those of its errors that are right.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use swc_common::{BytePos, Spanned};
use swc_ecma_ast::{EsVersion, Program};
use swc_ecma_parser::error::{Error, SyntaxError};
use swc_ecma_parser::{EsSyntax, Lexer, Parser, StringInput, Syntax, TsSyntax};

use super::text::skip_trivia;
use super::tokens::{AdjustedTokens, Adjustments, Edit};
use super::{Fault, Kind, has_jsx, is_typescript};
use crate::source::{BYTE_ORDER_MARK, FileId, Sources};

pub(super) struct Parsed {
    /// The tree, if the parser reached the end, and whether it holds stand-ins that `repair` must replace.
    pub program: Option<(Program, bool)>,
    pub faults: Vec<Fault>,
    pub suggests_module: bool,
}

pub(super) fn parse(sources: &Sources, file: FileId, kind: Kind<'_>) -> Parsed {
    let (whole, span) = (sources.file_text(file), sources.file_span(file));
    let text = whole.strip_prefix(BYTE_ORDER_MARK).unwrap_or(whole);
    let input = StringInput::new(text, BytePos(span.end - text.len() as u32), BytePos(span.end));
    let syntax = syntax_of(sources.name(file));

    let mut adjustments = Adjustments::default();
    loop {
        let lexer = Lexer::new(syntax, EsVersion::latest(), input.clone(), None);
        let (program, mut errors) = run_parser(lexer, &adjustments, kind);
        if let Some(span) = adjustments.too_deep_at.get() {
            return Parsed { program: None, faults: vec![Fault::too_deep(span)], suggests_module: false };
        }

        let text_from = |position: BytePos| &whole[(position.0.clamp(span.start, span.end) - span.start) as usize..];
        let known_edits = adjustments.edits.len();
        let pending_in = adjustments.in_after_initializer.take();
        for error in &errors {
            let (marked, end) = (sources.text(error.span().into()), error.span().hi);
            let edit = match error.kind() {
                SyntaxError::InvalidAssignTarget | SyntaxError::Expected(..) if pending_in.is_some() => {
                    (pending_in.unwrap_or(end), Edit::SplitAtIn)
                }
                SyntaxError::InvalidAssignTarget if marked.ends_with(')') => (end, Edit::AddMember),
                SyntaxError::InvalidIdentInAsync if marked == "await" && skip_trivia(text_from(end)).on_new_line => {
                    (end, Edit::JoinNextLine)
                }
                SyntaxError::TS1005 if matches!(marked, "+" | "-" | "/") && starts_line(sources, error.span()) => {
                    (end, Edit::SemicolonBefore)
                }
                _ => continue,
            };
            adjustments.edits.entry(edit.0).or_insert(edit.1);
        }
        if adjustments.edits.len() > known_edits {
            continue;
        }

        // swc refuses `async(a,)` along with `(a,)`.
        let is_last_comma = |error: &Error| {
            *error.kind() == SyntaxError::TS1005
                && sources.text(error.span().into()) == ","
                && skip_trivia(text_from(error.span().hi)).text.starts_with(')')
        };
        if program.is_some() {
            errors.retain(|error| !is_decided_by_early_pass(error.kind()) && !is_last_comma(error));
        } else {
            let fatal = errors.pop();
            errors.retain(|error| !is_decided_by_early_pass(error.kind()));
            errors.extend(fatal);
        }
        let needs_repair = adjustments.has_using_loop.get() || !adjustments.edits.is_empty();
        return Parsed {
            program: program.map(|program| (program, needs_repair)),
            faults: errors
                .iter()
                .map(|error| Fault { span: error.span().into(), message: message(error, sources) })
                .collect(),
            suggests_module: errors.iter().any(|error| is_module_syntax(error.kind())),
        };
    }
}

/// Where there is no program, the last error is the one that stopped the parser.
fn run_parser(lexer: Lexer<'_>, adjustments: &Adjustments, kind: Kind<'_>) -> (Option<Program>, Vec<Error>) {
    let mut parser = Parser::new_from(AdjustedTokens::new(lexer, adjustments));
    let run = AssertUnwindSafe(|| match kind {
        Kind::Module => parser.parse_module().map(Program::Module),
        Kind::Script | Kind::CommonJs | Kind::Eval(_) => parser.parse_script().map(Program::Script),
    });
    // Some invalid programs fail swc's assertions, such as one that ends after `for (using`.
    let result =
        catch_unwind(run).unwrap_or_else(|_| Err(Error::new(adjustments.last_token.get(), SyntaxError::TS1109)));
    let mut errors = parser.take_errors();
    let program = result.map_err(|error| errors.push(innermost(error))).ok();
    (program, errors)
}

fn starts_line(sources: &Sources, span: swc_common::Span) -> bool {
    let Some((file, range)) = sources.range(span.into()) else { return false };
    sources.file_text(file)[..range.start].trim_end_matches([' ', '\t']).ends_with(['\n', '\r'])
}

fn syntax_of(name: &str) -> Syntax {
    if is_typescript(name) {
        return Syntax::Typescript(TsSyntax { tsx: has_jsx(name), ..TsSyntax::default() });
    }
    Syntax::Es(EsSyntax {
        jsx: has_jsx(name),
        explicit_resource_management: true,
        allow_super_outside_method: true,
        ..EsSyntax::default()
    })
}

/// Where swc's own words would speak of its internals, says what was found.
fn message(error: &Error, sources: &Sources) -> Cow<'static, str> {
    let found = match sources.text(error.span().into()) {
        "" => "the end of the text".to_owned(),
        text => format!("`{}`", text.lines().next().unwrap_or_default().chars().take(30).collect::<String>()),
    };
    Cow::Owned(match error.kind() {
        SyntaxError::Eof => "the text ends too soon".to_owned(),
        SyntaxError::Unexpected { .. } | SyntaxError::TS1005 => format!("did not expect {found}"),
        SyntaxError::Expected(token, _) => format!("expected `{token}`, found {found}"),
        SyntaxError::ExpectedIdent => format!("expected a name that is not reserved here, found {found}"),
        SyntaxError::ExpectedSemiForExprStmt { .. } => format!("expected `;` or a new line, found {found}"),
        SyntaxError::InvalidIdentInAsync => "`await` is a reserved word here".to_owned(),
        other => {
            let mut words = other.msg().trim_end_matches('.').to_owned();
            if let Some(initial) = words.get_mut(..1) {
                initial.make_ascii_lowercase();
            }
            words
        }
    })
}

fn innermost(error: Error) -> Error {
    match error.kind() {
        SyntaxError::WithLabel { inner, .. } => innermost((**inner).clone()),
        _ => error,
    }
}

fn is_module_syntax(error: &SyntaxError) -> bool {
    use SyntaxError::*;
    matches!(error, ImportExportInScript | ImportMetaInScript | TopLevelAwaitInScript)
}

/// These depend on strictness or on the enclosing code, where swc errs both ways. The tree keeps what they are about.
fn is_decided_by_early_pass(error: &SyntaxError) -> bool {
    use SyntaxError::*;
    let names = matches!(error, InvalidIdentInStrict(_) | InvalidIdentInAsync | EvalAndArgumentsInStrict | TS1100)
        || matches!(error, ArgumentsInClassField | InvalidNewTarget);
    let strictness = matches!(error, WithInStrict | LegacyOctal | LegacyDecimal | TS1085 | TS1102)
        || matches!(error, IllegalLanguageModeDirective | VarInitializerInForInHead);
    let jumps = matches!(error, DuplicateLabel(_) | ReturnNotAllowed | TS1105 | TS1107 | TS1115 | TS1116);
    let placement =
        matches!(error, DeclNotAllowed | UsingDeclNotAllowed | LabelledFunctionInStrict | LabelledGeneratorOrAsync);
    let targets = matches!(error, NotSimpleAssign | TS2406);
    names || strictness || jumps || placement || targets
}
