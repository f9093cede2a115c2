#include "module.h"

static u32 twice(void* data, u32 x) { return 2 * x; }

int main(void) {
  static wasm_context context;     // zeroed; shared by the instances that are linked together
  static module_instance instance; // must not move
  wasm_function host = {"func(i32)(i32)", (wasm_code)twice, 0};
  module_imports imports = {.import_env_twice = {host.type, &host}};
  i32 quotient;

  wasm_status status = module_instantiate(&instance, &context, &imports);
  if (status == WASM_OK) status = module_divide(&instance, 1, 0, &quotient); // WASM_TRAP_DIVIDE_BY_ZERO
  module_release(&instance);       // also after a failed instantiation
  return status;
}
