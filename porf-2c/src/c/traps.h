// Raising and catching traps, and the arithmetic that can trap.

#ifdef GNU_C
#define TRAPPING static __attribute__((noreturn, noinline, cold, unused))
#elif defined(_MSC_VER)
#define TRAPPING static __declspec(noreturn)
#else
#define TRAPPING static
#endif

#ifdef GNU_C
#define ROUTINE static __attribute__((unused))
#else
#define ROUTINE static
#endif

// The context is the first member of every instance.
#define CONTEXT(instance) (*(wasm_context**)(instance))

TRAPPING void raise_trap(void* instance, wasm_status status) {
  wasm_trap(CONTEXT(instance), status);
  UNREACHABLE();
}

#define TRAP_IF(condition, status) if (UNLIKELY(condition)) raise_trap(_instance, status)

// The loop shows even the simplest compiler that control goes no further.
#define TRAP_UNREACHABLE() for (;;) raise_trap(_instance, WASM_TRAP_UNREACHABLE)

#define CHECK_STACK() TRAP_IF(stack_address() < CONTEXT(_instance)->stack_limit, WASM_TRAP_STACK)

// Stops a call from becoming a jump, which would turn runaway recursion into a loop that never traps.
#ifdef GNU_C
#define KEEP_FRAME() __asm__ volatile("")
#else
#define KEEP_FRAME() (void)*(volatile char*)_instance
#endif

ROUTINE jmp_buf* enter_module(wasm_context* context, jmp_buf* handler) {
  jmp_buf* outer = context->handler;
  u64 top = stack_address(), size = context->stack_size ? context->stack_size : 256 << 10;
  if (!outer) context->stack_limit = top > size ? top - size : 0;
  context->handler = handler;
  return outer;
}

#ifdef WASM_GUARD_PAGES
#define GUARD_OF(instance) CONTEXT(instance)
#else
#define GUARD_OF(instance) (wasm_context*)0
#endif

#ifdef WASM_GUARD_PAGES
#define SWITCH_GUARD wasm_guard_switch
#else
#define SWITCH_GUARD(context) (context)
#endif

// The body of a function that the embedder calls.
#define CATCH_TRAPS(...) \
  wasm_context* volatile _context = CONTEXT(_instance); \
  jmp_buf _handler; \
  jmp_buf* volatile _outer = enter_module(_context, &_handler); \
  wasm_context* volatile _guard = SWITCH_GUARD(_context); \
  if (!setjmp(_handler)) { __VA_ARGS__; _context->status = WASM_OK; } \
  (void)SWITCH_GUARD(_guard); \
  _context->handler = _outer; \
  return _context->status

#define DIVISION(name, T, guard, result) \
  HELPER T name(void* _instance, T a, T b) { TRAP_IF(b == 0, WASM_TRAP_DIVIDE_BY_ZERO); guard; return result; }
DIVISION(i32_div_s, u32, TRAP_IF(a == 1u << 31 && (i32)b == -1, WASM_TRAP_OVERFLOW), (i32)a / (i32)b)
DIVISION(i64_div_s, u64, TRAP_IF(a == 1ull << 63 && (i64)b == -1, WASM_TRAP_OVERFLOW), (i64)a / (i64)b)
DIVISION(i32_div_u, u32, (void)0, a / b)
DIVISION(i64_div_u, u64, (void)0, a / b)
DIVISION(i32_rem_s, u32, (void)0, i32_remainder(a, b))
DIVISION(i64_rem_s, u64, (void)0, i64_remainder(a, b))
DIVISION(i32_rem_u, u32, (void)0, a % b)
DIVISION(i64_rem_u, u64, (void)0, a % b)

// `below` and `above` are the nearest doubles that do not fit.
#define TRUNCATION(name, Result, To, From, below, above) \
  HELPER Result name(void* _instance, From x) { \
    TRAP_IF(!(x > below && x < above), x == x ? WASM_TRAP_OVERFLOW : WASM_TRAP_INVALID_CONVERSION); \
    return (To)x; \
  }
TRUNCATION(i32_trunc_f32_s, u32, i32, f32, -2147483649.0, 2147483648.0)
TRUNCATION(i32_trunc_f64_s, u32, i32, f64, -2147483649.0, 2147483648.0)
TRUNCATION(i32_trunc_f32_u, u32, u32, f32, -1.0, 4294967296.0)
TRUNCATION(i32_trunc_f64_u, u32, u32, f64, -1.0, 4294967296.0)
TRUNCATION(i64_trunc_f32_s, u64, i64, f32, -9223372036854777856.0, 9223372036854775808.0)
TRUNCATION(i64_trunc_f64_s, u64, i64, f64, -9223372036854777856.0, 9223372036854775808.0)
TRUNCATION(i64_trunc_f32_u, u64, u64, f32, -1.0, 18446744073709551616.0)
TRUNCATION(i64_trunc_f64_u, u64, u64, f64, -1.0, 18446744073709551616.0)
