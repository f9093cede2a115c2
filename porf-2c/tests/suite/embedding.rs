//! Each `tests/embedding/NAME.c` is a program that uses `NAME.wat` through its header and asserts what it sees.

use std::fs;

use porf_2c::Options;

use crate::compiler::Compiler;

#[test]
fn programs_use_modules_through_their_headers() {
    let split = Options { unit_size: Some(100), memcpy: true, ..Options::default() };
    for path in crate::files("embedding", "wat") {
        let main = fs::read_to_string(path.with_extension("c")).unwrap();
        for options in [&Options::default(), &split] {
            let output = crate::translate(&fs::read_to_string(&path).unwrap(), options);
            for compiler in Compiler::several_and_guarded() {
                let printed = compiler.run(&[&output], &main, "").unwrap_or_else(|error| panic!("{error}"));
                assert_eq!(printed, "done\n", "{}", path.display());
            }
        }
    }
}
