// Traps, memories, tables and linking, for modules that are not hosted.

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

// The body of a function that the embedder calls.
#define CATCH_TRAPS(...) \
  wasm_context* volatile _context = CONTEXT(_instance); \
  jmp_buf _handler; \
  jmp_buf* volatile _outer = enter_module(_context, &_handler); \
  if (!setjmp(_handler)) { __VA_ARGS__; _context->status = WASM_OK; } \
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

HELPER int exceeds(u64 start, u64 count, u64 size) { return start > size || count > size - start; }

// Memory 0 is copied into locals, which no store can alias, and read again after whatever may grow it.
#define USE_MEMORY() u8* _memory = MEMORY_0->data; u64 _size = MEMORY_0->size
#define RELOAD_MEMORY() _memory = MEMORY_0->data, _size = MEMORY_0->size
#define RESUME() KEEP_FRAME(); RELOAD_MEMORY()

HELPER u8* locate32(void* _instance, u8* data, u64 size, u64 address, u64 offset, u64 length) {
  TRAP_IF(address + offset + length > size, WASM_TRAP_MEMORY_BOUNDS);
  return data + address + offset;
}
HELPER u8* locate64(void* _instance, u8* data, u64 size, u64 address, u64 offset, u64 length) {
  TRAP_IF(offset > UINT64_MAX - length || exceeds(address, offset + length, size), WASM_TRAP_MEMORY_BOUNDS);
  return data + address + offset;
}
#define AT(address, offset, length) locate32(_instance, _memory, _size, address, offset, length)
#define AT_64(address, offset, length) locate64(_instance, _memory, _size, address, offset, length)
#define AT_IN(memory, address, offset, length) locate64(_instance, (memory)->data, (memory)->size, address, offset, length)

ROUTINE int within_limit(void* instance, u64 count, u64 item_size) {
  u64 limit = CONTEXT(instance)->memory_limit ? CONTEXT(instance)->memory_limit : 1ull << 32;
  return count <= limit / item_size && count <= (u64)INTPTR_MAX / item_size;
}

// Zeroed, and never a null pointer, even when empty.
ROUTINE void* allocate_items(void* _instance, u64 count, u64 item_size) {
  void* items = within_limit(_instance, count, item_size) ? LIBC(calloc)(count ? count * item_size : 1, 1) : 0;
  TRAP_IF(!items, WASM_OUT_OF_MEMORY);
  return items;
}
#define free_items LIBC(free)

ROUTINE void memory_create(void* instance, wasm_memory* memory, u64 pages, u64 maximum) {
  memory->data = allocate_items(instance, pages, 1 << 16);
  memory->size = pages << 16;
  memory->maximum = maximum;
}

// `ceiling` is the most that the type of its indices allows.
ROUTINE u64 memory_grow(void* instance, wasm_memory* memory, u64 ceiling, u64 more) {
  u64 pages = memory->size >> 16;
  u8* data;
  if (!more) return pages;
  if (exceeds(pages, more, ceiling) || pages + more > memory->maximum) return UINT64_MAX;
  if (!within_limit(instance, pages + more, 1 << 16)) return UINT64_MAX;
  data = LIBC(realloc)(memory->data, (pages + more) << 16);
  if (!data) return UINT64_MAX;
  fill_bytes(data + memory->size, 0, more << 16);
  memory->data = data;
  memory->size += more << 16;
  return pages;
}

HELPER void memory_fill(void* _instance, wasm_memory* memory, u64 to, u32 byte, u64 count) {
  fill_bytes(AT_IN(memory, to, 0, count), byte, count);
}
HELPER void memory_copy(void* _instance, wasm_memory* target, wasm_memory* source, u64 to, u64 from, u64 count) {
  move_bytes(AT_IN(target, to, 0, count), AT_IN(source, from, 0, count), count);
}
ROUTINE void memory_init(void* _instance, wasm_memory* memory, wasm_segment* segment, u64 to, u64 from, u64 count) {
  TRAP_IF(exceeds(from, count, segment->size), WASM_TRAP_MEMORY_BOUNDS);
  move_bytes(AT_IN(memory, to, 0, count), (const u8*)segment->items + from, count);
}

ROUTINE void table_create(void* instance, wasm_table* table, u64 size, u64 maximum) {
  table->items = allocate_items(instance, size, sizeof(void*));
  table->size = size;
  table->maximum = maximum;
}

HELPER void** table_range(void* _instance, wasm_table* table, u64 start, u64 count) {
  TRAP_IF(exceeds(start, count, table->size), WASM_TRAP_TABLE_BOUNDS);
  return table->items + start;
}
HELPER void* table_get(void* instance, wasm_table* table, u64 at) { return *table_range(instance, table, at, 1); }
HELPER void table_set(void* instance, wasm_table* table, u64 at, void* item) { *table_range(instance, table, at, 1) = item; }
ROUTINE void table_fill(void* instance, wasm_table* table, u64 to, void* item, u64 count) {
  void** items = table_range(instance, table, to, count);
  while (count--) *items++ = item;
}
ROUTINE void table_copy(void* instance, wasm_table* target, wasm_table* source, u64 to, u64 from, u64 count) {
  move_bytes(table_range(instance, target, to, count), table_range(instance, source, from, count), count * sizeof(void*));
}
ROUTINE void table_init(void* _instance, wasm_table* table, wasm_segment* segment, u64 to, u64 from, u64 count) {
  TRAP_IF(exceeds(from, count, segment->size), WASM_TRAP_TABLE_BOUNDS);
  move_bytes(table_range(_instance, table, to, count), (void* const*)segment->items + from, count * sizeof(void*));
}

ROUTINE u64 table_grow(void* instance, wasm_table* table, u64 ceiling, void* item, u64 more) {
  u64 size = table->size;
  void** items;
  if (!more) return size;
  if (exceeds(size, more, ceiling) || size + more > table->maximum) return UINT64_MAX;
  if (!within_limit(instance, size + more, sizeof(void*))) return UINT64_MAX;
  items = LIBC(realloc)(table->items, (size + more) * sizeof(void*));
  if (!items) return UINT64_MAX;
  table->items = items;
  table->size += more;
  table_fill(instance, table, size, item, more);
  return size;
}

// Linkers merge equal literals, so the addresses usually settle it.
HELPER int same_type(const char* a, const char* b) { return LIKELY(a == b) || !LIBC(strcmp)(a, b); }

HELPER wasm_function* table_callee(void* _instance, wasm_table* table, const char* type, u64 at) {
  wasm_function* callee = table_get(_instance, table, at);
  TRAP_IF(!callee, WASM_TRAP_NULL_FUNCTION);
  TRAP_IF(!same_type(callee->type, type), WASM_TRAP_SIGNATURE);
  return callee;
}

ROUTINE void* link_item(void* _instance, wasm_extern import, const char* type) {
  TRAP_IF(!import.type || !import.item || !same_type(import.type, type), WASM_LINK_ERROR);
  return import.item;
}
ROUTINE wasm_memory* link_memory(void* _instance, wasm_extern import, const char* type, u64 pages, u64 maximum) {
  wasm_memory* memory = link_item(_instance, import, type);
  TRAP_IF(memory->size >> 16 < pages || memory->maximum > maximum, WASM_LINK_ERROR);
  return memory;
}
ROUTINE wasm_table* link_table(void* _instance, wasm_extern import, const char* type, u64 size, u64 maximum) {
  wasm_table* table = link_item(_instance, import, type);
  TRAP_IF(table->size < size || table->maximum > maximum, WASM_LINK_ERROR);
  return table;
}

ROUTINE void bind_functions(void* instance, wasm_function* functions, const wasm_function* unbound, u32 count) {
  for (u32 i = 0; i < count; i++) {
    functions[i] = unbound[i];
    functions[i].instance = instance;
  }
}

// A negative position stands for null.
ROUTINE void bind_references(void** references, wasm_function* functions, const i32* positions, u32 count) {
  for (u32 i = 0; i < count; i++) references[i] = positions[i] < 0 ? 0 : &functions[positions[i]];
}
