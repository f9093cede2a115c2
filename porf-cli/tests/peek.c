#include "out.h"

int main(void) {
  static wasm_context context;
  static my_peek_instance instance;
  i32 word = 1;
  if (my_peek_instantiate(&instance, &context, 0) != WASM_OK) return 1;
  if (my_peek_peek(&instance, 65532, &word) != WASM_OK || word != 0) return 2;
  return my_peek_peek(&instance, 65533, &word) == WASM_TRAP_MEMORY_BOUNDS ? 0 : 3;
}
