// Memories, tables and linking, for modules that are not hosted.

HELPER int exceeds(u64 start, u64 count, u64 size) { return start > size || count > size - start; }

// Memory 0 is copied into locals, which no store can alias, and read again after whatever may grow it.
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
#define AT_64(address, offset, length) locate64(_instance, _memory, _size, address, offset, length)
#define AT_IN(memory, address, offset, length) \
  locate64(_instance, (memory)->data, (memory)->size, address, offset, length)

// With guard pages an access may be a trap, so it must happen even if nothing needs it, and in its turn.
#ifdef WASM_GUARD_PAGES
#define READER(name, T, load, registers) \
  HELPER T name(u8* from) { T value = load(from); __asm__ volatile("" : : registers(value)); return value; }
#else
#define READER(name, T, load, registers) HELPER T name(u8* from) { return load(from); }
#endif

#ifdef WASM_GUARD_PAGES
#define WRITER(name, T, store) \
  HELPER void name(u8* to, T value) { \
    __asm__ volatile("" ::: "memory"); \
    store(to, value); \
    __asm__ volatile("" ::: "memory"); \
  }
#else
#define WRITER(name, T, store) HELPER void name(u8* to, T value) { store(to, value); }
#endif

READER(read_u8, u8, load_u8, "r")
READER(read_i8, i8, load_i8, "r")
READER(read_u16, u16, load_u16, "r")
READER(read_i16, i16, load_i16, "r")
READER(read_u32, u32, load_u32, "r")
READER(read_i32, i32, load_i32, "r")
READER(read_u64, u64, load_u64, "r")
READER(read_f32, f32, load_f32, "x")
READER(read_f64, f64, load_f64, "x")
READER(read_v128, v128, load_v128, "x")
WRITER(write_u8, u64, store_u8)
WRITER(write_u16, u64, store_u16)
WRITER(write_u32, u64, store_u32)
WRITER(write_u64, u64, store_u64)
WRITER(write_f32, f32, store_f32)
WRITER(write_f64, f64, store_f64)
WRITER(write_v128, v128, store_v128)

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

// `ceiling` is the most that the type of its indices allows.
ROUTINE u64 memory_grow(void* instance, wasm_memory* memory, u64 ceiling, u64 more) {
  u64 pages = memory->size >> 16;
  if (!more) return pages;
  if (exceeds(pages, more, ceiling) || pages + more > memory->maximum) return UINT64_MAX;
  if (!within_limit(instance, pages + more, 1 << 16)) return UINT64_MAX;
  return resize_memory(instance, memory, (pages + more) << 16) ? pages : UINT64_MAX;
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

ROUTINE void table_create(void* _instance, wasm_table* table, u64 size, u64 maximum) {
  if (within_limit(_instance, size, sizeof(void*))) table->items = LIBC(calloc)(size + 1, sizeof(void*));
  TRAP_IF(!table->items, WASM_OUT_OF_MEMORY);
  table->size = size;
  table->maximum = maximum;
}

#define table_release(table) LIBC(free)((table)->items)

HELPER void** table_range(void* _instance, wasm_table* table, u64 start, u64 count) {
  TRAP_IF(exceeds(start, count, table->size), WASM_TRAP_TABLE_BOUNDS);
  return table->items + start;
}
HELPER void* table_get(void* instance, wasm_table* table, u64 at) { return *table_range(instance, table, at, 1); }
HELPER void table_set(void* instance, wasm_table* table, u64 at, void* item) {
  *table_range(instance, table, at, 1) = item;
}
ROUTINE void table_fill(void* instance, wasm_table* table, u64 to, void* item, u64 count) {
  void** items = table_range(instance, table, to, count);
  while (count--) *items++ = item;
}
ROUTINE void table_copy(void* instance, wasm_table* target, wasm_table* source, u64 to, u64 from, u64 count) {
  void** items = table_range(instance, target, to, count);
  move_bytes(items, table_range(instance, source, from, count), count * sizeof(void*));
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
  TRAP_IF(memory->guard != GUARD_OF(_instance), WASM_LINK_ERROR);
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
