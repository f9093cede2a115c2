//! Huge programs compile, and past a limit comes a clear error, under caps on memory and time.

use std::process::Command;

use super::{Project, fails, succeeds};

/// Each process may take a minute, and 6 GB of address space, of which an instance reserves four.
fn capped(project: &Project, arguments: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!("ulimit -v 6000000 && ulimit -t 60 && exec \"$0\" {arguments}"));
    shell.arg(env!("CARGO_BIN_EXE_porf")).current_dir(&project.0).env("PORF_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
    shell
}

fn each(count: u32, item: impl Fn(u32) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn no_c_function_grows_with_the_source() {
    let project = Project::new("long");
    let sources = [
        format!("export const all = [{}];", each(5000, |n| format!("{{ n: Date.now() + {n} }},"))),
        format!(
            "let s = 0; switch (Date.now()) {{ {} }}",
            each(1000, |n| format!("case {n}: s = s * {n} + s / 3 - 1;"))
        ),
        format!("const x = Date.now(); console.log(0{});", each(10_000, |n| format!(" + x * {n}"))),
        format!("let x = 0; {}", each(3000, |n| format!("x += await {n};\n"))),
    ];
    for source in sources {
        project.write("long.mjs", &source);
        let c = succeeds(&mut capped(&project, "run --emit c long.mjs"));
        let longest = c.split("\n}\n").map(|function| function.matches(";\n").count()).max().unwrap();
        assert!(longest < 5000, "{longest} statements for {}", &source[..40]);
    }
}

#[test]
fn a_function_that_is_split_does_the_same() {
    const PROGRAM: &str = include_str!("padded.js");
    let project = Project::new("split");
    let outputs = ["", &"id(pad++);".repeat(160)].map(|padding| {
        project.write("padded.js", PROGRAM.replace("PAD;", padding));
        let is_split = succeeds(&mut capped(&project, "run --emit c --no-optimise padded.js")).contains("_part1(");
        assert_eq!(is_split, !padding.is_empty());
        succeeds(&mut capped(&project, "run --cO O0 --no-optimise --collect-always padded.js"))
    });
    assert!(outputs[0].lines().count() > 15 && outputs[0] == outputs[1], "{outputs:#?}");
}

#[test]
fn a_long_array_keeps_its_order_and_holes() {
    let project = Project::new("pieces");
    let items = each(1100, |n| if n % 32 == 31 { ",".into() } else { "n++,".into() });
    let start = "let n = 0; Array.prototype[Symbol.iterator] = function* () { yield 'spread'; };";
    project.write(
        "pieces.js",
        format!("{start} const a = [{items} ...[1]]; console.log(a.length, 63 in a, a[1099], a[1100]);"),
    );
    assert_eq!(succeeds(&mut capped(&project, "run --cO O0 pieces.js")), "1101 false 1065 spread\n");
}

#[test]
fn a_source_past_a_limit_is_refused() {
    let project = Project::new("refused");
    std::fs::File::create(project.0.join("vast.js")).unwrap().set_len(10 << 30).unwrap();
    fails(&mut capped(&project, "run vast.js"), 1, "a program may have 64 MB of source");
    std::fs::remove_file(project.0.join("vast.js")).unwrap();
    for opening in ["(", "[", "{", "!", "a=>", "`${"] {
        project.write("deep.js", opening.repeat(1_000_000));
        fails(&mut capped(&project, "run deep.js"), 1, "nests more than 20000 levels deep");
    }
    project.write("data.json", format!("\"€{}\"", "a".repeat(32 << 20)));
    project.write("data.mjs", "import text from './data.json' with { type: 'json' }; console.log(text.length);");
    fails(&mut capped(&project, "run data.mjs"), 1, "the most is 60 MB");
}

#[test]
fn a_value_past_a_limit_is_a_range_error() {
    let project = Project::new("values");
    project.write("excess.js", include_str!("excess.js"));
    assert_eq!(succeeds(&mut capped(&project, "run excess.js")), "RangeError\n".repeat(13));
}
