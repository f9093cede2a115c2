//! Training runs, and builds with the profiles that they write.

use super::{Project, fails, succeeds};

const PROGRAM: &str = include_str!("shapes.js");
/// As the first release wrote it. Users have checked such files in, so it must never be written anew.
const VERSION_1: &str = include_str!("shapes-version-1.profile");

fn project(name: &str) -> Project {
    let project = Project::new(name);
    project.write("main.js", PROGRAM);
    project.write("main.profile", VERSION_1);
    project
}

/// What `explain` says of the function that only a profile lets be specialised throughout, and any warnings.
fn explained(project: &Project, flags: &[&str]) -> (String, String) {
    let output = project.porf(&["explain", "main.js"]).args(flags).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let line = stdout.lines().find(|line| line.starts_with("area ")).unwrap_or_else(|| panic!("{stderr}"));
    (line.split_once(": ").unwrap().1.into(), stderr)
}

#[track_caller]
fn assert_guided(project: &Project) {
    assert_eq!(explained(project, &["--profile", "main.profile"]), ("specialised".into(), String::new()));
}

#[test]
fn a_training_run_guides_a_build_that_takes_other_inputs_too() {
    let project = project("training");
    assert!(explained(&project, &[]).0.contains("generic operations"));
    project.write("main.profile", "");
    assert_eq!(succeeds(&mut project.porf(&["train", "main.js", "main.profile", "top"])), "2000\n");
    assert_guided(&project);
    for (shelf, sum) in [("top", "2000\n"), ("odd", "875\n")] {
        assert_eq!(succeeds(&mut project.porf(&["run", "--profile", "main.profile", "main.js", shelf])), sum);
    }
}

#[test]
fn a_stored_profile_outlives_line_endings_joining_and_edits_elsewhere() {
    let project = project("stored-profile");
    assert_guided(&project);
    let as_saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    project.write("main.js", as_saved(&PROGRAM.replace("width + 1", "1 + width").replace("round", "turn")));
    project.write("main.profile", as_saved(VERSION_1).repeat(2));
    let (verdict, _) = explained(&project, &["--profile", "main.profile"]);
    assert!(!verdict.contains("generic,"), "{verdict}");
    project.write("main.js", as_saved(PROGRAM));
    assert_guided(&project);
}

#[test]
fn a_stale_profile_is_a_warning_and_a_damaged_one_an_error() {
    let project = project("bad-profile");
    let build = || project.porf(&["run", "--profile", "main.profile", "main.js"]);
    project.write("main.js", PROGRAM.replace("total", "all"));
    assert!(explained(&project, &["--profile", "main.profile"]).1.contains("functions that have changed"));
    assert_eq!(succeeds(&mut build()), "2000\n");

    for (text, message) in [
        ("", "expected `porf profile 1`"),
        ("porf profile 2\n", "version 2 needs a later porf"),
        ("porf profile 1\nfunction 1 1 f\ng1 1 #7\n", "main.profile:3"),
        ("porf profile 1\n<<<<<<< HEAD\n", "main.profile:2"),
    ] {
        project.write("main.profile", text);
        fails(&mut build(), 1, message);
    }
    fails(&mut project.porf(&["run", "--profile", "absent.profile", "main.js"]), 1, "absent.profile");
}

#[test]
fn training_outlives_an_exit_and_spares_other_files() {
    let project = project("failed-training");
    project.write("failing.js", "throw new Error('no');");
    fails(&mut project.porf(&["train", "failing.js", "main.profile"]), 1, "no profile was written");
    assert_eq!(project.read("main.profile"), VERSION_1.as_bytes());
    fails(&mut project.porf(&["train", "main.js", "main.js"]), 1, "main.js");
    assert_eq!(project.read("main.js"), PROGRAM.as_bytes());

    project.write("main.js", format!("{PROGRAM}process.exit(0);"));
    succeeds(&mut project.porf(&["train", "main.js", "main.profile"]));
    assert_guided(&project);
}
