#include "modules.h"
#include <assert.h>
#include <stdio.h>

static wasm_context context;
static module_instance instance;

static u32 check(void* data, u32 address) {
  i32 quotient, pages;
  f64 scale;
  if (address == 13) wasm_trap(&context, WASM_TRAP_HOST);
  // A trap in a nested call ends that call alone.
  assert(module_divide(data, 1, 0, &quotient, &scale) == WASM_TRAP_DIVIDE_BY_ZERO);
  assert(module_grow(data, 4, &pages) == WASM_OK);
  return address;
}

int main(void) {
  f64 scale = 2.5, result;
  i32 number;
  wasm_function host = {"func(i32)(i32)", (wasm_code)check, &instance};
  module_imports imports = {.import_env_check = {host.type, &host}, .import_env_scale = {"global f32", &scale}};
  assert(module_instantiate(&instance, &context, 0) == WASM_LINK_ERROR);
  assert(module_instantiate(&instance, &context, &imports) == WASM_LINK_ERROR);
  module_release(&instance);

  imports.import_env_scale.type = "global f64";
  context.memory_limit = 1000;
  assert(module_instantiate(&instance, &context, &imports) == WASM_OUT_OF_MEMORY);
  module_release(&instance);

  context.memory_limit = 6 << 16;
  assert(module_instantiate(&instance, &context, &imports) == WASM_OK);
  assert(module_divide(&instance, -7, 2, &number, &result) == WASM_OK && number == -3 && result == 2.5);
  assert(module_store_checked(&instance, 13) == WASM_TRAP_HOST);
  assert(module_store_checked(&instance, 200000) == WASM_OK);
  wasm_memory* memory = instance.export_memory.item;
  assert(memory->size == 5 << 16 && memory->data[200000] == 42);
  assert(module_grow(&instance, 2, &number) == WASM_OK && number == -1);
  assert(module_store_checked(&instance, (5 << 16) - 3) == WASM_TRAP_MEMORY_BOUNDS);
  assert(module_runaway(&instance) == WASM_TRAP_STACK);
  module_release(&instance);
  puts("done");
  return 0;
}
