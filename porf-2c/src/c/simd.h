// SIMD instructions, each named after its instruction. With gcc and clang the common ones are vector operations and
// the rest are loops that they vectorise; elsewhere all are loops.

#ifndef PORF_2C_V128
#define PORF_2C_V128
#if defined(__GNUC__) || defined(__clang__)
typedef u64 v128 __attribute__((vector_size(16)));
#else
typedef struct v128 { u64 low, high; } v128;
#endif
#endif

typedef union v128_lanes {
  v128 all;
  u8 u8[16]; i8 i8[16]; u16 u16[8]; i16 i16[8]; u32 u32[4]; i32 i32[4]; u64 u64[2]; i64 i64[2]; f32 f32[4]; f64 f64[2];
} v128_lanes;

// `lane` gives lane `i` of the result, from the lanes `x` and `y`.
#define BUILD(T, first, second, lane) \
  v128_lanes x, y, r; \
  x.all = first; y.all = second; \
  for (u32 i = 0; i < 16 / sizeof(T); i++) r.T[i] = (T)(lane); \
  return r.all;
#define FROM_ONE(name, T, lane) HELPER v128 name(v128 a) { BUILD(T, a, a, lane) }
#define FROM_TWO(name, T, lane) HELPER v128 name(v128 a, v128 b) { BUILD(T, a, b, lane) }

#define VECTOR_OF(T) T __attribute__((vector_size(16)))

#ifdef GNU_C
#define OPERATION(name, T, Result, operator) \
  HELPER v128 name(v128 a, v128 b) { return (v128)((VECTOR_OF(T))a operator (VECTOR_OF(T))b); }
#else
#define OPERATION(name, T, Result, operator) FROM_TWO(name, T, (Result)x.T[i] operator y.T[i])
#endif

#ifdef GNU_C
#define COMPARISON(name, T, Mask, operator) OPERATION(name, T, Mask, operator)
#else
#define COMPARISON(name, T, Mask, operator) FROM_TWO(name, Mask, x.T[i] operator y.T[i] ? -1 : 0)
#endif

#ifdef GNU_C
#define SHIFT(name, T, operator) \
  HELPER v128 name(v128 a, u32 n) { return (v128)((VECTOR_OF(T))a operator (int)(n % (8 * sizeof(T)))); }
#else
#define SHIFT(name, T, operator) HELPER v128 name(v128 a, u32 n) { BUILD(T, a, a, x.T[i] operator n % (8 * sizeof(T))) }
#endif

HELPER v128 v128_const(u64 low, u64 high) { v128 r = {low, high}; return r; }
#define V128_ZERO v128_const(0, 0)

#ifdef GNU_C
#define SPLAT(name, T, Scalar) \
  HELPER v128 name(Scalar value) { \
    VECTOR_OF(T) r = {0}; \
    _Pragma("GCC unroll 16") for (u32 i = 0; i < 16 / sizeof(T); i++) r[i] = (T)value; \
    return (v128)r; \
  }
#else
#define SPLAT(name, T, Scalar) HELPER v128 name(Scalar value) { BUILD(T, V128_ZERO, V128_ZERO, value) }
#endif

// Adding to zero is the form that gcc knows best, but would change some floats.
#ifdef GNU_C
#define INTEGER_SPLAT(name, T, Scalar) HELPER v128 name(Scalar value) { return (v128)((VECTOR_OF(T)){0} + (T)value); }
#else
#define INTEGER_SPLAT SPLAT
#endif

#ifdef GNU_C
#define REPLACE(name, T, Scalar) \
  HELPER v128 name(u32 at, v128 a, Scalar value) { VECTOR_OF(T) r = (VECTOR_OF(T))a; r[at] = (T)value; return (v128)r; }
#else
#define REPLACE(name, T, Scalar) \
  HELPER v128 name(u32 at, v128 a, Scalar value) { v128_lanes r; r.all = a; r.T[at] = (T)value; return r.all; }
#endif

#define EXTRACT(name, T, Scalar) HELPER Scalar name(u32 at, v128 a) { v128_lanes x; x.all = a; return x.T[at]; }

// The lanes of a shuffle come as one list in parentheses.
#define UNWRAP(...) __VA_ARGS__
HELPER v128 shuffle_lanes(const u8* from, v128 a, v128 b) {
  BUILD(u8, a, b, (from[i] < 16 ? x.u8 : y.u8)[from[i] % 16])
}
#if defined(GNU_C) && !defined(__clang__)
#define i8x16_shuffle(from, a, b) \
  ((v128)__builtin_shuffle((VECTOR_OF(u8))(a), (VECTOR_OF(u8))(b), (VECTOR_OF(u8)){UNWRAP from}))
#elif defined(__clang__)
#define i8x16_shuffle(from, a, b) ((v128)__builtin_shufflevector((VECTOR_OF(u8))(a), (VECTOR_OF(u8))(b), UNWRAP from))
#else
#define i8x16_shuffle(from, a, b) shuffle_lanes((const u8[]){UNWRAP from}, a, b)
#endif
FROM_TWO(i8x16_swizzle, u8, y.u8[i] < 16 ? x.u8[y.u8[i]] : 0)

OPERATION(v128_and, u64, u64, &)
OPERATION(v128_or, u64, u64, |)
OPERATION(v128_xor, u64, u64, ^)
HELPER v128 v128_not(v128 a) { return v128_xor(a, v128_const(UINT64_MAX, UINT64_MAX)); }
HELPER v128 v128_andnot(v128 a, v128 b) { return v128_and(a, v128_not(b)); }
HELPER v128 v128_bitselect(v128 a, v128 b, v128 mask) { return v128_or(v128_and(a, mask), v128_andnot(b, mask)); }
HELPER u32 v128_any_true(v128 a) { v128_lanes x; x.all = a; return (x.u64[0] | x.u64[1]) != 0; }

#define ALL_TRUE(name, equal) HELPER u32 name(v128 a) { return !v128_any_true(equal(a, V128_ZERO)); }
#define NEGATION(name, subtract) HELPER v128 name(v128 a) { return subtract(V128_ZERO, a); }
#define ABSOLUTE(name, negate, less) \
  HELPER v128 name(v128 a) { return v128_bitselect(negate(a), a, less(a, V128_ZERO)); }
#define CHOICE(name, b_beats_a) HELPER v128 name(v128 a, v128 b) { return v128_bitselect(b, a, b_beats_a(b, a)); }
#define SATURATED_SUM(name, add, less) \
  HELPER v128 name(v128 a, v128 b) { return v128_or(add(a, b), less(add(a, b), a)); }
#define SATURATED_DIFFERENCE(name, subtract, less) \
  HELPER v128 name(v128 a, v128 b) { return v128_andnot(subtract(a, b), less(a, b)); }
#define AVERAGE(name, subtract, shift) \
  HELPER v128 name(v128 a, v128 b) { return subtract(v128_or(a, b), shift(v128_xor(a, b), 1)); }
#define BITMASK(name, T) \
  HELPER u32 name(v128 a) { \
    v128_lanes x; \
    u32 mask = 0; \
    x.all = a; \
    for (u32 i = 0; i < 16 / sizeof(T); i++) mask |= (u32)(x.T[i] < 0) << i; \
    return mask; \
  }
#define EXTENDED_PRODUCT(name, multiply, extend) \
  HELPER v128 name(v128 a, v128 b) { return multiply(extend(a), extend(b)); }
#define FLOAT_EXTREMUM(name, beats, equal, merge, add) \
  HELPER v128 name(v128 a, v128 b) { \
    v128 tie = v128_bitselect(merge(a, b), add(a, b), equal(a, b)); \
    return v128_bitselect(a, v128_bitselect(b, tie, beats(b, a)), beats(a, b)); \
  }

// Compilers do not find these single instructions in a loop.
#if defined(GNU_C) && defined(__SSE2__)
#define SSE2_FROM_TWO(name, Operand, builtin, T, lane) \
  HELPER v128 name(v128 a, v128 b) { \
    return (v128)__builtin_ia32_##builtin((VECTOR_OF(Operand))a, (VECTOR_OF(Operand))b); \
  }
#else
#define SSE2_FROM_TWO(name, Operand, builtin, T, lane) FROM_TWO(name, T, lane)
#endif
#if defined(GNU_C) && defined(__SSE2__)
#define SSE2_BITMASK(name, T, Operand, builtin, operand) \
  HELPER u32 name(v128 a) { return __builtin_ia32_##builtin((VECTOR_OF(Operand))operand); }
#else
#define SSE2_BITMASK(name, T, Operand, builtin, operand) BITMASK(name, T)
#endif

HELPER i32 clamp_lane(i32 x, i32 low, i32 high) { return x < low ? low : x > high ? high : x; }

INTEGER_SPLAT(i8x16_splat, u8, u32)
REPLACE(i8x16_replace_lane, u8, u32)
EXTRACT(i8x16_extract_lane_s, i8, u32)
EXTRACT(i8x16_extract_lane_u, u8, u32)
COMPARISON(i8x16_eq, u8, i8, ==)
COMPARISON(i8x16_ne, u8, i8, !=)
COMPARISON(i8x16_lt_s, i8, i8, <)
COMPARISON(i8x16_lt_u, u8, i8, <)
COMPARISON(i8x16_gt_s, i8, i8, >)
COMPARISON(i8x16_gt_u, u8, i8, >)
COMPARISON(i8x16_le_s, i8, i8, <=)
COMPARISON(i8x16_le_u, u8, i8, <=)
COMPARISON(i8x16_ge_s, i8, i8, >=)
COMPARISON(i8x16_ge_u, u8, i8, >=)
OPERATION(i8x16_add, u8, u32, +)
OPERATION(i8x16_sub, u8, u32, -)
SHIFT(i8x16_shl, u8, <<)
SHIFT(i8x16_shr_s, i8, >>)
SHIFT(i8x16_shr_u, u8, >>)
NEGATION(i8x16_neg, i8x16_sub)
ABSOLUTE(i8x16_abs, i8x16_neg, i8x16_lt_s)
ALL_TRUE(i8x16_all_true, i8x16_eq)
SSE2_BITMASK(i8x16_bitmask, i8, char, pmovmskb128, a)
CHOICE(i8x16_min_s, i8x16_lt_s)
CHOICE(i8x16_max_s, i8x16_gt_s)
CHOICE(i8x16_min_u, i8x16_lt_u)
CHOICE(i8x16_max_u, i8x16_gt_u)
FROM_TWO(i8x16_add_sat_s, i8, clamp_lane(x.i8[i] + y.i8[i], INT8_MIN, INT8_MAX))
FROM_TWO(i8x16_sub_sat_s, i8, clamp_lane(x.i8[i] - y.i8[i], INT8_MIN, INT8_MAX))
SSE2_FROM_TWO(i8x16_narrow_i16x8_s, i16, packsswb128, i8,
  clamp_lane(i < 8 ? x.i16[i % 8] : y.i16[i % 8], INT8_MIN, INT8_MAX))
SATURATED_SUM(i8x16_add_sat_u, i8x16_add, i8x16_lt_u)
SATURATED_DIFFERENCE(i8x16_sub_sat_u, i8x16_sub, i8x16_lt_u)
SSE2_FROM_TWO(i8x16_narrow_i16x8_u, i16, packuswb128, u8,
  clamp_lane(i < 8 ? x.i16[i % 8] : y.i16[i % 8], 0, UINT8_MAX))
AVERAGE(i8x16_avgr_u, i8x16_sub, i8x16_shr_u)
FROM_ONE(i8x16_popcnt, u8, i32_popcnt(x.u8[i]))

INTEGER_SPLAT(i16x8_splat, u16, u32)
REPLACE(i16x8_replace_lane, u16, u32)
EXTRACT(i16x8_extract_lane_s, i16, u32)
EXTRACT(i16x8_extract_lane_u, u16, u32)
COMPARISON(i16x8_eq, u16, i16, ==)
COMPARISON(i16x8_ne, u16, i16, !=)
COMPARISON(i16x8_lt_s, i16, i16, <)
COMPARISON(i16x8_lt_u, u16, i16, <)
COMPARISON(i16x8_gt_s, i16, i16, >)
COMPARISON(i16x8_gt_u, u16, i16, >)
COMPARISON(i16x8_le_s, i16, i16, <=)
COMPARISON(i16x8_le_u, u16, i16, <=)
COMPARISON(i16x8_ge_s, i16, i16, >=)
COMPARISON(i16x8_ge_u, u16, i16, >=)
OPERATION(i16x8_add, u16, u32, +)
OPERATION(i16x8_sub, u16, u32, -)
OPERATION(i16x8_mul, u16, u32, *)
SHIFT(i16x8_shl, u16, <<)
SHIFT(i16x8_shr_s, i16, >>)
SHIFT(i16x8_shr_u, u16, >>)
NEGATION(i16x8_neg, i16x8_sub)
ABSOLUTE(i16x8_abs, i16x8_neg, i16x8_lt_s)
ALL_TRUE(i16x8_all_true, i16x8_eq)
SSE2_BITMASK(i16x8_bitmask, i16, char, pmovmskb128, i8x16_narrow_i16x8_s(a, V128_ZERO))
CHOICE(i16x8_min_s, i16x8_lt_s)
CHOICE(i16x8_max_s, i16x8_gt_s)
CHOICE(i16x8_min_u, i16x8_lt_u)
CHOICE(i16x8_max_u, i16x8_gt_u)
FROM_TWO(i16x8_add_sat_s, i16, clamp_lane(x.i16[i] + y.i16[i], INT16_MIN, INT16_MAX))
FROM_TWO(i16x8_sub_sat_s, i16, clamp_lane(x.i16[i] - y.i16[i], INT16_MIN, INT16_MAX))
SSE2_FROM_TWO(i16x8_narrow_i32x4_s, i32, packssdw128, i16,
  clamp_lane(i < 4 ? x.i32[i % 4] : y.i32[i % 4], INT16_MIN, INT16_MAX))
SATURATED_SUM(i16x8_add_sat_u, i16x8_add, i16x8_lt_u)
SATURATED_DIFFERENCE(i16x8_sub_sat_u, i16x8_sub, i16x8_lt_u)
FROM_TWO(i16x8_narrow_i32x4_u, u16, clamp_lane(i < 4 ? x.i32[i % 4] : y.i32[i % 4], 0, UINT16_MAX))
AVERAGE(i16x8_avgr_u, i16x8_sub, i16x8_shr_u)
FROM_ONE(i16x8_extend_low_i8x16_s, i16, x.i8[i])
EXTENDED_PRODUCT(i16x8_extmul_low_i8x16_s, i16x8_mul, i16x8_extend_low_i8x16_s)
FROM_ONE(i16x8_extend_high_i8x16_s, i16, x.i8[i + 8])
EXTENDED_PRODUCT(i16x8_extmul_high_i8x16_s, i16x8_mul, i16x8_extend_high_i8x16_s)
FROM_ONE(i16x8_extadd_pairwise_i8x16_s, i16, x.i8[2 * i] + x.i8[2 * i + 1])
FROM_ONE(i16x8_extend_low_i8x16_u, u16, x.u8[i])
EXTENDED_PRODUCT(i16x8_extmul_low_i8x16_u, i16x8_mul, i16x8_extend_low_i8x16_u)
FROM_ONE(i16x8_extend_high_i8x16_u, u16, x.u8[i + 8])
EXTENDED_PRODUCT(i16x8_extmul_high_i8x16_u, i16x8_mul, i16x8_extend_high_i8x16_u)
FROM_ONE(i16x8_extadd_pairwise_i8x16_u, u16, x.u8[2 * i] + x.u8[2 * i + 1])
FROM_TWO(i16x8_q15mulr_sat_s, i16, clamp_lane((x.i16[i] * y.i16[i] + 0x4000) >> 15, INT16_MIN, INT16_MAX))

INTEGER_SPLAT(i32x4_splat, u32, u32)
REPLACE(i32x4_replace_lane, u32, u32)
EXTRACT(i32x4_extract_lane, u32, u32)
COMPARISON(i32x4_eq, u32, i32, ==)
COMPARISON(i32x4_ne, u32, i32, !=)
COMPARISON(i32x4_lt_s, i32, i32, <)
COMPARISON(i32x4_lt_u, u32, i32, <)
COMPARISON(i32x4_gt_s, i32, i32, >)
COMPARISON(i32x4_gt_u, u32, i32, >)
COMPARISON(i32x4_le_s, i32, i32, <=)
COMPARISON(i32x4_le_u, u32, i32, <=)
COMPARISON(i32x4_ge_s, i32, i32, >=)
COMPARISON(i32x4_ge_u, u32, i32, >=)
OPERATION(i32x4_add, u32, u32, +)
OPERATION(i32x4_sub, u32, u32, -)
OPERATION(i32x4_mul, u32, u32, *)
SHIFT(i32x4_shl, u32, <<)
SHIFT(i32x4_shr_s, i32, >>)
SHIFT(i32x4_shr_u, u32, >>)
NEGATION(i32x4_neg, i32x4_sub)
ABSOLUTE(i32x4_abs, i32x4_neg, i32x4_lt_s)
ALL_TRUE(i32x4_all_true, i32x4_eq)
SSE2_BITMASK(i32x4_bitmask, i32, f32, movmskps, a)
CHOICE(i32x4_min_s, i32x4_lt_s)
CHOICE(i32x4_max_s, i32x4_gt_s)
CHOICE(i32x4_min_u, i32x4_lt_u)
CHOICE(i32x4_max_u, i32x4_gt_u)
FROM_ONE(i32x4_extend_low_i16x8_s, i32, x.i16[i])
EXTENDED_PRODUCT(i32x4_extmul_low_i16x8_s, i32x4_mul, i32x4_extend_low_i16x8_s)
FROM_ONE(i32x4_extend_high_i16x8_s, i32, x.i16[i + 4])
EXTENDED_PRODUCT(i32x4_extmul_high_i16x8_s, i32x4_mul, i32x4_extend_high_i16x8_s)
FROM_ONE(i32x4_extadd_pairwise_i16x8_s, i32, x.i16[2 * i] + x.i16[2 * i + 1])
FROM_ONE(i32x4_extend_low_i16x8_u, u32, x.u16[i])
EXTENDED_PRODUCT(i32x4_extmul_low_i16x8_u, i32x4_mul, i32x4_extend_low_i16x8_u)
FROM_ONE(i32x4_extend_high_i16x8_u, u32, x.u16[i + 4])
EXTENDED_PRODUCT(i32x4_extmul_high_i16x8_u, i32x4_mul, i32x4_extend_high_i16x8_u)
FROM_ONE(i32x4_extadd_pairwise_i16x8_u, u32, x.u16[2 * i] + x.u16[2 * i + 1])
SSE2_FROM_TWO(i32x4_dot_i16x8_s, i16, pmaddwd128, u32,
  (u32)(x.i16[2 * i] * y.i16[2 * i]) + (u32)(x.i16[2 * i + 1] * y.i16[2 * i + 1]))
FROM_ONE(i32x4_trunc_sat_f32x4_s, u32, i32_trunc_sat_f32_s(x.f32[i]))
FROM_ONE(i32x4_trunc_sat_f64x2_s_zero, u32, i < 2 ? i32_trunc_sat_f64_s(x.f64[i % 2]) : 0)
FROM_ONE(i32x4_trunc_sat_f32x4_u, u32, i32_trunc_sat_f32_u(x.f32[i]))
FROM_ONE(i32x4_trunc_sat_f64x2_u_zero, u32, i < 2 ? i32_trunc_sat_f64_u(x.f64[i % 2]) : 0)

INTEGER_SPLAT(i64x2_splat, u64, u64)
REPLACE(i64x2_replace_lane, u64, u64)
EXTRACT(i64x2_extract_lane, u64, u64)
COMPARISON(i64x2_eq, u64, i64, ==)
COMPARISON(i64x2_ne, u64, i64, !=)
COMPARISON(i64x2_lt_s, i64, i64, <)
COMPARISON(i64x2_gt_s, i64, i64, >)
COMPARISON(i64x2_le_s, i64, i64, <=)
COMPARISON(i64x2_ge_s, i64, i64, >=)
OPERATION(i64x2_add, u64, u64, +)
OPERATION(i64x2_sub, u64, u64, -)
OPERATION(i64x2_mul, u64, u64, *)
SHIFT(i64x2_shl, u64, <<)
SHIFT(i64x2_shr_s, i64, >>)
SHIFT(i64x2_shr_u, u64, >>)
NEGATION(i64x2_neg, i64x2_sub)
ABSOLUTE(i64x2_abs, i64x2_neg, i64x2_lt_s)
ALL_TRUE(i64x2_all_true, i64x2_eq)
SSE2_BITMASK(i64x2_bitmask, i64, f64, movmskpd, a)
FROM_ONE(i64x2_extend_low_i32x4_s, i64, x.i32[i])
EXTENDED_PRODUCT(i64x2_extmul_low_i32x4_s, i64x2_mul, i64x2_extend_low_i32x4_s)
FROM_ONE(i64x2_extend_high_i32x4_s, i64, x.i32[i + 2])
EXTENDED_PRODUCT(i64x2_extmul_high_i32x4_s, i64x2_mul, i64x2_extend_high_i32x4_s)
FROM_ONE(i64x2_extend_low_i32x4_u, u64, x.u32[i])
EXTENDED_PRODUCT(i64x2_extmul_low_i32x4_u, i64x2_mul, i64x2_extend_low_i32x4_u)
FROM_ONE(i64x2_extend_high_i32x4_u, u64, x.u32[i + 2])
EXTENDED_PRODUCT(i64x2_extmul_high_i32x4_u, i64x2_mul, i64x2_extend_high_i32x4_u)

SPLAT(f32x4_splat, f32, f32)
REPLACE(f32x4_replace_lane, f32, f32)
EXTRACT(f32x4_extract_lane, f32, f32)
COMPARISON(f32x4_eq, f32, i32, ==)
COMPARISON(f32x4_ne, f32, i32, !=)
COMPARISON(f32x4_lt, f32, i32, <)
COMPARISON(f32x4_gt, f32, i32, >)
COMPARISON(f32x4_le, f32, i32, <=)
COMPARISON(f32x4_ge, f32, i32, >=)
OPERATION(f32x4_add, f32, f32, +)
OPERATION(f32x4_sub, f32, f32, -)
OPERATION(f32x4_mul, f32, f32, *)
OPERATION(f32x4_div, f32, f32, /)
HELPER v128 f32x4_abs(v128 a) { return v128_andnot(a, i32x4_splat(1u << 31)); }
HELPER v128 f32x4_neg(v128 a) { return v128_xor(a, i32x4_splat(1u << 31)); }
CHOICE(f32x4_pmin, f32x4_lt)
CHOICE(f32x4_pmax, f32x4_gt)
FLOAT_EXTREMUM(f32x4_min, f32x4_lt, f32x4_eq, v128_or, f32x4_add)
FLOAT_EXTREMUM(f32x4_max, f32x4_gt, f32x4_eq, v128_and, f32x4_add)
FROM_ONE(f32x4_sqrt, f32, f32_sqrt(x.f32[i]))
FROM_ONE(f32x4_ceil, f32, f32_quiet(f32_ceil(x.f32[i])))
FROM_ONE(f32x4_floor, f32, f32_quiet(f32_floor(x.f32[i])))
FROM_ONE(f32x4_trunc, f32, f32_quiet(f32_trunc(x.f32[i])))
FROM_ONE(f32x4_nearest, f32, f32_quiet(f32_nearest(x.f32[i])))
FROM_ONE(f32x4_convert_i32x4_s, f32, x.i32[i])
FROM_ONE(f32x4_convert_i32x4_u, f32, x.u32[i])
FROM_ONE(f32x4_demote_f64x2_zero, f32, i < 2 ? x.f64[i % 2] : 0)

SPLAT(f64x2_splat, f64, f64)
REPLACE(f64x2_replace_lane, f64, f64)
EXTRACT(f64x2_extract_lane, f64, f64)
COMPARISON(f64x2_eq, f64, i64, ==)
COMPARISON(f64x2_ne, f64, i64, !=)
COMPARISON(f64x2_lt, f64, i64, <)
COMPARISON(f64x2_gt, f64, i64, >)
COMPARISON(f64x2_le, f64, i64, <=)
COMPARISON(f64x2_ge, f64, i64, >=)
OPERATION(f64x2_add, f64, f64, +)
OPERATION(f64x2_sub, f64, f64, -)
OPERATION(f64x2_mul, f64, f64, *)
OPERATION(f64x2_div, f64, f64, /)
HELPER v128 f64x2_abs(v128 a) { return v128_andnot(a, i64x2_splat(1ull << 63)); }
HELPER v128 f64x2_neg(v128 a) { return v128_xor(a, i64x2_splat(1ull << 63)); }
CHOICE(f64x2_pmin, f64x2_lt)
CHOICE(f64x2_pmax, f64x2_gt)
FLOAT_EXTREMUM(f64x2_min, f64x2_lt, f64x2_eq, v128_or, f64x2_add)
FLOAT_EXTREMUM(f64x2_max, f64x2_gt, f64x2_eq, v128_and, f64x2_add)
FROM_ONE(f64x2_sqrt, f64, f64_sqrt(x.f64[i]))
FROM_ONE(f64x2_ceil, f64, f64_quiet(f64_ceil(x.f64[i])))
FROM_ONE(f64x2_floor, f64, f64_quiet(f64_floor(x.f64[i])))
FROM_ONE(f64x2_trunc, f64, f64_quiet(f64_trunc(x.f64[i])))
FROM_ONE(f64x2_nearest, f64, f64_quiet(f64_nearest(x.f64[i])))
FROM_ONE(f64x2_convert_low_i32x4_s, f64, x.i32[i])
FROM_ONE(f64x2_convert_low_i32x4_u, f64, x.u32[i])
FROM_ONE(f64x2_promote_low_f32x4, f64, x.f32[i])
