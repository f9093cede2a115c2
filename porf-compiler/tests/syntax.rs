//! Every file in `tests/syntax/` is a list of programs, each under a line such as `//// script`, `//// module` or
//! `//// detect`. A program that must be refused is followed by its errors, on lines that start with `//~`.
//! Run with `BLESS=1` to rewrite those lines.

use std::fmt::Write;
use std::path::Path;
use std::{fs, thread};

use porf_compiler::diagnostic::Diagnostic;
use porf_compiler::source::{Sources, Span};
use porf_compiler::syntax::{DynamicFunction, EvalContext, Goal, MAX_DEPTH, parse, parse_function};

fn errors(name: &str, text: &str, goal: Goal) -> Vec<Diagnostic> {
    let mut sources = Sources::new();
    let file = sources.add(name, text);
    parse(&sources, file, goal).err().unwrap_or_default()
}

fn goal(name: &str) -> Goal {
    match name {
        "script" => Goal::Script,
        "module" => Goal::Module,
        "detect" => Goal::Detect,
        _ => panic!("unknown goal `{name}`"),
    }
}

#[test]
fn files() {
    let mut stale = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/syntax")).unwrap() {
        let path = entry.unwrap().path();
        let (name, expected) = (path.to_str().unwrap(), fs::read_to_string(&path).unwrap().replace("\r\n", "\n"));
        let mut actual = String::new();
        for case in expected.split("//// ").skip(1) {
            let (goal_name, rest) = case.split_once('\n').unwrap();
            let program: String = rest.split_inclusive('\n').filter(|line| !line.starts_with("//~")).collect();
            let describe = |text: &str| {
                errors(name, text, goal(goal_name)).iter().fold(String::new(), |lines, error| {
                    let place = error.location.as_ref().unwrap();
                    lines + &format!("//~ {}:{} {}\n", place.line, place.column, error.message)
                })
            };
            let found = describe(&program);
            assert_eq!(
                found,
                describe(&format!("\u{feff}{}", program.replace('\n', "\r\n"))),
                "BOM and CRLF: {program}"
            );
            write!(actual, "//// {goal_name}\n{program}{found}").unwrap();
        }
        if std::env::var_os("BLESS").is_some() {
            fs::write(&path, actual).unwrap();
        } else if actual != expected {
            stale.push(format!("{name} should read:\n{actual}"));
        }
    }
    assert!(stale.is_empty(), "{}", stale.join("\n"));
}

#[test]
fn detects_modules() {
    let is_module = |name: &str, text: &str| {
        let mut sources = Sources::new();
        let file = sources.add(name, text);
        parse(&sources, file, Goal::Detect).unwrap().is_module()
    };
    for text in ["import 'a'", "f(); export {}", "import.meta", "await f()", "await (f)", "for await (a of b);"] {
        assert!(is_module("a.js", text), "{text}");
    }
    for text in ["", "import('a')", "var await; await", "function f() { await (a) }", "with (a);"] {
        assert!(!is_module("a.js", text), "{text}");
    }
    assert!(is_module("a.mjs", ""));
}

#[test]
fn eval_follows_its_context() {
    let nothing = EvalContext::default;
    let allowing = [
        ("new.target", EvalContext { in_function: true, ..nothing() }),
        ("() => super.a", EvalContext { in_method: true, ..nothing() }),
        ("super()", EvalContext { in_derived_constructor: true, ..nothing() }),
        ("a.#b", EvalContext { private_names: vec!["b".into()], ..nothing() }),
    ];
    for (text, context) in allowing {
        assert_eq!(errors("eval", text, Goal::Eval(context)), [], "{text}");
        assert_eq!(errors("eval", text, Goal::Eval(nothing())).len(), 1, "{text}");
    }
    let forbidding = [
        ("with (a);", EvalContext { strict: true, ..nothing() }),
        ("() => arguments", EvalContext { in_field_initializer: true, ..nothing() }),
    ];
    for (text, context) in forbidding {
        assert_eq!(errors("eval", text, Goal::Eval(context)).len(), 1, "{text}");
        assert_eq!(errors("eval", text, Goal::Eval(nothing())), [], "{text}");
    }
}

#[test]
fn parts_of_a_dynamic_function_stand_alone() {
    let text = |parameters, body| {
        let mut sources = Sources::new();
        let parts = DynamicFunction { is_async: true, is_generator: true, parameters, body };
        let function = parse_function(&mut sources, "Function", parts).ok()?;
        Some(sources.text(function.span.into()).to_owned())
    };
    assert_eq!(text("a,b //", "yield a //").unwrap(), "async function* anonymous(a,b //\n) {\nyield a //\n}");
    for (parameters, body) in [("/*", "*/) {"), ("", "}); (function () {"), ("a) { (function (", "})"), ("yield", "")] {
        assert_eq!(text(parameters, body), None, "{parameters} | {body}");
    }
}

#[test]
fn nesting_has_a_limit() {
    let check = || {
        for (open, close) in [("(", ")"), ("", "+a"), ("{", "}"), ("a=>", "")] {
            let nested = |depth| errors("a.js", &(open.repeat(depth) + "a" + &close.repeat(depth)), Goal::Script);
            assert_eq!(nested(MAX_DEPTH - 2), []);
            for depth in [MAX_DEPTH, 10 * MAX_DEPTH] {
                assert_eq!(nested(depth)[0].message, "this code nests more than 20000 levels deep");
            }
        }
    };
    thread::Builder::new().stack_size(1 << 30).spawn(check).unwrap().join().unwrap();
}

fn mark(text: &str, marked: &str) -> Diagnostic {
    let mut sources = Sources::new();
    sources.add("other.js", "earlier");
    let file = sources.add("a.js", text);
    let start = sources.file_span(file).start + text.find(marked).unwrap() as u32;
    Diagnostic::error(&sources, Span { start, end: start + marked.len() as u32 }, "bad")
}

#[test]
fn marks_line_up() {
    let shown = mark("\u{feff}a\r\n\t'漢' + 字;\r\nb", "字").with_label("here").with_help("fix it").to_string();
    assert_eq!(shown, "error: bad\n --> a.js:2:8\n  |\n2 |     '漢' + 字;\n  |            ^^ here\n  = help: fix it");
    assert_eq!(mark("\u{feff}f(\n1)", "(\n1)").to_string(), "error: bad\n --> a.js:1:2\n  |\n1 | f(\n  |  ^");
}

#[test]
fn long_lines_are_cut() {
    let shown = mark(&format!("{0}X{0}", "é".repeat(100_000)), "X").to_string();
    let (side, indent) = ("é".repeat(60), " ".repeat(63));
    assert_eq!(shown, format!("error: bad\n --> a.js:1:100001\n  |\n1 | ...{side}X{side}...\n  | {indent}^"));
}
