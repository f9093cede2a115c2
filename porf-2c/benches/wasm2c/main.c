// Prints the result of the kernel whose number is the first argument.
#include <stdio.h>
#include <stdlib.h>
#include HEADER

int main(int argc, char** argv) {
  if (argc != 2) return 2;
#ifdef PORF_2C_TYPES
  static wasm_context context;
  static module_instance instance;
  i64 result;
  if (module_instantiate(&instance, &context, 0) || module_run(&instance, atoi(argv[1]), &result)) return 1;
#else
  w2c_kernels instance;
  wasm_rt_init();
  wasm2c_kernels_instantiate(&instance);
  u64 result = w2c_kernels_run(&instance, atoi(argv[1]));
#endif
  printf("%lld\n", (long long)result);
  return 0;
}
