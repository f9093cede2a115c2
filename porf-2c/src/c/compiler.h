// What each C compiler spells differently.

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
#define LIKELY(condition) ((int)__builtin_expect(!!(condition), 1))
#else
#define LIKELY(condition) (!!(condition))
#endif

#ifdef GNU_C
#define UNLIKELY(condition) ((int)__builtin_expect(!!(condition), 0))
#else
#define UNLIKELY(condition) (!!(condition))
#endif

#ifdef GNU_C
#define UNREACHABLE() __builtin_unreachable()
#elif defined(_MSC_VER)
#define UNREACHABLE() __assume(0)
#else
#define UNREACHABLE() for (;;) abort()
void abort(void);
#endif

// Library functions are declared here, because their headers would take many names from the module.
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

// An empty range may start at a null pointer, which the library does not allow.
HELPER void move_bytes(void* to, const void* from, u64 count) { if (count) LIBC(memmove)(to, from, count); }
HELPER void fill_bytes(void* to, u32 byte, u64 count) { if (count) LIBC(memset)(to, (u8)byte, count); }

// Clang vectorises no loop that turns an integer into a pointer on each turn. It knows nothing of the object that
// `_memory` points into, so the same address can be reached from there.
#if defined(__clang__) && defined(__LP64__)
#define POINTER(address) (_memory + (intptr_t)((address) - (uintptr_t)_memory))
#else
#define POINTER(address) ((u8*)(uintptr_t)(address))
#endif

#define IMPORT_SLOT(slot) ((const wasm_code*)(void*)_memory)[-1 - slot]

#define VOLATILE_LOAD(memory, address) (*(volatile u32*)(void*)((memory) + (u32)(address)))

// Reading the register needs no frame, and finds the real stack when a sanitizer has moved the locals.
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
