//! Seeded `wasm-smith` modules must do in C what they do in V8. Needs `node`.

use std::io::{Seek, Write};
use std::process::Command;

use arbitrary::Unstructured;
use wasm_smith::Config;
use wasmparser::ValType;

use crate::compiler::{self, Compiler};
use crate::script::{Export, Mode, Script, interface};

/// Bounds the calls and loop turns of all the calls of one instance.
const FUEL: u32 = 500;

fn generate(seed: u64) -> Vec<u8> {
    let mut state = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let noise = std::iter::repeat_with(|| {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        (state >> 32) as u8
    });
    let config = Config {
        // Most random code traps at once, so only some modules may.
        disallow_traps: !seed.is_multiple_of(4),
        simd_enabled: seed.is_multiple_of(3),
        canonicalize_nans: true,
        export_everything: true,
        max_imports: 0,
        min_types: 3,
        min_funcs: 5,
        max_funcs: 10,
        min_globals: 2,
        max_globals: 10,
        min_memories: 1,
        max_memories: 1,
        max_memory32_bytes: 4 << 16,
        memory_max_size_required: true,
        max_tables: 2,
        max_table_elements: 100,
        table_max_size_required: true,
        max_data_segments: 3,
        max_element_segments: 3,
        max_instructions: 300,
        compact_imports_enabled: false,
        custom_page_sizes_enabled: false,
        exceptions_enabled: false,
        extended_const_enabled: false,
        gc_enabled: false,
        memory64_enabled: false,
        relaxed_simd_enabled: false,
        tail_call_enabled: false,
        threads_enabled: false,
        wide_arithmetic_enabled: false,
        ..Config::default()
    };
    let noise: Vec<u8> = noise.take(1 << 16).collect();
    let mut module = wasm_smith::Module::new(config, &mut Unstructured::new(&noise)).unwrap();
    module.ensure_termination(FUEL).unwrap();
    module.to_bytes()
}

/// The oracle's line for a module, with the exports that JavaScript can use.
fn describe(wasm: &[u8]) -> String {
    let list = |types: &[ValType]| {
        let names: Vec<_> = types.iter().map(ValType::to_string).collect();
        (!types.contains(&ValType::V128)).then(|| format!("{names:?}"))
    };
    let exports = interface(wasm).1.into_iter().filter_map(|(name, export)| match export {
        _ if !name.bytes().all(|byte| byte.is_ascii_alphanumeric()) => None,
        Export::Function(ty) => Some(format!("[{name:?}, {}, {}]", list(ty.params())?, list(ty.results())?)),
        Export::Global(ty) => Some(format!("[{name:?}, null, {}]", list(&[ty])?)),
        Export::Memory => Some(format!("[{name:?}, null, []]")),
        Export::Table => None,
    });
    let hex: String = wasm.iter().map(|byte| format!("{byte:02x}")).collect();
    format!("[{}]\t{hex}\n", exports.collect::<Vec<_>>().join(", "))
}

#[test]
fn agree_with_v8() {
    let count = std::env::var("PORF_2C_SEEDS").map_or(40, |count| count.parse().unwrap());
    let mut input = tempfile::tempfile().unwrap();
    (0..count).for_each(|seed| input.write_all(describe(&generate(seed)).as_bytes()).unwrap());
    input.rewind().unwrap();
    let oracle = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/oracle.mjs");
    let text = compiler::output(Command::new("node").arg(oracle).stdin(input)).unwrap();
    assert!(text.matches("assert_return (invoke").count() as u64 > count, "too few calls returned");

    // Line numbers stay those of the seeds, counted from 1.
    let trap_free: Vec<_> = text.lines().map(|line| if line.contains("assert_trap") { "" } else { line }).collect();
    for (text, trusted) in [(&text, false), (&trap_free.join("\n"), true)] {
        let script = Script::new(text, &Mode { trusted, ..Mode::default() });
        for compiler in Compiler::several() {
            let failures = script.run(&compiler);
            assert!(failures.is_empty(), "trusted: {trusted}\n{}", failures.join("\n"));
        }
    }
}
