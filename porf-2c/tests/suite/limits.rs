//! Modules far larger or deeper than people write must translate on a small stack, into C that compilers accept.

use crate::compiler::Compiler;
use crate::script::{Mode, Script};

fn returns(fields: &str, expected: usize) {
    let text = format!("(module {fields}) (assert_return (invoke \"f\" (i32.const 1)) (i32.const {expected}))");
    let thread = std::thread::Builder::new().stack_size(512 << 10);
    let script = thread.spawn(move || Script::new(&text, &Mode::default())).unwrap().join().unwrap();
    assert_eq!(script.run(&Compiler::quick()), [""; 0]);
}

fn body_returns(body: &str, expected: usize) {
    returns(&format!("(func (export \"f\") (param i32) (result i32) {body})"), expected);
}

#[test]
fn deep_control_flow() {
    let open = "block local.get 0 i32.eqz br_if 0 loop local.get 0 if local.get 1 i32.const 1 i32.add local.set 1\n";
    let close = "else unreachable end local.get 0 i32.eqz br_if 0 end end\n";
    body_returns(&format!("(local i32) {} {} local.get 1", open.repeat(5000), close.repeat(5000)), 5000);
}

#[test]
fn long_expressions_and_tall_stacks() {
    body_returns(&format!("local.get 0 {}", "local.get 0 i32.add ".repeat(20_000)), 20_001);
    body_returns(&format!("{} {}", "local.get 0 ".repeat(20_000), "i32.add ".repeat(19_999)), 20_000);
}

#[test]
fn fifty_thousand_locals_with_one_name() {
    let locals: String = (1..50_000).map(|_| "(local (@name \"x\") i32) ").collect();
    let chain: String =
        (1..50_000).map(|at| format!("local.get {} i32.const 1 i32.add local.set {at} ", at - 1)).collect();
    body_returns(&format!("{locals} {chain} local.get 49999"), 50_000);
}

#[test]
fn data_longer_than_a_string_literal() {
    let data = "\\00abc".repeat(25_000);
    let function = "(func (export \"f\") (param i32) (result i32) (i32.load8_u offset=99998 (local.get 0)))";
    returns(&format!("(memory 2) (data (i32.const 0) \"{data}\") {function}"), b'c'.into());
}
