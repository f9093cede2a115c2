// Scalar instructions that no C operator matches. Each is named after its instruction.

#define REINTERPRET(name, To, From) HELPER To name(From x) { union { From from; To to; } u; u.from = x; return u.to; }
REINTERPRET(i32_reinterpret_f32, u32, f32)
REINTERPRET(i64_reinterpret_f64, u64, f64)
REINTERPRET(f32_reinterpret_i32, f32, u32)
REINTERPRET(f64_reinterpret_i64, f64, u64)

#ifdef GNU_C
#define BUILTIN_OR(builtin, portable) (builtin)
#else
#define BUILTIN_OR(builtin, portable) (portable)
#endif

HELPER u32 count_ones(u64 x) { u32 n = 0; for (; x; x &= x - 1) n++; return n; }
HELPER u32 bit_length(u64 x) { u32 n = 0; for (; x; x >>= 1) n++; return n; }
HELPER u32 i32_clz(u32 x) { return BUILTIN_OR(x ? __builtin_clz(x) : 32, 32 - bit_length(x)); }
HELPER u64 i64_clz(u64 x) { return BUILTIN_OR(x ? __builtin_clzll(x) : 64, 64 - bit_length(x)); }
HELPER u32 i32_ctz(u32 x) { return BUILTIN_OR(x ? __builtin_ctz(x) : 32, count_ones(~x & (x - 1))); }
HELPER u64 i64_ctz(u64 x) { return BUILTIN_OR(x ? __builtin_ctzll(x) : 64, count_ones(~x & (x - 1))); }
HELPER u32 i32_popcnt(u32 x) { return BUILTIN_OR(__builtin_popcount(x), count_ones(x)); }
HELPER u64 i64_popcnt(u64 x) { return BUILTIN_OR(__builtin_popcountll(x), count_ones(x)); }

HELPER u32 i32_rotl(u32 x, u32 n) { return (x << (n & 31)) | (x >> ((0 - n) & 31)); }
HELPER u64 i64_rotl(u64 x, u64 n) { return (x << (n & 63)) | (x >> ((0 - n) & 63)); }
HELPER u32 i32_rotr(u32 x, u32 n) { return (x >> (n & 31)) | (x << ((0 - n) & 31)); }
HELPER u64 i64_rotr(u64 x, u64 n) { return (x >> (n & 63)) | (x << ((0 - n) & 63)); }

HELPER u32 i32_remainder(u32 a, u32 b) { return (i32)b == -1 ? 0 : (i32)a % (i32)b; }
HELPER u64 i64_remainder(u64 a, u64 b) { return (i64)b == -1 ? 0 : (i64)a % (i64)b; }

HELPER f32 f32_with_sign(f32 x, u32 sign) {
  return f32_reinterpret_i32((i32_reinterpret_f32(x) << 1 >> 1) | (sign >> 31 << 31));
}
HELPER f64 f64_with_sign(f64 x, u64 sign) {
  return f64_reinterpret_i64((i64_reinterpret_f64(x) << 1 >> 1) | (sign >> 63 << 63));
}
HELPER f32 f32_abs(f32 x) { return BUILTIN_OR(__builtin_fabsf(x), f32_with_sign(x, 0)); }
HELPER f64 f64_abs(f64 x) { return BUILTIN_OR(__builtin_fabs(x), f64_with_sign(x, 0)); }
HELPER f32 f32_neg(f32 x) { return BUILTIN_OR(-x, f32_with_sign(x, ~i32_reinterpret_f32(x))); }
HELPER f64 f64_neg(f64 x) { return BUILTIN_OR(-x, f64_with_sign(x, ~i64_reinterpret_f64(x))); }
HELPER f32 f32_copysign(f32 x, f32 y) {
  return BUILTIN_OR(__builtin_copysignf(x, y), f32_with_sign(x, i32_reinterpret_f32(y)));
}
HELPER f64 f64_copysign(f64 x, f64 y) {
  return BUILTIN_OR(__builtin_copysign(x, y), f64_with_sign(x, i64_reinterpret_f64(y)));
}

#define f32_sqrt LIBC(sqrtf)
#define f64_sqrt LIBC(sqrt)
#define f32_ceil LIBC(ceilf)
#define f64_ceil LIBC(ceil)
#define f32_floor LIBC(floorf)
#define f64_floor LIBC(floor)
#define f32_trunc LIBC(truncf)
#define f64_trunc LIBC(trunc)
#define f32_nearest LIBC(nearbyintf)
#define f64_nearest LIBC(nearbyint)

HELPER f32 f32_quiet(f32 x) { return x == x ? x : f32_reinterpret_i32(i32_reinterpret_f32(x) | 1u << 22); }
HELPER f64 f64_quiet(f64 x) { return x == x ? x : f64_reinterpret_i64(i64_reinterpret_f64(x) | 1ull << 51); }

// Equal operands may be zeros of either sign, so their bits are merged. Unordered ones give a NaN.
#define EXTREMUM(name, T, beats, merge, bits, from_bits) \
  HELPER T name(T a, T b) { return a beats b ? a : b beats a ? b : a == b ? from_bits(bits(a) merge bits(b)) : a + b; }
EXTREMUM(f32_min, f32, <, |, i32_reinterpret_f32, f32_reinterpret_i32)
EXTREMUM(f64_min, f64, <, |, i64_reinterpret_f64, f64_reinterpret_i64)
EXTREMUM(f32_max, f32, >, &, i32_reinterpret_f32, f32_reinterpret_i32)
EXTREMUM(f64_max, f64, >, &, i64_reinterpret_f64, f64_reinterpret_i64)

#define SATURATE(name, Result, To, From, low, high, limit) \
  HELPER Result name(From x) { \
    return LIKELY(x > (From)low && x < (From)limit) ? (To)x : x > 0 ? high : x < 0 ? low : 0; \
  }
SATURATE(i32_trunc_sat_f32_s, u32, i32, f32, INT32_MIN, INT32_MAX, 2147483648.0)
SATURATE(i32_trunc_sat_f64_s, u32, i32, f64, INT32_MIN, INT32_MAX, 2147483648.0)
SATURATE(i32_trunc_sat_f32_u, u32, u32, f32, 0, UINT32_MAX, 4294967296.0)
SATURATE(i32_trunc_sat_f64_u, u32, u32, f64, 0, UINT32_MAX, 4294967296.0)
SATURATE(i64_trunc_sat_f32_s, u64, i64, f32, INT64_MIN, INT64_MAX, 9223372036854775808.0)
SATURATE(i64_trunc_sat_f64_s, u64, i64, f64, INT64_MIN, INT64_MAX, 9223372036854775808.0)
SATURATE(i64_trunc_sat_f32_u, u64, u64, f32, 0, UINT64_MAX, 18446744073709551616.0)
SATURATE(i64_trunc_sat_f64_u, u64, u64, f64, 0, UINT64_MAX, 18446744073709551616.0)
