//! What 2c refuses, and in which words.

use porf_2c::Options;

fn refusal(prefix: &str, hints: &str, fields: &str) -> String {
    let wasm = wat::parse_str(format!("(module (@custom \"2c.hints\" {hints:?}) {fields})")).unwrap();
    porf_2c::translate(&wasm, &Options { prefix: prefix.to_owned(), ..Options::default() }).unwrap_err().to_string()
}

#[test]
fn bad_hints() {
    for (hints, message) in [
        ("trusty", r#""trusty": unknown hint"#),
        ("cold 1", r#""cold 1": no function has this index"#),
        ("inline x", r#""inline x": expected a number below 2^31"#),
        ("slot 0 0", r#""slot 0 0": only an imported function has a slot"#),
        ("address-space 0", r#""address-space 0": no 64-bit memory has this index"#),
        ("line 0 0 0 1", r#""line 0 0 0 1": no earlier `file` hint has this index"#),
        ("hosted", "`hosted` needs `trusted`, since a hosted module has no way to trap"),
    ] {
        assert_eq!(refusal("m", hints, "(func) (memory 1)"), format!("2c.hints: {message}"));
    }
}

#[test]
fn what_a_hosted_module_cannot_do() {
    for (fields, message) in [
        ("(global (mut i32) (i32.const 0))", "have a mutable or imported global"),
        ("(import \"a\" \"b\" (func))", "import the function \"b\" without a `slot` hint"),
        ("(memory 1) (memory 1)", "have a second memory without an `address-space` hint"),
        ("(memory 1) (func (export \"f\") (result i32) memory.size)", "use `memory.size`"),
        ("(table (export \"t\") 1 funcref)", "export \"t\", which is not a function"),
        ("(table 1 funcref) (func) (elem (i32.const 1) 0)", "have an element segment that ends beyond its table"),
    ] {
        assert_eq!(refusal("m", "trusted\nhosted", fields), format!("2c.hints: a `hosted` module cannot {message}"));
    }
}

#[test]
fn bad_prefixes() {
    assert_eq!(
        refusal("a-b", "", ""),
        r#"the prefix "a-b" must be an ASCII letter followed by letters, digits or `_`"#
    );
    assert_eq!(
        refusal("memory", "", "(func (export \"grow\"))"),
        r#"the prefix "memory" gives an export the name of a helper, `memory_grow`; choose another"#
    );
}

#[test]
fn unknown_intrinsics_and_later_proposals() {
    assert!(refusal("m", "", "(import \"2c\" \"likely\" (func))").contains("has no intrinsic \"likely\" of type"));
    assert!(
        refusal("m", "", "(func return_call 0)").starts_with("invalid WebAssembly: tail calls support is not enabled")
    );
}
