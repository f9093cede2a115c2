#ifndef PORF_2C_TYPES
#define PORF_2C_TYPES
#include <stdint.h>
typedef uint8_t u8;
typedef int8_t i8;
typedef uint16_t u16;
typedef int16_t i16;
typedef uint32_t u32;
typedef int32_t i32;
typedef uint64_t u64;
typedef int64_t i64;
typedef float f32;
typedef double f64;
typedef void (*wasm_code)(void);
typedef void* funcref;
typedef void* externref;
struct ReturnValue {
  f64 value;
  i32 type;
};
#endif
