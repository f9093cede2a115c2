// Reads lines of `step argument_count result_count arguments...` and prints `status results...` for each.
// The harness appends `steps`, the functions that instantiate modules and call exports.
#include "modules.h"
#include <stdio.h>
#include <string.h>

typedef union {
  unsigned long long bits[2];
  i32 i32; i64 i64; f32 f32; f64 f64; funcref funcref; externref externref;
#ifdef PORF_2C_V128
  v128 v128;
#endif
} Value;

static wasm_context context;
static Value in[1000], out[1000];
extern wasm_status (*const steps[])(void);

i32 checksum(const wasm_memory* memory) {
  u32 sum = 0;
  for (u64 i = 0; i < memory->size; i++) sum = sum * 31 + memory->data[i];
  return (i32)sum;
}

int main(void) {
  int step, arguments, results;
  context.stack_size = 1 << 20;
  while (scanf("%d %d %d", &step, &arguments, &results) == 3) {
    for (int i = 0; i < arguments; i++) {
      if (scanf("%llx %llx", &in[i].bits[0], &in[i].bits[1]) != 2) return 1;
    }
    memset(out, 0, results * sizeof(Value));
    printf("%x", (unsigned)steps[step]());
    for (int i = 0; i < results; i++) printf(" %016llx%016llx", out[i].bits[1], out[i].bits[0]);
    printf("\n");
  }
  return 0;
}
