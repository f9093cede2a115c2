//! Whatever befalls a build, its output is the old program or the right one, and the next build is right.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use super::{Project, succeeds};

/// The cache is the project's own.
fn build(project: &Project, source: &str) -> Command {
    let mut porf = project.porf(&["native", "--cO=O0", source, "out"]);
    porf.env("PORF_CACHE_DIR", &project.0);
    porf
}

fn output_prints(project: &Project) -> String {
    succeeds(&mut Command::new(project.0.join("out")))
}

/// With a file `fatal` that has a word of its command, it leaves half of its output, and kills porf.
const DYING_COMPILER: &str = r#"#!/bin/sh
cc "$@" || exit
[ -e fatal ] && case "$*" in *"$(cat fatal)"*)
  while [ "$1" != -o ]; do shift; done
  head -c 500 "$2" > half$$ && cat half$$ > "$2"
  kill -9 $PPID
esac
exit 0"#;

#[test]
fn a_build_that_is_killed() {
    let project = Project::new("killed");
    project.write("cc.sh", DYING_COMPILER);
    fs::set_permissions(project.0.join("cc.sh"), fs::Permissions::from_mode(0o755)).unwrap();
    project.write("out", "precious");
    for (number, moment) in ["program_cold", "--gc-sections"].into_iter().enumerate() {
        project.write("main.js", format!("console.log({number});"));
        project.write("fatal", moment);
        let (mut porf, before) = (build(&project, "main.js"), project.read("out"));
        assert_eq!(porf.env("CC", project.0.join("cc.sh")).status().unwrap().signal(), Some(9));
        assert!(project.read("out") == before);

        fs::remove_file(project.0.join("fatal")).unwrap();
        succeeds(&mut porf);
        assert_eq!(output_prints(&project), format!("{number}\n"));
    }
}

#[test]
fn builds_that_share_a_cache_and_an_output() {
    let project = Project::new("together");
    project.write("other.js", "console.log('other');");
    let builds = ["hello.js", "other.js", "hello.js", "other.js"].map(|source| build(&project, source).spawn());
    for porf in builds {
        assert!(porf.unwrap().wait().unwrap().success());
        assert!(["hello 42\n", "other\n"].contains(&&*output_prints(&project)));
    }
    for (source, expected) in [("hello.js", "hello 42\n"), ("other.js", "other\n")] {
        succeeds(&mut build(&project, source));
        assert_eq!(output_prints(&project), expected);
    }
}

/// A limit on the size of files stands for it. Writes then fail, or with `-` end the process.
#[test]
fn a_disk_that_is_full() {
    let project = Project::new("full disk");
    let with_limit = |blocks: u32, signal: &str| {
        let (porf, mut shell) = (build(&project, "main.js"), Command::new("sh"));
        shell.arg("-c").arg(format!("trap {signal} XFSZ; ulimit -c 0; ulimit -f {blocks}; exec \"$0\" \"$@\""));
        shell.arg(porf.get_program()).args(porf.get_args()).env("PORF_CACHE_DIR", &project.0).current_dir(&project.0);
        let before = project.read("out");
        assert!(!shell.output().unwrap().status.success() && project.read("out") == before, "{blocks} blocks");
    };
    project.write("out", "precious");
    // What fails is the C, the runtime or then the program, and last the copy of the program.
    for (number, signal) in ["''", "-"].into_iter().enumerate() {
        project.write("main.js", format!("console.log({number});"));
        with_limit(1, signal);
        with_limit(50, signal);
        succeeds(&mut build(&project, "main.js"));
        with_limit(50, signal);
        assert_eq!(output_prints(&project), format!("{number}\n"));
    }
}

#[test]
fn a_cache_that_is_damaged() {
    let project = Project::new("damaged");
    let run = || succeeds(project.porf(&["run", "--cO=O0", "hello.js"]).env("PORF_CACHE_DIR", &project.0));
    succeeds(&mut build(&project, "hello.js"));
    let right = project.read("out");
    let damages: [fn(&mut Vec<u8>); 2] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.iter_mut().take(1 << 20).skip(100).step_by(64).for_each(|byte| *byte ^= 1),
    ];
    for damage in damages {
        assert_eq!(run(), "hello 42\n");
        for entry in fs::read_dir(project.0.join("porf-cache")).unwrap() {
            let path = entry.unwrap().path();
            let mut bytes = fs::read(&path).unwrap();
            damage(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
        assert_eq!(run(), "hello 42\n");
        succeeds(&mut build(&project, "hello.js"));
        assert!(project.read("out") == right);
    }
}
