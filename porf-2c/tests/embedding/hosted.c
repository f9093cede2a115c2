#include "modules.h"
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Adds to the word at address 0 and gives its new value.
static u32 note(u8* memory, u32 amount) {
  u32 total;
  memcpy(&total, memory, 4);
  total += amount;
  memcpy(memory, &total, 4);
  return total;
}

int main(void) {
  wasm_code* block = calloc(1, 3 * sizeof(wasm_code) + 65536);
  u8* memory = (u8*)(block + 3);
  block[0] = (wasm_code)note;
  module_initialize(memory);
  assert(!memcmp(memory + 16, "text\0\377?\?/\"1\n", 13));

  assert(module_four_times(memory, -3) == -12);
  assert(module_factorial(memory, 10) == 3628800);
  assert(module_dispatch(memory, 1, 7) == 7);
  assert(module_dispatch(memory, 2, 7) == 14);
  assert(module_dispatch(memory, 3, 1) == 11);
  assert(module_in0x20order(memory) == 11 - (16 - 32));

  struct ReturnValue pair = module_pair(memory, 9);
  assert(pair.value == 3 && pair.type == -1);

  // The stack grows down from here.
  i64 deeper = module_0x69nitialize(memory);
  assert(llabs((i64)(uintptr_t)__builtin_frame_address(0) - deeper) < 65536);

  f32 numbers[6] = {1, 2, 3, 4, 5, 6};
  module_scale(memory, (i64)(uintptr_t)numbers, 10);
  assert(numbers[0] == 1 && numbers[1] == 20 && numbers[4] == 50 && numbers[5] == 6);

  char text[7] = "";
  module_copy_out(memory, (i64)(uintptr_t)text);
  assert(!strcmp(text, "text.."));

  free(block);
  puts("done");
  return 0;
}
