#!/bin/sh
# Prints the instructions that 2c's C executes, as a ratio to wasm2c's, for each kernel.
# Usage: compare.sh WABT_PREFIX C_COMPILER. Needs valgrind and Rust's wasm32-unknown-unknown target.
set -eu
wabt=$1 cc=$2 here=$(cd "$(dirname "$0")" && pwd) work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
crate=$here/../.. runtime=$wabt/share/wabt/wasm2c

rustc --edition 2024 -O --crate-type cdylib --target wasm32-unknown-unknown -Cpanic=abort -Cstrip=debuginfo \
  "$here/kernels.rs" -o "$work/kernels.wasm"
(cd "$crate" && cargo run -q --example translate -- "$work/kernels.wasm") > "$work/ours.c"
cd "$work"
"$wabt/bin/wasm2c" kernels.wasm -n kernels -o theirs.c
cat "$crate/src/c/types.h" "$crate/src/c/instance.h" "$crate/src/c/guard_pages.c" > guard_pages.c

ours() { "$cc" -O2 -ffp-contract=off -fno-math-errno -I. -DHEADER='"ours.c"' "$here/main.c" "$@" -lm -o ours; }
theirs() {
  "$cc" -O2 -w -fno-optimize-sibling-calls -frounding-math -I. -I"$wabt/include" -I"$runtime" -DHEADER='"theirs.h"' \
    "$here/main.c" theirs.c "$runtime/wasm-rt-impl.c" "$runtime/wasm-rt-mem-impl.c" "$@" -lm -o theirs
}
count() {
  valgrind -q --tool=cachegrind --cache-sim=no --cachegrind-out-file=counts "./$1" "$2" > "$1.out" 2> /dev/null
  awk '/^summary:/ { print $2 }' counts
}
report() {
  printf '%s:' "$1"
  for kernel in 0 1 2 3; do
    echo "$(count ours $kernel) $(count theirs $kernel)" | awk '{ printf " %.2f", $1 / $2 }'
    cmp ours.out theirs.out
  done
  echo
}

ours; theirs -DWASM_RT_MEMCHECK_BOUNDS_CHECK=1; report "both with bounds checks"
theirs; report "bounds checks against guard pages"
ours -DWASM_GUARD_PAGES guard_pages.c; report "both with guard pages"
