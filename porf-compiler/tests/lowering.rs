//! What lowering decides that running a program does not show: exports, warnings, and the checks that it leaves out.

use porf_compiler::interface::Signature;
use porf_compiler::{Compiled, Diagnostic, Entry, EntryKind, Loader, Options, compile};

struct NoFiles;

impl Loader for NoFiles {
    fn resolve(&mut self, _: &str, _: &str) -> Result<String, String> {
        Err("there are no other files".into())
    }

    fn load(&mut self, _: &str) -> Result<String, String> {
        Err("there are no other files".into())
    }
}

fn build(texts: &[&str]) -> Result<Compiled, Vec<Diagnostic>> {
    let entry = |(index, text): (usize, &&str)| Entry {
        name: format!("{index}.js"),
        text: text.to_string(),
        kind: EntryKind::Detect,
    };
    let entries: Vec<_> = texts.iter().enumerate().map(entry).collect();
    let options = Options { optimise: false, exports: true, verify: true, print_ir: true, ..Options::default() };
    compile(&entries, &mut NoFiles, &options)
}

fn exports(texts: &[&str]) -> Vec<String> {
    let names = |it: &Signature| it.parameters.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
    build(texts).unwrap().exports.iter().map(|it| format!("{}({})", it.name, names(&it.signature))).collect()
}

#[test]
fn a_file_without_exports_offers_its_functions() {
    let script = "function a(x, y = 1, ...z) {} const b = ([p]) => p, c = 1; class D {}";
    assert_eq!(exports(&[script, "var e = function () { return a; }"]), ["a(x, y)", "b(argument0)", "e()"]);
}

#[test]
fn a_module_offers_only_what_it_exports() {
    assert_eq!(exports(&["function a(x) {} function b() {} export { a as c }; export const d = 1"]), ["c(x)"]);
}

#[test]
fn a_name_may_not_be_offered_twice() {
    let errors = build(&["function a() {}", "export function a() {}"]).err().unwrap();
    assert_eq!(errors[0].message, "two files offer a function `a`");
    assert_eq!(errors[0].location.as_ref().unwrap().file, "1.js");
}

#[test]
fn only_unknown_text_gives_a_warning() {
    for (text, warnings) in [
        ("const a = '1'; eval(`${a} + ` + a); eval(2); new Function('a', 'return a'); (0, eval)('(')", 0),
        ("eval(String(Math.random()))", 1),
        ("const make = Function; make('a', Date()); globalThis.eval(Date())", 2),
        ("function run(text) { eval(text) } run('1')", 1),
        ("import(Date())", 1),
        ("['1'].map(eval)", 1),
        ("const run = eval; setTimeout(run, 0, '1'); Date.run = globalThis.eval; Object({ eval })", 3),
        ("function pick() { return Date.run || eval } ['1'].map(eval.bind(null))", 2),
        ("const run = eval; run('1'); run.call(0, '2'); Reflect.apply(eval, 0, ['3']); eval.bind(0)('4')", 0),
        ("typeof eval; Date === eval; eval.length", 0),
    ] {
        assert_eq!(build(&[text]).unwrap().warnings.len(), warnings, "{text}");
    }
}

#[test]
fn text_is_found_through_parameters_and_literals() {
    let text = "const make = kind => Function(`return ${kind}Left + ${kind}Right`);
                make('a'); for (const kind of ['b']) make(kind); [{ kind: 'c' }].map(it => make(it.kind))";
    let names = build(&[text]).unwrap().usage.names;
    let mut found: Vec<_> = names.iter().filter(|name| name.starts_with("return ") && name.contains("Right")).collect();
    found.sort();
    assert_eq!(found, ["return aLeft + aRight", "return bLeft + bRight", "return cLeft + cRight"]);
}

#[test]
fn text_that_grows_without_end_is_given_up() {
    let doubling: String = (0..64).map(|n| format!("const s{} = s{n} + s{n};", n + 1)).collect();
    for text in ["var s = 'eval(s); eval(s)'; eval(s)", &format!("const s0 = ';'; {doubling} eval(s64)")] {
        assert!(!build(&[text]).unwrap().warnings.is_empty(), "{text}");
    }
}

#[test]
fn a_use_is_checked_only_if_it_can_come_early() {
    for (text, is_checked) in [
        ("function a() { return b() } function b() { return n } const n = Date(); a()", false),
        ("function a() { return b() } function b() { return n } a(); const n = Date()", true),
        ("const a = () => b(), b = () => a; class C { m() { return C, n } } let n = Date(); a(new C)", false),
    ] {
        assert_eq!(build(&[text]).unwrap().ir.contains("CheckInitialized"), is_checked, "{text}");
    }
}

#[test]
fn a_function_may_have_more_live_values_than_wasm_has_locals() {
    let each = |statement: fn(u32) -> String| (0..51_000).map(statement).collect::<String>();
    let (defined, used) = (each(|n| format!("var v{n} = g();")), each(|n| format!("g(v{n});")));
    assert!(build(&[&format!("export function f(g) {{ {defined} {used} }}")]).is_ok());
}

#[test]
fn a_function_that_is_too_large_for_wasm_is_refused_by_place() {
    let errors = build(&[&format!("\nexport function f(g) {{ g({}) }}", "-g,".repeat(51_000))]).err().unwrap();
    assert_eq!(errors[0].message, "this function or file has too much code to compile as one");
    assert_eq!(errors[0].location.as_ref().unwrap().line, 2);
}

#[test]
fn too_much_source_is_refused_unread() {
    let errors = build(&["let first;", &"?".repeat(64 << 20)]).err().unwrap();
    assert_eq!(errors[0].message, "with `1.js`, the program has over 64 MB of source");
}
