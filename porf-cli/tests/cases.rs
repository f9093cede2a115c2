//! Runs every program in `tests/cases` and `tests/errors`. `docs/testing.md` says how to add one.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use libtest_mimic::{Arguments, Failed, Trial};

const TIME_LIMIT: Duration = Duration::from_secs(180);

const OPTIMISED: (&str, &[&str]) = ("optimised", &["--verify"]);
const GENERIC: (&str, &[&str]) = ("generic", &["--verify", "--no-optimise"]);
const COLLECTING: (&str, &[&str]) = ("collecting", &["--collect-always"]);

/// The standalone routes need Rust's wasm32 target, so their tests are ignored unless they are asked for. They are slow
/// too, so only these cases have them, unless `PORF_STANDALONE=all`.
const C_SAMPLE: &[&str] = &["c-names-as-identifiers", "inline-wasm", "regexp-alone", "uncaught-stack-overflow"];
const WASM_SAMPLE: &[&str] = &[
    "date-fields-and-parsing",
    "handover-from-inlined-calls",
    "host-globals",
    "indices-far-apart",
    "inline-wasm",
    "node-modules-of-porf",
    "regexp-compiled",
    "runtime-recursion",
    "short-lived-allocation-churn",
    "uncaught-error",
];

#[derive(Clone, Copy)]
enum Route {
    Native,
    Wasm,
    C,
}

fn main() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests");
    let large = fs::read_to_string(tests.join("cases/too-large-to-collect.txt")).unwrap();
    let mut trials = Vec::new();
    for (folder, modes) in [("cases", &[OPTIMISED, GENERIC, COLLECTING][..]), ("errors", &[OPTIMISED])] {
        for path in programs(&tests.join(folder)) {
            let name = path.file_stem().unwrap().to_str().unwrap();
            let is_large = large.lines().any(|line| line == name);
            for &(mode, flags) in modes.iter().filter(|&&mode| !(is_large && mode == COLLECTING)) {
                let path = path.clone();
                trials
                    .push(Trial::test(format!("{folder}::{name}::{mode}"), move || check(&path, Route::Native, flags)));
            }
            let flags = if is_large || folder == "errors" || ["recursion", "node-"].iter().any(|it| name.contains(it)) {
                &[]
            } else {
                COLLECTING.1
            };
            for (mode, route, sample) in [("wasm", Route::Wasm, WASM_SAMPLE), ("c", Route::C, C_SAMPLE)] {
                if sample.contains(&name) || env::var_os("PORF_STANDALONE").is_some_and(|which| which == "all") {
                    let path = path.clone();
                    let trial = Trial::test(format!("{folder}::{name}::{mode}"), move || check(&path, route, flags));
                    trials.push(trial.with_ignored_flag(true));
                }
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn programs(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_program =
        |path: &PathBuf| path.extension().is_some_and(|found| ["js", "mjs", "ts"].iter().any(|x| found == *x));
    let mut programs: Vec<_> = paths.filter(is_program).collect();
    programs.sort();
    programs
}

/// Gives the output of the first step that fails, or else of the program.
fn build_and_run(path: &Path, route: Route, flags: &[&str]) -> Result<Output, Failed> {
    let (name, folder) = (path.file_name().unwrap(), path.parent().unwrap());
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).join("standalone").join(folder.file_name().unwrap());
    fs::create_dir_all(&built)?;
    let [wasm, c, program] = ["wasm", "c", "exe"].map(|extension| built.join(name).with_extension(extension));
    let mut steps = [env!("CARGO_BIN_EXE_porf"), "node", "cc"].map(Command::new);
    let [porf, node, cc] = &mut steps;
    porf.env("PORF_CACHE_DIR", env!("CARGO_TARGET_TMPDIR")).args(flags);
    let runner = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/run-wasi.mjs");
    let mut program_step = Command::new(&program);
    let steps = match route {
        Route::Native => vec![porf.arg("run").arg(name)],
        Route::Wasm => vec![porf.arg("wasm").arg(name).arg(&wasm), node.arg("--no-warnings").arg(runner).arg(&wasm)],
        Route::C => {
            let compile = cc.args(["-Wall", "-Wextra", "-Werror"]).arg(&c).arg("-o").arg(&program);
            vec![porf.arg("c").arg(name).arg(&c), compile, &mut program_step]
        }
    };
    let mut all = Output { status: Default::default(), stdout: Vec::new(), stderr: Vec::new() };
    for step in steps {
        if all.status.success() {
            let output = output_in_time(step.current_dir(folder))?;
            all = Output { stderr: [all.stderr, output.stderr].concat(), ..output };
        }
    }
    Ok(all)
}

fn check(path: &Path, route: Route, flags: &[&str]) -> Result<(), Failed> {
    let output = build_and_run(path, route, flags)?;

    let [out, err] = ["out", "err"].map(|extension| path.with_extension(extension));
    if env::var_os("BLESS").is_some() && err.exists() {
        fs::write(&err, &output.stderr)?;
    }
    if !out.exists() && !err.exists() {
        return Err("it has neither a .out nor a .err file".into());
    }
    compare("standard error", &output.stderr, &err)?;
    if output.status.code() != Some(err.exists().into()) {
        return Err(format!("it ended with {}", output.status).into());
    }
    compare("standard output", &output.stdout, &out)
}

/// Makes an endless loop one failure rather than the end of the run.
fn output_in_time(command: &mut Command) -> Result<Output, Failed> {
    fn drain(mut pipe: impl Read + Send + 'static) -> thread::JoinHandle<io::Result<Vec<u8>>> {
        thread::spawn(move || {
            let mut bytes = Vec::new();
            pipe.read_to_end(&mut bytes).map(|_| bytes)
        })
    }
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (stdout, stderr) = (drain(child.stdout.take().unwrap()), drain(child.stderr.take().unwrap()));
    let start = Instant::now();
    while start.elapsed() < TIME_LIMIT {
        if let Some(status) = child.try_wait()? {
            return Ok(Output { status, stdout: stdout.join().unwrap()?, stderr: stderr.join().unwrap()? });
        }
        thread::sleep(Duration::from_millis(10));
    }
    child.kill().and_then(|()| child.wait())?;
    Err(format!("it was still running after {TIME_LIMIT:?}").into())
}

/// A missing file stands for no output.
fn compare(stream: &str, found: &[u8], expected: &Path) -> Result<(), Failed> {
    let expected = if expected.exists() { fs::read(expected)? } else { Vec::new() };
    if found == expected {
        return Ok(());
    }
    let same = found.iter().zip(&expected).take_while(|(a, b)| a == b).count();
    let line = found[..same].iter().filter(|&&byte| byte == b'\n').count();
    let from_there = |bytes| String::from_utf8_lossy(bytes).lines().skip(line).take(8).collect::<Vec<_>>().join("\n");
    let (found, expected) = (from_there(found), from_there(&expected));
    Err(format!("its {stream} differs from line {}:\n{found}\n--- expected ---\n{expected}", line + 1).into())
}
