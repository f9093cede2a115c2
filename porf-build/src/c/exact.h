// A JavaScript program, compiled by porf. It needs only a C compiler, and no flags: cc -O2 program.c -o program
// The program's own functions start with `js_`. The runtime's follow, and then `main`.

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "fast-math would change this program's results; use -O3 in place of -Ofast"
#endif
#define _DEFAULT_SOURCE 1
#define _DARWIN_C_SOURCE 1
#define _FILE_OFFSET_BITS 64
#define _CRT_SECURE_NO_WARNINGS 1

// A fused multiply-add rounds differently.
#if defined(__clang__)
#pragma clang fp contract(off)
#elif defined(__GNUC__) && (defined(__FP_FAST_FMA) || defined(__FP_FAST_FMAF))
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

// gcc 12 would take a float that has been an integer for -0.
#if defined(__NO_TRAPPING_MATH__) && !defined(__clang__)
#pragma GCC optimize("trapping-math")
#endif

// These built-ins can become calls of a library that would need `-lm`.
#if defined(__GNUC__) && (defined(__x86_64__) || defined(__aarch64__))
#ifdef __x86_64__
#define SQUARE_ROOT(x, suffix) __asm__("sqrts" suffix " %0, %0" : "+x"(x))
#else
#define SQUARE_ROOT(x, suffix) __asm__("fsqrt %" suffix "0, %" suffix "0" : "+w"(x))
#endif
// From `whole` on every number is an integer, so adding it rounds to the nearest.
#define MATHEMATICS(T, f, suffix, whole) \
  static inline __attribute__((unused)) T exact_sqrt##f(T x) { SQUARE_ROOT(x, suffix); return x; } \
  static inline __attribute__((unused)) T exact_nearest##f(T x) { \
    T size = __builtin_fabs##f(x); \
    return size < whole ? __builtin_copysign##f(size + whole - whole, x) : x + 0; \
  } \
  static inline __attribute__((unused)) T exact_floor##f(T x) { \
    T near = exact_nearest##f(x); \
    return near > x ? near - 1 : near; \
  } \
  static inline __attribute__((unused)) T exact_ceil##f(T x) { return -exact_floor##f(-x); } \
  static inline __attribute__((unused)) T exact_trunc##f(T x) { return x < 0 ? exact_ceil##f(x) : exact_floor##f(x); }
MATHEMATICS(double, , "d", 0x1p52)
MATHEMATICS(float, f, "s", 0x1p23f)
#define __builtin_sqrt exact_sqrt
#define __builtin_sqrtf exact_sqrtf
#define __builtin_nearbyint exact_nearest
#define __builtin_nearbyintf exact_nearestf
#define __builtin_floor exact_floor
#define __builtin_floorf exact_floorf
#define __builtin_ceil exact_ceil
#define __builtin_ceilf exact_ceilf
#define __builtin_trunc exact_trunc
#define __builtin_truncf exact_truncf
#endif
