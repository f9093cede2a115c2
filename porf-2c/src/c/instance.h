#ifndef PORF_2C_INSTANCE
#define PORF_2C_INSTANCE
#include <setjmp.h>
typedef enum wasm_status {
  WASM_OK,
  WASM_TRAP_UNREACHABLE,
  WASM_TRAP_MEMORY_BOUNDS,
  WASM_TRAP_TABLE_BOUNDS,
  WASM_TRAP_NULL_FUNCTION,
  WASM_TRAP_SIGNATURE,
  WASM_TRAP_DIVIDE_BY_ZERO,
  WASM_TRAP_OVERFLOW,
  WASM_TRAP_INVALID_CONVERSION,
  WASM_TRAP_STACK,
  WASM_TRAP_HOST,
  WASM_LINK_ERROR,
  WASM_OUT_OF_MEMORY
} wasm_status;

// Shared by instances that are linked together, and used by one thread at a time. Start it zeroed.
typedef struct wasm_context {
  u64 stack_size;   // Bytes of native stack that a call may use; 0 means 256 KiB.
  u64 memory_limit; // Bytes that one memory or table may take; 0 means 4 GiB.
  u64 stack_limit;
  jmp_buf* handler;
  wasm_status status;
  struct wasm_memory* guarded;
} wasm_context;

typedef struct wasm_memory {
  u8* data;            // From malloc, and moves when the memory grows, unless it has guard pages.
  u64 size;            // In bytes.
  u64 maximum;         // In pages; UINT64_MAX if there is none.
  wasm_context* guard; // The context that watches its guard pages, if it has them.
  struct wasm_memory* next_guarded;
} wasm_memory;

typedef struct wasm_table { void** items; u64 size, maximum; } wasm_table;
typedef struct wasm_segment { const void* items; u64 size; } wasm_segment;

// What a funcref points to. `code` takes `instance` before its own parameters.
typedef struct wasm_function { const char* type; wasm_code code; void* instance; } wasm_function, *wasm_callee;

// An import or export. `item` points to a wasm_function, a wasm_memory, a wasm_table or the value of a global.
typedef struct wasm_extern { const char* type; void* item; } wasm_extern;

#ifdef WASM_GUARD_PAGES
#if !defined(__GNUC__) || !defined(__x86_64__) || !defined(__LP64__)
#error "guard pages need gcc or clang on x86-64 Unix, where a store that faults writes nothing"
#endif
// Grows a memory, which starts zeroed, to `size` bytes. Gives 0 if it cannot.
int wasm_guard_resize(wasm_context* context, wasm_memory* memory, u64 size);
void wasm_guard_release(wasm_memory* memory);
wasm_context* wasm_guard_switch(wasm_context* context);
#endif

// Ends the innermost call of an export with this status. An imported function may call it.
#define wasm_trap(context, reason) ((context)->status = (reason), longjmp(*(context)->handler, 1))
#endif
