//! The `porf` command as a user meets it: arguments, files and exit statuses.

#[cfg(unix)]
#[path = "command/faults.rs"]
mod faults;
#[cfg(target_os = "linux")]
#[path = "command/limits.rs"]
mod limits;
#[path = "command/profiles.rs"]
mod profiles;

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// A folder for one test, with a program in `hello.js`.
struct Project(PathBuf);

impl Project {
    fn new(name: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("command").join(name);
        let _ = fs::remove_dir_all(&folder);
        let project = Self(folder);
        project.write("hello.js", "console.log('hello', 6 * 7);");
        project
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.join(name)).unwrap()
    }

    fn porf(&self, arguments: &[&str]) -> Command {
        let mut porf = Command::new(env!("CARGO_BIN_EXE_porf"));
        porf.args(arguments).current_dir(&self.0).env("PORF_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
        porf
    }
}

#[track_caller]
fn succeeds(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{status}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

#[track_caller]
fn fails(command: &mut Command, status: i32, message: &str) {
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(stderr.contains(message), "{stderr}");
    assert_eq!(output.status.code(), Some(status));
}

#[test]
fn native_makes_a_program_that_runs_alone() {
    let project = Project::new("native");
    succeeds(&mut project.porf(&["native", "hello.js", "hello"]));
    fs::remove_file(project.0.join("hello.js")).unwrap();
    assert_eq!(succeeds(&mut Command::new(project.0.join("hello"))), "hello 42\n");
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        let libraries = succeeds(Command::new("ldd").arg(project.0.join("hello")));
        assert!(libraries.lines().all(|line| !line.contains("=>") || line.contains("libc.so")), "{libraries}");
    }
}

#[test]
fn the_same_source_gives_the_same_bytes_from_any_folder() {
    let build = |name: &str, absolute: bool| {
        let project = Project::new(name);
        project.write("src/main.js", "import { twice } from '../lib/twice.js'; console.log(twice(4));");
        project.write("lib/twice.js", "export const twice = (x) => x + x;");
        let input = if absolute { project.0.join("src/main.js") } else { "src/main.js".into() };
        succeeds(project.porf(&["native"]).arg(input).arg("out").env("PORF_CACHE_DIR", project.0.join("cache")));
        project.read(&format!("out{EXE_SUFFIX}"))
    };
    let bytes = build("reproducible", false);
    assert!(bytes == build("reproducible elsewhere ü", true));

    let text = String::from_utf8_lossy(&bytes);
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    for path in [checkout.to_str().unwrap(), env!("CARGO_TARGET_TMPDIR"), "/.cargo/"] {
        assert!(!text.contains(path), "the program names {path}");
    }
}

#[test]
fn an_edit_to_an_import_is_seen() {
    let project = Project::new("edit");
    project.write("-main $(x).js", "import { n } from './ñ/a b.js'; console.log(n);");
    for n in ["1", "2"] {
        project.write("ñ/a b.js", format!("export const n = {n};"));
        assert_eq!(succeeds(&mut project.porf(&["run", "--", "-main $(x).js"])).trim(), n);
    }
}

#[test]
fn a_define_replaces_only_the_global() {
    let project = Project::new("define");
    project.write("main.js", "console.log({ SIZE }, process.env.NODE_ENV, ((SIZE) => SIZE)(1));");
    let defines = ["--define", "SIZE=-2", "--define", "process.env.NODE_ENV='test'"];
    assert_eq!(succeeds(project.porf(&["run", "main.js"]).args(defines)), "{ SIZE: -2 } test 1\n");
    fails(&mut project.porf(&["run", "main.js", "--define", "SIZE=big"]), 1, "cannot define `SIZE` as `big`");
}

#[test]
#[cfg(unix)]
fn a_linked_package_finds_its_own_dependencies() {
    let project = Project::new("linked");
    project.write("app/main.js", "import name from 'outer'; console.log(name);");
    project.write("store/node_modules/outer/package.json", "\u{feff}{ \"main\": \"start.js\" }\r\n");
    project.write("store/node_modules/outer/start.js", "module.exports = require('inner');");
    project.write("store/node_modules/inner/index.js", "module.exports = 'inner';");
    fs::create_dir(project.0.join("app/node_modules")).unwrap();
    std::os::unix::fs::symlink("../../store/node_modules/outer", project.0.join("app/node_modules/outer")).unwrap();
    assert_eq!(succeeds(&mut project.porf(&["run", "app/main.js"])), "inner\n");

    project.write("store/node_modules/outer/package.json", "{ main }");
    fails(&mut project.porf(&["run", "app/main.js"]), 1, "outer/package.json` is not valid");
}

#[test]
fn a_failed_build_leaves_the_output_as_it_was() {
    let project = Project::new("failed");
    project.write("broken.js", "let x = ;");
    project.write("out.exe", "precious");
    fails(&mut project.porf(&["native", "broken.js", "out.exe"]), 1, "--> broken.js:1:9");
    let mut porf = project.porf(&["native", "hello.js", "out.exe"]);
    fails(porf.env("CC", "no-such-compiler"), 1, "cannot run the C compiler `no-such-compiler`");
    assert_eq!(project.read("out.exe"), b"precious");
}

#[test]
fn a_source_file_is_never_overwritten() {
    let project = Project::new("overwrite");
    project.write("main.js", "import './hello.js';");
    fails(&mut project.porf(&["native", "main.js", "./hello.js"]), 1, "it is one of the program's source files");
    assert!(project.read("hello.js").starts_with(b"console.log"));
}

#[test]
fn unreadable_input_is_named() {
    let project = Project::new("unreadable");
    project.write("latin-1.js", b"console.log('caf\xe9');");
    fails(&mut project.porf(&["run", "latin-1.js"]), 1, "cannot read `latin-1.js`: stream did not contain valid UTF-8");
    fails(&mut project.porf(&["run", "missing.js"]), 1, "error: cannot read `missing.js`");
    fails(&mut project.porf(&["native", "hello.js", "missing/out"]), 1, "error: cannot write");
}

#[test]
fn wrong_usage_has_status_2() {
    let project = Project::new("usage");
    fails(&mut project.porf(&[]), 2, "expected `run`, `native`");
    fails(&mut project.porf(&["hello.js"]), 2, "there is no command `hello.js`");
    fails(&mut project.porf(&["native", "hello.js"]), 2, "expected OUT");
    fails(&mut project.porf(&["run", "hello.js", "--fast"]), 2, "--fast");
    fails(&mut project.porf(&["run", "hello.js", "--emit=exe"]), 2, "expected `ir`, `wasm`, `wat` or `c`");
    assert!(succeeds(&mut project.porf(&["--help"])).contains("porf native FILE OUT"));
}

#[test]
fn each_stage_can_be_seen_without_a_c_compiler() {
    let project = Project::new("emit");
    let emit = |arguments: &[&str]| succeeds(project.porf(arguments).env("CC", "no-such-compiler"));
    assert!(emit(&["run", "--emit", "ir", "hello.js"]).contains("hello"));
    assert!(emit(&["run", "--emit", "c", "hello.js"]).contains("int main("));
    assert!(emit(&["run", "--emit", "wat", "hello.js"]).contains("(func $run"));
    emit(&["native", "--emit", "wasm", "hello.js", "hello.wasm"]);
    assert!(project.read("hello.wasm").starts_with(b"\0asm"));
}

#[test]
#[cfg(not(target_env = "msvc"))]
fn c_flags_cannot_change_a_result() {
    let project = Project::new("flags");
    let program = "const xs = new Float64Array([0.1, 10, -1, NaN, 5e-324]);
        for (let i = 0; i < 1; i++) console.log(xs[i] * xs[i + 1] + xs[i + 2], xs[i + 3] === xs[i + 3], xs[i + 4] * 2);";
    project.write("exact.js", program);
    let mut porf = project.porf(&["run", "exact.js"]);
    assert_eq!(succeeds(porf.env("CFLAGS", "-Ofast -ffast-math -ffp-contract=fast -march=native")), "0 false 1e-323\n");

    project.write("zero.js", "console.log(Math.min(-0, 1), Math.ceil(-0.5));");
    let mut porf = project.porf(&["run", "zero.js", "--compiler=cc"]);
    assert_eq!(succeeds(porf.env("CFLAGS", "-fno-trapping-math -march=native")), "-0 -0\n");
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_a_failure() {
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    fails(Project::new("full").porf(&["run", "hello.js"]).stdout(full), 1, "cannot write to the standard output");
}

#[test]
fn inline_wasm_is_for_the_users_own_files() {
    let project = Project::new("inline-wasm");
    let block = "console.log(Porffor.wasm.i32.popcnt(7));";
    project.write("own.js", block);
    project.write("node_modules/@fast/bits/index.js", block);
    project.write("imports.js", "import '@fast/bits';");
    project.write("evaluates.js", format!("eval('{block}');"));
    assert_eq!(succeeds(&mut project.porf(&["run", "own.js"])), "3\n");
    fails(&mut project.porf(&["run", "own.js", "--secure"]), 1, "not allowed in a secure build");
    fails(&mut project.porf(&["run", "evaluates.js"]), 1, "cannot stand in evaluated text");
    let refusal = "the package `@fast/bits` is not allowed";
    fails(&mut project.porf(&["run", "imports.js"]), 1, refusal);
    fails(&mut project.porf(&["run", "imports.js", "--allow-inline-wasm", "bits"]), 1, refusal);
    assert_eq!(succeeds(&mut project.porf(&["run", "imports.js", "--allow-inline-wasm", "@fast/bits"])), "3\n");
}

#[test]
#[cfg(not(target_env = "msvc"))]
fn every_level_gives_the_same_result() {
    let project = Project::new("levels");
    project.write("sum.js", "let s = 0; for (let i = 1; i < 1000; i++) s = s * 0.1 + 1 / i; console.log(s);");
    for flags in [&["--cO=Ofast"][..], &["-cO=O2", "--2cMemcpy"], &["--cO", "O0", "--compiler=cc"]] {
        assert_eq!(succeeds(project.porf(&["run", "sum.js"]).args(flags)), "0.0011123471900814845\n", "{flags:?}");
    }
    fails(&mut project.porf(&["run", "sum.js", "--cO=O4"]), 2, "expected `Ofast`");
    fails(&mut project.porf(&["run", "sum.js", "--compiler=none"]), 1, "cannot run the C compiler `none`");
}

#[test]
fn a_missing_tool_is_named_with_its_remedy() {
    let project = Project::new("tools");
    let mut wasm = project.porf(&["wasm", "hello.js", "hello.wasm"]);
    fails(wasm.env("PORF_WASM_RUSTC", "no-such-rustc"), 1, "rustup target add wasm32-unknown-unknown");
    let mut cross = project.porf(&["native", "hello.js", "hello", "--target=aarch64-linux"]);
    fails(cross.env("PATH", ""), 1, "cannot run the C compiler `zig`");
}

#[test]
#[cfg(unix)]
fn a_wasm_module_becomes_c_whose_traps_are_exact() {
    let project = Project::new("translate");
    let module = r#"(module (@custom "2c.hints" "trusted") (memory 1)
        (func (export "peek") (param i32) (result i32) (i32.load (local.get 0))))"#;
    project.write("my-peek.wasm", wat::parse_str(module).unwrap());
    project.write("main.c", include_str!("peek.c"));
    let run = |sources: &[&str]| {
        succeeds(Command::new("cc").args(sources).args(["-pthread", "-o", "peek"]).current_dir(&project.0));
        succeeds(&mut Command::new(project.0.join("peek")));
    };
    succeeds(&mut project.porf(&["c", "my-peek.wasm", "out.c"]));
    run(&["main.c", "out.c"]);
    if cfg!(target_arch = "x86_64") {
        succeeds(&mut project.porf(&["c", "my-peek.wasm", "out.c", "--guard-pages"]));
        run(&["main.c", "out.c", "guard_pages.c"]);
    }

    project.write("mine.h", "precious");
    fails(&mut project.porf(&["c", "my-peek.wasm", "mine.c"]), 1, "porf would write `mine.h` too");
    assert_eq!(project.read("mine.h"), b"precious");
    project.write("broken.wasm", "(module)");
    fails(&mut project.porf(&["c", "broken.wasm"]), 1, "cannot translate `broken.wasm`");
}

#[test]
fn a_program_has_its_arguments_its_input_and_its_status() {
    let project = Project::new("process");
    let program = "console.error(process.argv.slice(2), process.env.GREETING, require('fs').readFileSync(0, 'utf8'));
        process.exitCode = 3;
        if (process.argv[2] === 'now') process.exit(4);";
    project.write("main.js", program);
    project.write("input.txt", "typed");
    let input = fs::File::open(project.0.join("input.txt")).unwrap();
    let mut porf = project.porf(&["run", "--cO=O0", "main.js", "é", "--", "-x"]);
    fails(porf.env("GREETING", "a=b").stdin(input), 3, "[ 'é', '-x' ] a=b typed");
    fails(&mut project.porf(&["run", "--cO=O0", "main.js", "now"]), 4, "[ 'now' ] undefined");
}

#[test]
fn a_secure_build_cannot_reach_files() {
    let project = Project::new("secure");
    project.write("imports.js", "import { readFileSync } from 'node:fs'; readFileSync('hello.js');");
    project.write("requires.js", "require('fs').readFileSync('hello.js');");
    project.write("direct.js", "__porf_system('Unlink', 'hello.js');");
    project.write("later.js", "import('fs');");
    for name in ["imports.js", "requires.js", "later.js"] {
        fails(&mut project.porf(&["native", name, "out", "--secure"]), 1, "a secure build cannot reach files");
    }
    project.write("node_modules/tries/index.js", "try { require('fs'); } catch { console.log('without'); }");
    project.write("package.js", "require('tries');");
    assert_eq!(succeeds(&mut project.porf(&["run", "package.js", "--secure"])), "without\n");
    fails(&mut project.porf(&["run", "direct.js", "--secure"]), 1, "__porf_system is not defined");
}

const WORK: &str = "function sum(n) {
  let s = 0;
  for (let i = 1; i < n; i++) s += twice(Math.sqrt(i)) / i;
  return s;
}
const twice = (x) => x * 2;
function* numbers() { yield 1; }
console.log(sum(5e7), numbers().next().value);";

#[test]
fn explain_gives_each_function_its_reason() {
    let project = Project::new("explain");
    project.write("main.js", WORK);
    let text = succeeds(&mut project.porf(&["explain", "main.js"]));
    for line in
        ["sum main.js:1: specialised\n", "twice main.js:6: inlined", "numbers main.js:7: generic, since it is a gen"]
    {
        assert!(text.contains(line), "{text}");
    }
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_profile_finds_the_hot_function_and_its_caller() {
    let project = Project::new("profile");
    project.write("main.js", WORK);
    let output = project.porf(&["profile", "main.js", "--stacks", "stacks.txt"]).output().unwrap();
    let report = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.success() && report.contains("%  sum main.js:1\n") && report.contains("%  main.js:3\n"),
        "{report}"
    );
    assert!(String::from_utf8(project.read("stacks.txt")).unwrap().contains("(top level) main.js:1;sum main.js:1"));
}

#[test]
fn debugging_information_names_the_lines_of_the_js() {
    let project = Project::new("debug");
    project.write("main.js", WORK);
    let c = succeeds(&mut project.porf(&["run", "-g", "--emit", "c", "main.js"]));
    let (before, _) = c.rsplit_once("_host_divide(").unwrap();
    let directive = before.lines().rfind(|line| line.starts_with("#line")).unwrap();
    assert!(directive.starts_with("#line 3 \"") && directive.ends_with("main.js\""), "{directive}");
}

#[test]
#[cfg(unix)]
fn a_second_run_needs_no_compiler_until_a_file_appears() {
    let project = Project::new("rerun");
    project.write("main.js", "try { console.log(require('./extra')); } catch { console.log('none'); }");
    project.write("cc.sh", "#!/bin/sh\necho >> calls\nexec cc \"$@\"");
    fs::set_permissions(project.0.join("cc.sh"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let run = || succeeds(project.porf(&["run", "main.js"]).env("CC", project.0.join("cc.sh")));
    assert_eq!(run(), "none\n");
    let calls = project.read("calls");
    assert_eq!((run(), project.read("calls")), ("none\n".into(), calls));
    project.write("extra.js", "module.exports = 'found';");
    assert_eq!(run(), "found\n");
}

#[test]
fn values_outlive_loops_and_handlers_in_a_function_that_is_split() {
    let project = Project::new("huge");
    let round = |n| format!("{{ const kept = id({n}); try {{ id(n).x.y; }} catch {{ n = id(n) + kept + early; }} }}");
    let rounds: String = (0..400).map(round).collect();
    let start = "const id = [(x) => x][0]; let n = 0; const early = id(1);";
    project.write("huge.js", format!("{start} for (let i = 0; i < 3; i++) {{ {rounds} }} console.log(n);"));
    assert_eq!(succeeds(&mut project.porf(&["run", "huge.js"])), format!("{}\n", 3 * (1..=400).sum::<u32>()));
}

#[test]
fn only_a_program_of_arithmetic_goes_without_a_heap() {
    let project = Project::new("bare");
    for (text, is_bare) in [
        (include_str!("../../tests/cases/arithmetic-alone.js"), true),
        (include_str!("../../tests/errors/arithmetic-too-early.js"), true),
        ("console.log('Hello, World!');", true),
        ("console.log('%d', 1);", false),
        ("console.log(1, 2, 3, 4, 5);", false),
        ("function show() { console.log(f); } show(); const f = () => 1;", false),
        ("console.log = Math.abs; console.log(1);", false),
        ("for (let i = 0; i < 2; i++) console.log(i ? 'a' : 'b');", false),
        ("console.log(console.log);", false),
    ] {
        project.write("main.js", text);
        let c = succeeds(&mut project.porf(&["run", "--emit", "c", "main.js"]));
        assert_eq!(c.contains("porf_bare_main"), is_bare, "{text}");
    }
}
