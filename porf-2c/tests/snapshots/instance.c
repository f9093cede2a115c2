
#ifdef GNU_C
#define HELPER static inline __attribute__((always_inline, unused))
#else
#define HELPER static inline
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
HELPER void move_bytes(void* to, const void* from, u64 count) { if (count) LIBC(memmove)(to, from, count); }
HELPER void fill_bytes(void* to, u32 byte, u64 count) { if (count) LIBC(memset)(to, (u8)byte, count); }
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
#ifdef GNU_C
#define UNALIGNED(T, name) typedef T __attribute__((may_alias, aligned(1))) name;
#else
#define UNALIGNED(T, name) typedef T name;
#endif
UNALIGNED(u8, any_u8)
UNALIGNED(u32, any_u32)
#define load_u8(pointer) (*(any_u8*)(pointer))
#define load_u32(pointer) (*(any_u32*)(pointer))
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
#define CONTEXT(instance) (*(wasm_context**)(instance))
TRAPPING void raise_trap(void* instance, wasm_status status) {
  wasm_trap(CONTEXT(instance), status);
  UNREACHABLE();
}
#define TRAP_IF(condition, status) if (UNLIKELY(condition)) raise_trap(_instance, status)
#define CHECK_STACK() TRAP_IF(stack_address() < CONTEXT(_instance)->stack_limit, WASM_TRAP_STACK)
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
#define SWITCH_GUARD wasm_guard_switch
#else
#define SWITCH_GUARD(context) (context)
#endif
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
DIVISION(i32_div_u, u32, (void)0, a / b)
HELPER int exceeds(u64 start, u64 count, u64 size) { return start > size || count > size - start; }
#define USE_MEMORY() u8* _memory = MEMORY_0->data; u64 _size = MEMORY_0->size
#ifdef WASM_GUARD_PAGES
#define RELOAD_MEMORY() _size = MEMORY_0->size
#else
#define RELOAD_MEMORY() _memory = MEMORY_0->data, _size = MEMORY_0->size
#endif
#define RESUME() KEEP_FRAME(); RELOAD_MEMORY()
HELPER u8* locate32(void* _instance, u8* data, u64 size, u64 address, u64 offset, u64 length) {
  #ifndef WASM_GUARD_PAGES
  TRAP_IF(address + offset + length > size, WASM_TRAP_MEMORY_BOUNDS);
  #endif
  return data + address + offset;
}
HELPER u8* locate64(void* _instance, u8* data, u64 size, u64 address, u64 offset, u64 length) {
  TRAP_IF(offset > UINT64_MAX - length || exceeds(address, offset + length, size), WASM_TRAP_MEMORY_BOUNDS);
  return data + address + offset;
}
#define AT(address, offset, length) locate32(_instance, _memory, _size, address, offset, length)
#define AT_IN(memory, address, offset, length) \
  locate64(_instance, (memory)->data, (memory)->size, address, offset, length)
#ifdef WASM_GUARD_PAGES
#define READER(name, T, load, registers) \
  HELPER T name(u8* from) { T value = load(from); __asm__ volatile("" : : registers(value)); return value; }
#else
#define READER(name, T, load, registers) HELPER T name(u8* from) { return load(from); }
#endif
READER(read_u8, u8, load_u8, "r")
READER(read_u32, u32, load_u32, "r")
ROUTINE int within_limit(void* instance, u64 count, u64 item_size) {
  u64 limit = CONTEXT(instance)->memory_limit ? CONTEXT(instance)->memory_limit : 1ull << 32;
  return count <= limit / item_size && count <= (u64)INTPTR_MAX / item_size;
}
#ifdef WASM_GUARD_PAGES
#define resize_memory(instance, memory, size) wasm_guard_resize(CONTEXT(instance), memory, size)
#else
ROUTINE int resize_memory(void* instance, wasm_memory* memory, u64 size) {
  // `calloc` leaves fresh pages untouched. The spare byte keeps an empty memory from being a null pointer.
  u8* data = memory->data ? LIBC(realloc)(memory->data, size) : LIBC(calloc)(size + 1, 1);
  if (!data) return 0;
  if (memory->data && size > memory->size) fill_bytes(data + memory->size, 0, size - memory->size);
  memory->data = data;
  memory->size = size;
  return 1;
}
#endif
#ifdef WASM_GUARD_PAGES
#define memory_release wasm_guard_release
#else
#define memory_release(memory) LIBC(free)((memory)->data)
#endif
ROUTINE void memory_create(void* _instance, wasm_memory* memory, u64 pages, u64 maximum) {
  TRAP_IF(!within_limit(_instance, pages, 1 << 16), WASM_OUT_OF_MEMORY);
  TRAP_IF(!resize_memory(_instance, memory, pages << 16), WASM_OUT_OF_MEMORY);
  memory->maximum = maximum;
}
ROUTINE void memory_init(void* _instance, wasm_memory* memory, wasm_segment* segment, u64 to, u64 from, u64 count) {
  TRAP_IF(exceeds(from, count, segment->size), WASM_TRAP_MEMORY_BOUNDS);
  move_bytes(AT_IN(memory, to, 0, count), (const u8*)segment->items + from, count);
}
HELPER int same_type(const char* a, const char* b) { return LIKELY(a == b) || !LIBC(strcmp)(a, b); }
ROUTINE void* link_item(void* _instance, wasm_extern import, const char* type) {
  TRAP_IF(!import.type || !import.item || !same_type(import.type, type), WASM_LINK_ERROR);
  return import.item;
}
ROUTINE void bind_functions(void* instance, wasm_function* functions, const wasm_function* unbound, u32 count) {
  for (u32 i = 0; i < count; i++) {
    functions[i] = unbound[i];
    functions[i].instance = instance;
  }
}

#ifndef PORF_2C_INSTANCE_module
#define PORF_2C_INSTANCE_module
typedef struct module_imports {
  wasm_extern import_env_log; // func(i32)()
} module_imports;

typedef struct module_instance {
  wasm_context* context;
  wasm_memory memory0;
  u32 global0;
  wasm_function functions[2];
  wasm_segment data[1];
  wasm_extern export_accumulate;
} module_instance;
#endif

#define MEMORY_0 (&SELF->memory0)
#define SELF ((module_instance*)_instance)

static u32 accumulate(void*, u32, u32);

static const wasm_function wasm_functions[] = {
  {"func(i32)()", 0, 0},
  {"func(i32 i32)(i32)", (wasm_code)accumulate, 0},
};
static const u8 data0[] =
  "hi";

static void wasm_set_up(void* _instance, const module_imports* _imports) {
  bind_functions(_instance, &SELF->functions[0], wasm_functions, 2);
  TRAP_IF(!_imports, WASM_LINK_ERROR);
  SELF->functions[0] = *(wasm_function*)link_item(_instance, _imports->import_env_log, "func(i32)()");
  memory_create(_instance, &SELF->memory0, 1u, UINT64_MAX);
  SELF->global0 = 0;
  SELF->export_accumulate = (wasm_extern){"func(i32 i32)(i32)", &SELF->functions[1]};
  SELF->data[0] = (wasm_segment){data0, 2};
  memory_init(_instance, &SELF->memory0, &SELF->data[0], 8, 0, SELF->data[0].size);
  SELF->data[0].size = 0;
}

wasm_status module_instantiate(module_instance* _instance, wasm_context* _shared, const module_imports* _imports) {
  void (*volatile _call)(void*, const module_imports*) = wasm_set_up;
  fill_bytes(_instance, 0, sizeof *_instance);
  _instance->context = _shared;
  CATCH_TRAPS(_call(_instance, _imports));
}

void module_release(module_instance* _instance) {
  memory_release(&_instance->memory0);
}

wasm_status module_accumulate(module_instance* _instance, i32 v0, i32 v1, i32* t0) {
  u32 (*volatile _call)(void*, u32, u32) = accumulate;
  CATCH_TRAPS(*t0 = _call(_instance, v0, v1));
}

static u32 accumulate(void* _instance, u32 at, u32 parts) {
  USE_MEMORY();
  CHECK_STACK();
  SELF->global0 = SELF->global0 + read_u32(AT(at, 4, 4));
  ((void (*)(void*, u32))SELF->functions[0].code)(SELF->functions[0].instance, read_u8(_memory + 8));
  RESUME();
  return i32_div_u(_instance, SELF->global0, parts);
}
