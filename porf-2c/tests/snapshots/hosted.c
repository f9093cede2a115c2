#ifdef GNU_C
#define HELPER static inline __attribute__((always_inline, unused))
#else
#define HELPER static inline
#endif
#ifdef GNU_C
#define ALWAYS_INLINE inline __attribute__((always_inline))
#elif defined(_MSC_VER)
#define ALWAYS_INLINE __forceinline
#else
#define ALWAYS_INLINE
#endif
#ifdef GNU_C
#define NOINLINE __attribute__((noinline))
#elif defined(_MSC_VER)
#define NOINLINE __declspec(noinline)
#else
#define NOINLINE
#endif
#if defined(GNU_C) && !defined(_WIN32) && !defined(__CYGWIN__)
#define HIDDEN __attribute__((visibility("hidden")))
#else
#define HIDDEN
#endif
#ifdef GNU_C
#define UNLIKELY(condition) ((int)__builtin_expect(!!(condition), 0))
#else
#define UNLIKELY(condition) (!!(condition))
#endif
#ifdef GNU_C
#define LIBC(function) __builtin_##function
#else
#define LIBC(function) function
#include <stddef.h>
void *calloc(size_t, size_t), *realloc(void*, size_t), free(void*);
int strcmp(const char*, const char*);
void* memcpy(void*, const void*, size_t);
void* memmove(void*, const void*, size_t);
void* memset(void*, int, size_t);
double sqrt(double), ceil(double), floor(double), trunc(double), nearbyint(double);
float sqrtf(float), ceilf(float), floorf(float), truncf(float), nearbyintf(float);
#endif
#define copy_bytes LIBC(memcpy)
#if defined(__clang__) && defined(__LP64__)
#define POINTER(address) (_memory + (intptr_t)((address) - (uintptr_t)_memory))
#else
#define POINTER(address) ((u8*)(uintptr_t)(address))
#endif
#define IMPORT_SLOT(slot) ((const wasm_code*)(void*)_memory)[-1 - slot]
HELPER u64 stack_address(void) {
  uintptr_t address;
  #if defined(GNU_C) && defined(__x86_64__) && defined(__LP64__)
  __asm__("mov {%%rsp, %0|%0, rsp}" : "=r"(address));
  #elif defined(GNU_C) && defined(__aarch64__)
  __asm__("mov %0, sp" : "=r"(address));
  #elif defined(GNU_C)
  address = (uintptr_t)__builtin_frame_address(0);
  #else
  address = (uintptr_t)&address;
  #endif
  return address;
}
#define f64_sqrt LIBC(sqrt)
#ifdef GNU_C
#define UNALIGNED(T, name) typedef T __attribute__((may_alias, aligned(1))) name;
#else
#define UNALIGNED(T, name) typedef T name;
#endif
UNALIGNED(u32, any_u32)
UNALIGNED(u64, any_u64)
UNALIGNED(f64, any_f64)
#define load_u32(pointer) (*(any_u32*)(pointer))
#define load_u64(pointer) (*(any_u64*)(pointer))
#define load_f64(pointer) (*(any_f64*)(pointer))
#define store_f64(pointer, value) (*(any_f64*)(pointer) = (f64)(value))

#define _host_print ((u32 (*)(u8*, f64))IMPORT_SLOT(3))
extern HIDDEN const wasm_code module_table[];

static u32 print(u8*, f64);
static struct ReturnValue add(u8*, f64, f64);
static ALWAYS_INLINE f64 square(u8*, f64);
static NOINLINE u32 report(u8*, f64);
static u32 fib(u8*, u32);
static void scale(u8*, u64, u64, u64, f64);

const wasm_code module_table[4] = {
  [1] = (wasm_code)print,
  (wasm_code)report,
};

static const u8 data0[] =
  "Hello\0\1\?\?/\"1";

void module_initialize(u8* _memory) {
  copy_bytes(_memory + 16u, data0, 12);
}

struct ReturnValue module_add(u8* _memory, f64 v0, f64 v1) {
  return add(_memory, v0, v1);
}

i32 module_fib(u8* _memory, i32 v0) {
  return fib(_memory, v0);
}

void module_scale(u8* _memory, i64 v0, i64 v1, i64 v2, f64 v3) {
  scale(_memory, v0, v1, v2, v3);
}

static u32 print(u8* _memory, f64 v0) {
  return _host_print(_memory, v0);
}

static struct ReturnValue add(u8* _memory, f64 a, f64 b) {
  return (struct ReturnValue){a + b, 1};
}

static f64 square(u8* _memory, f64 x) {
  return x * x;
}

static u32 report(u8* _memory, f64 x) {
  return _host_print(_memory, f64_sqrt(square(_memory, x)));
}

static u32 fib(u8* _memory, u32 n) {
  u32 t0, t1;
  if (UNLIKELY(stack_address() < load_u64(_memory + 8))) return ((u32 (*)(u8*, f64))module_table[load_u32(_memory + n + 4)])(_memory, -1.5);
  if ((i32)n < 2) {
    t0 = n;
  } else {
    t1 = fib(_memory, n - 1);
    t0 = t1 + fib(_memory, n - 2);
  }
  return t0;
}

static void scale(u8* _memory, u64 to, u64 from, u64 length, f64 factor) {
  u64 i = 0, v5;
  for (;;) {
    if ((i64)i >= (i64)length) break;
    v5 = i << 3;
    store_f64(POINTER(to + v5), square(_memory, load_f64(POINTER(from + v5))) * factor);
    i = i + 1;
  }
}
