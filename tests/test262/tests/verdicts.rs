//! Runs the runner on a small suite of our own, in which each file's name starts with the verdict that it must get.

use std::fs;
use std::process::Command;

/// Each test's name, metadata and code.
const TESTS: &[(&str, &str, &str)] = &[
    ("PASS-plain", "", "check(typeof $262.global.Object === 'function')"),
    ("PASS-include", "includes: [extra.js]", "check(extra)"),
    ("PASS-fresh-1", "", "check(!Object.marked); Object.marked = true"),
    ("PASS-fresh-2", "", "check(!Object.marked); Object.marked = true"),
    ("PASS-raw", "flags: [raw]", "if (typeof check !== 'undefined') throw 1"),
    ("PASS-async", "flags: [async]", "Promise.reject(); Promise.resolve().then(() => done('Complete'))"),
    ("PASS-module", "flags: [module]", "import { one } from './one_FIXTURE.js'; check(await one === 1)"),
    ("PASS-parse", "negative:\n  phase: parse\n  type: SyntaxError", "let a, a"),
    (
        "PASS-resolution",
        "flags: [module]\nnegative:\n  phase: resolution\n  type: SyntaxError",
        "import { no } from './one_FIXTURE.js'",
    ),
    ("PASS-runtime", "negative:\n  phase: runtime\n  type: TypeError", "null.a"),
    ("PASS-own-error", "negative:\n  phase: runtime\n  type: Own", "throw new (class Own {})()"),
    ("FAIL-throws", "", "check(false)"),
    ("FAIL-only-strict", "", "undeclared = 1"),
    ("FAIL-does-not-compile", "", "let a, a"),
    ("FAIL-async-reports", "flags: [async]", "done('Failure: why')"),
    ("FAIL-async-silent", "flags: [async]", ""),
    ("FAIL-module-rejects", "flags: [module]", "await 0; throw 1"),
    ("FAIL-parses", "negative:\n  phase: parse\n  type: SyntaxError", "throw new SyntaxError()"),
    ("FAIL-other-error", "negative:\n  phase: runtime\n  type: RangeError", "null.a"),
    ("FAIL-no-error", "negative:\n  phase: runtime\n  type: TypeError", ""),
    ("HANG-loop", "", "for (;;);"),
    ("SKIP-proposed", "features: [someday]", "check(false)"),
];

const SUPPORT: &[(&str, &str)] = &[
    ("features.txt", "## Proposed language features\nsomeday\n## Standard language features\n"),
    ("harness/assert.js", "function check(holds) { if (!holds) throw new Error('check'); }"),
    ("harness/sta.js", ""),
    ("harness/extra.js", "const extra = true;"),
    ("harness/doneprintHandle.js", "function done(how) { print('Test262:AsyncTest' + how); }"),
    ("test/language/one_FIXTURE.js", "export const one = 1;"),
];

#[test]
fn each_test_gets_its_verdict() {
    let suite = tempfile::tempdir().unwrap();
    for folder in ["harness", "test/annexB", "test/built-ins", "test/language"] {
        fs::create_dir_all(suite.path().join(folder)).unwrap();
    }
    for (path, text) in SUPPORT {
        fs::write(suite.path().join(path), text).unwrap();
    }
    for (name, metadata, code) in TESTS {
        fs::write(suite.path().join(format!("test/language/{name}.js")), format!("/*---\n{metadata}\n---*/\n{code}"))
            .unwrap();
    }
    let run = |options: &[&str]| {
        Command::new(env!("CARGO_BIN_EXE_test262")).arg(suite.path()).args(options).output().unwrap()
    };

    let everything = run(&["--timeout", "1"]);
    let printed = String::from_utf8_lossy(&everything.stdout);
    for (name, ..) in TESTS {
        let verdict = printed.lines().find(|line| line.contains(name)).and_then(|line| line.split(' ').next());
        assert_eq!(verdict, Some(&name[..4]).filter(|&word| word == "FAIL" || word == "HANG"), "{name}:\n{printed}");
    }
    assert!(printed.contains("     11      9      0      1   52.38%  total"), "{printed}");
    assert!(!everything.status.success());
    assert!(run(&["PASS-module", "--optimised"]).status.success());
}
