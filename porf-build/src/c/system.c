// The system under the program: its memory, its stack, and the calls of WASI that the runtime makes.

#undef UNALIGNED
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#include <fcntl.h>
#include <io.h>
errno_t __cdecl rand_s(unsigned*);
#else
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

#ifdef GNU_C
#define SYSTEM_CALL static __attribute__((unused))
#else
#define SYSTEM_CALL static
#endif

enum { WASM_PAGE = 1 << 16, TABLE_PAGES = 16, WASI_EINTR = 27, WASI_EIO = 29 };

// The pages that are in use, and those that are reserved. One more lies before them, for the table of imports.
static u32 used_pages, reserved_pages = sizeof(void*) > 4 ? 1 << 16 : 1 << 14;
static u64 stack_end;

static u32 word_at(u8* memory, u32 address) {
  u32 word;
  memcpy(&word, memory + address, sizeof word);
  return word;
}

static u8* reserve_pages(size_t pages) {
#ifdef _WIN32
  return VirtualAlloc(0, pages * WASM_PAGE, MEM_RESERVE, PAGE_NOACCESS);
#else
  void* start = mmap(0, pages * WASM_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
  return start == MAP_FAILED ? 0 : start;
#endif
}

static int commit_pages(u8* start, size_t pages) {
#ifdef _WIN32
  return VirtualAlloc(start, pages * WASM_PAGE, MEM_COMMIT, PAGE_READWRITE) != 0;
#else
  return mprotect(start, pages * WASM_PAGE, PROT_READ | PROT_WRITE) == 0;
#endif
}

SYSTEM_CALL u32 system_memory_grow(u8* memory, u32 more) {
  if (more > reserved_pages - used_pages) return UINT32_MAX;
  // The first growth is the heap. The runtime's tables lie at its start, and it commits the rest as it needs it.
  u32 needed = used_pages == FIRST_PAGES && more > TABLE_PAGES ? TABLE_PAGES : more;
  if (needed && !commit_pages(memory + (size_t)used_pages * WASM_PAGE, needed)) return UINT32_MAX;
  used_pages += more;
  return used_pages - more;
}

SYSTEM_CALL u32 system_commit(u8* memory, u32 address, u32 size) {
  size_t first = address / WASM_PAGE, end = ((size_t)address + size + WASM_PAGE - 1) / WASM_PAGE;
  return first == end || commit_pages(memory + first * WASM_PAGE, end - first);
}

// The lowest address that the main thread's stack can grow to.
static u64 find_stack_end(void) {
#ifdef _WIN32
  MEMORY_BASIC_INFORMATION region = {0};
  VirtualQuery(&region, &region, sizeof region);
  return (uintptr_t)region.AllocationBase;
#else
  struct rlimit limit;
  u64 most = 120 << 20, size = getrlimit(RLIMIT_STACK, &limit) || limit.rlim_cur > most ? most : limit.rlim_cur;
  // The arguments and the environment, which lie above, may take a quarter.
  return (uintptr_t)&limit - size / 4 * 3;
#endif
}

// It leaves room for the frames between two checks, even if they are not optimised.
SYSTEM_CALL u64 system_stack_limit(u8* memory) { return stack_end + (256 << 10); }

SYSTEM_CALL f64 system_time_zone_offset(u8* memory, f64 milliseconds) {
  time_t moment = (time_t)(milliseconds / 1000);
  struct tm* found;
  struct tm local;
  moment -= (f64)moment * 1000 > milliseconds;
  if (!(found = localtime(&moment))) return 0;
  local = *found;
#ifdef _WIN32
  return (f64)(_mkgmtime(&local) - moment) * 1000;
#else
  return (f64)local.tm_gmtoff * 1000;
#endif
}

SYSTEM_CALL u32 system_clock_time_get(u8* memory, u32 is_monotonic, u64 precision, u32 result) {
  u64 nanoseconds;
#ifdef _WIN32
  LARGE_INTEGER count, frequency;
  FILETIME now;
  QueryPerformanceCounter(&count);
  QueryPerformanceFrequency(&frequency);
  GetSystemTimeAsFileTime(&now);
  nanoseconds = is_monotonic ? (u64)((f64)count.QuadPart * 1e9 / (f64)frequency.QuadPart)
                             : (((u64)now.dwHighDateTime << 32 | now.dwLowDateTime) - 116444736000000000u) * 100;
#else
  struct timespec now;
  clock_gettime(is_monotonic ? CLOCK_MONOTONIC : CLOCK_REALTIME, &now);
  nanoseconds = (u64)now.tv_sec * 1000000000 + (u64)now.tv_nsec;
#endif
  memcpy(memory + result, &nanoseconds, sizeof nanoseconds);
  return 0;
}

// The runtime only ever waits for one relative time.
SYSTEM_CALL u32 system_poll_oneoff(u8* memory, u32 subscription, u32 events, u32 count, u32 result) {
  u64 nanoseconds = word_at(memory, subscription + 24) | (u64)word_at(memory, subscription + 28) << 32;
#ifdef _WIN32
  Sleep((DWORD)((nanoseconds + 999999) / 1000000));
#else
  struct timespec rest = {(time_t)(nanoseconds / 1000000000), (long)(nanoseconds % 1000000000)};
  while (nanosleep(&rest, &rest) && errno == EINTR) {}
#endif
  memcpy(memory + result, &count, sizeof count);
  return 0;
}

SYSTEM_CALL u32 system_random_get(u8* memory, u32 to, u32 length) {
#ifdef _WIN32
  for (unsigned word; length; length--) {
    if (rand_s(&word)) return WASI_EIO;
    memory[to++] = (u8)word;
  }
  return 0;
#else
  int source = open("/dev/urandom", O_RDONLY);
  int is_whole = source >= 0 && read(source, memory + to, length) == (ssize_t)length;
  close(source);
  return is_whole ? 0 : WASI_EIO;
#endif
}

// The runtime only ever passes one vector.
SYSTEM_CALL u32 system_fd_write(u8* memory, u32 file, u32 vector, u32 count, u32 result) {
  i32 written = (i32)write((int)file, memory + word_at(memory, vector), word_at(memory, vector + 4));
#ifndef _WIN32
  if (written < 0 && errno == EAGAIN) {
    struct pollfd request = {(int)file, POLLOUT, 0};
    poll(&request, 1, -1);
    return WASI_EINTR;
  }
#endif
  if (written < 0) return errno == EINTR ? WASI_EINTR : WASI_EIO;
  memcpy(memory + result, &written, sizeof written);
  return 0;
}

SYSTEM_CALL void system_proc_exit(u8* memory, u32 status) { exit((int)status); }

#ifdef SYSTEM
SYSTEM_CALL f64 system_files(u8* memory, u32 operation, u32 path, u32 bytes, u32 size, f64 first, f64 second) {
  return SYSTEM(operation, (char*)memory + path, (char*)memory + bytes, size, first, second);
}
#else
static char** porf_arguments;
static int porf_status;
#endif

int main(int argc, char** argv) {
  u8* _memory = reserve_pages(1 + (size_t)reserved_pages);
  // A limit on address space leaves the program less memory.
  while (!_memory && (reserved_pages /= 2) > FIRST_PAGES) _memory = reserve_pages(1 + (size_t)reserved_pages);
  used_pages = FIRST_PAGES;
  if (!_memory || !commit_pages(_memory, 1 + FIRST_PAGES)) {
    fputs("cannot reserve memory for the program\n", stderr);
    return 1;
  }
  _memory += WASM_PAGE;
  porf_arguments = argv;
  stack_end = find_stack_end();
#ifdef _WIN32
  SetConsoleOutputCP(CP_UTF8);
  for (int file = 0; file < 3; file++) _setmode(file, _O_BINARY);
#endif
#define LINK_IMPORT(slot, name) ((wasm_code*)(void*)_memory)[-1 - slot] = (wasm_code)system_##name;
  IMPORTS(LINK_IMPORT)
  INITIALIZE(_memory);
  START(_memory);
  return porf_status;
}
