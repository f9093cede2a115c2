//! Each `tests/snapshots/NAME.wat` keeps its C beside it as `NAME.c`. Set `BLESS=1` to rewrite those.

use std::fs;

use porf_2c::Options;

use crate::compiler::Compiler;

#[test]
fn the_c_is_as_recorded_and_compiles() {
    // The same in every file, so it would only bury the rest.
    let preamble = concat!(include_str!("../../src/c/types.h"), "\n", include_str!("../../src/c/prelude.h"), "\n");
    for path in crate::files("snapshots", "wat") {
        let output = crate::translate(&fs::read_to_string(&path).unwrap(), &Options::default());
        let actual = output.units[0].source.replace(preamble, "").replace(include_str!("../../src/c/instance.h"), "");
        let expected = path.with_extension("c");
        if std::env::var_os("BLESS").is_some() {
            fs::write(&expected, &actual).unwrap();
        }
        assert_eq!(actual, fs::read_to_string(&expected).unwrap_or_default(), "{}", expected.display());
        for compiler in Compiler::several() {
            compiler.run(&[&output], "#include \"modules.h\"\nint main(void) { return 0; }\n", "").unwrap();
        }
    }
}
