// Files and the process, for Node's modules. `porf_abi::system` describes each operation, and its macros come first.

#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE 1
#define _DARWIN_C_SOURCE 1
#define _FILE_OFFSET_BITS 64
#define _CRT_SECURE_NO_WARNINGS 1
#endif
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#ifdef _WIN32
#undef UNALIGNED
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#include <direct.h>
#include <io.h>
#include <shellapi.h>
#include <wchar.h>
#else
#include <dirent.h>
#include <poll.h>
#include <unistd.h>
#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#else
extern char** environ;
#endif
#endif

#if IS_LIBRARY
static char** porf_arguments;
#else
// `main` sets the one, and returns the other.
char** porf_arguments;
int porf_status;
#endif

#ifdef _WIN32
#define PLATFORM_NAME "win32"
#define FILE_STATUS struct _stat64
#define FILE_TIME(status, kind) ((double)(status)->st_##kind##time * 1e3)
#define STATUS_OF(path, status, follows) _wstat64(path, status)
#define OPEN_STATUS_OF _fstat64
#define MAKE_FOLDER(path, mode) _wmkdir(path)
#define REAL_PATH(path) (_waccess(path, 0) ? 0 : _wfullpath(0, path, 0))
#define OPEN_ALWAYS_FLAGS (_O_BINARY | _O_NOINHERIT)
// Only the calls that take UTF-16 can reach every name.
typedef wchar_t NameUnit;
#define NAMED(call) _w##call
#define NAME(text) L##text
#define NAMES_DIFFER wcscmp
#else
typedef char NameUnit;
#define NAMED(call) call
#define NAME(text) text
#define NAMES_DIFFER strcmp
#ifdef __APPLE__
#define PLATFORM_NAME "darwin"
#define FILE_TIME(status, kind) MILLISECONDS((status)->st_##kind##timespec)
#else
#define PLATFORM_NAME "linux"
#define FILE_TIME(status, kind) MILLISECONDS((status)->st_##kind##tim)
#endif
#define MILLISECONDS(time) ((double)(time).tv_sec * 1e3 + (double)(time).tv_nsec / 1e6)
#define FILE_STATUS struct stat
#define STATUS_OF(path, status, follows) ((follows) ? stat(path, status) : lstat(path, status))
#define OPEN_STATUS_OF fstat
#define MAKE_FOLDER(path, mode) mkdir(path, (mode_t)(mode))
#define REAL_PATH(path) realpath(path, 0)
#define OPEN_ALWAYS_FLAGS O_CLOEXEC
#endif

static double error_in_wasi(int error) {
  static const int numbers[][2] = {
      {EACCES, 2},  {EAGAIN, 6},  {EBADF, 8},   {EBUSY, 10},        {EEXIST, 20}, {EINVAL, 28}, {EISDIR, 31},
      {ELOOP, 32},  {EMFILE, 33}, {ENOENT, 44}, {ENAMETOOLONG, 37}, {ENOSPC, 51}, {ENOSYS, 52}, {ENOTDIR, 54},
      {EPERM, 63},  {EPIPE, 64},  {EROFS, 69},  {ENOTEMPTY, 55},    {ESPIPE, 70}, {EXDEV, 75},
  };
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
    if (numbers[i][0] == error) return -numbers[i][1];
  }
  return -29;
}

static double outcome(double result) { return result < 0 ? error_in_wasi(errno) : result; }

// Text that is written for as long as it fits, and counted either way.
struct Text {
  char* bytes;
  size_t room, size;
};

static double add_text(struct Text* text, const char* part, int with_zero) {
  size_t size = strlen(part) + (size_t)with_zero;
  if (text->size + size <= text->room) memcpy(text->bytes + text->size, part, size);
  return (double)(text->size += size);
}

static double add_name(struct Text* text, const NameUnit* name, int with_zero) {
#ifdef _WIN32
  int length = (int)wcslen(name) + with_zero, size = WideCharToMultiByte(CP_UTF8, 0, name, length, 0, 0, 0, 0);
  if (text->size + (size_t)size <= text->room) {
    WideCharToMultiByte(CP_UTF8, 0, name, length, text->bytes + text->size, size, 0, 0);
  }
  return (double)(text->size += (size_t)size);
#else
  return add_text(text, name, with_zero);
#endif
}

static double add_arguments(struct Text* text) {
#if defined(_WIN32) && !IS_LIBRARY
#ifdef _MSC_VER
#pragma comment(lib, "shell32")
#endif
  int count = 0;
  wchar_t** all = CommandLineToArgvW(GetCommandLineW(), &count);
  for (int i = 0; i < count; i++) add_name(text, all[i], 1);
  LocalFree(all);
#else
  for (char** next = porf_arguments; next && *next; next++) add_text(text, *next, 1);
#endif
  return (double)text->size;
}

static double add_environment(struct Text* text) {
#ifdef _WIN32
  wchar_t* all = GetEnvironmentStringsW();
  for (wchar_t* next = all; next && *next; next += wcslen(next) + 1) add_name(text, next, 1);
  if (all) FreeEnvironmentStringsW(all);
#else
  for (char** next = environ; next && *next; next++) add_text(text, *next, 1);
#endif
  return (double)text->size;
}

static double add_allocated(struct Text* text, NameUnit* name) {
  double size = name ? add_name(text, name, 0) : outcome(-1);
  free(name);
  return size;
}

static void add_entry(struct Text* text, const NameUnit* name) {
  if (NAMES_DIFFER(name, NAME(".")) && NAMES_DIFFER(name, NAME(".."))) add_name(text, name, 1);
}

static double list_folder(struct Text* text, const NameUnit* path) {
#ifdef _WIN32
  struct _wfinddata_t entry;
  wchar_t pattern[1024];
  if (wcslen(path) + 3 > sizeof pattern / sizeof *pattern) return error_in_wasi(ENAMETOOLONG);
  intptr_t search = _wfindfirst(wcscat(wcscpy(pattern, path), L"/*"), &entry);
  if (search == -1) return outcome(-1);
  do add_entry(text, entry.name);
  while (!_wfindnext(search, &entry));
  _findclose(search);
#else
  DIR* folder = opendir(path);
  if (!folder) return outcome(-1);
  for (struct dirent* entry; (errno = 0, entry = readdir(folder));) add_entry(text, entry->d_name);
  int error = errno;
  closedir(folder);
  if (error) return error_in_wasi(error);
#endif
  return (double)text->size;
}

static double transfer(int writes, int file, char* bytes, size_t size, double position) {
  unsigned count = size < 1u << 30 ? (unsigned)size : 1u << 30;
  if (position > 9e15) return error_in_wasi(EINVAL);
#ifdef _WIN32
  long long before = position >= 0 ? _telli64(file) : -1;
  if (position >= 0 && _lseeki64(file, (long long)position, SEEK_SET) < 0) return outcome(-1);
  double result = outcome(writes ? _write(file, bytes, count) : _read(file, bytes, count));
  if (before >= 0) _lseeki64(file, before, SEEK_SET);
  return result;
#else
  for (;;) {
    struct pollfd request = {file, writes ? POLLOUT : POLLIN, 0};
    off_t at = position >= 0 ? (off_t)position : -1;
    ssize_t done = at >= 0 ? (writes ? pwrite(file, bytes, count, at) : pread(file, bytes, count, at))
                           : (writes ? write(file, bytes, count) : read(file, bytes, count));
    if (done >= 0 || (errno != EINTR && errno != EAGAIN)) return outcome((double)done);
    poll(&request, 1, -1);
  }
#endif
}

static double open_file(const NameUnit* path, int wanted, int mode) {
  int flags = !(wanted & OpenWrite) ? O_RDONLY : wanted & OpenRead ? O_RDWR : O_WRONLY;
  flags |= (wanted & OpenCreate ? O_CREAT : 0) | (wanted & OpenExclusive ? O_EXCL : 0);
  flags |= (wanted & OpenTruncate ? O_TRUNC : 0) | (wanted & OpenAppend ? O_APPEND : 0);
  return outcome(NAMED(open)(path, flags | OPEN_ALWAYS_FLAGS, mode));
}

static double write_status(struct Text* to, int failed, FILE_STATUS* status) {
  if (failed) return outcome(-1);
  double fields[STATUS_FIELDS] = {
      (double)status->st_mode, (double)status->st_size, (double)status->st_ino, (double)status->st_nlink,
      FILE_TIME(status, a),    FILE_TIME(status, m),    FILE_TIME(status, c),
  };
  memcpy(to->bytes, fields, to->room < sizeof fields ? to->room : sizeof fields);
  return 0;
}

static int whole(double number) { return number >= 0 && number <= 2147483647 ? (int)number : -1; }

static double move(const NameUnit* from, const NameUnit* to) {
  double result = outcome(NAMED(rename)(from, to));
#ifdef _WIN32
  if (result < 0 && errno == EEXIST) return MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : error_in_wasi(EPERM);
#endif
  return result;
}

static double operate(unsigned operation, const NameUnit* path, void* bytes, size_t size, double first, double second) {
  struct Text text = {bytes, size, 0};
  FILE_STATUS status;
  switch (operation) {
    case DoOpen: return open_file(path, whole(first), whole(second));
    case DoClose: return outcome(close(whole(first)));
    case DoRead: return transfer(0, whole(first), bytes, size, second);
    case DoWrite: return transfer(1, whole(first), bytes, size, second);
    case DoStatus: return write_status(&text, STATUS_OF(path, &status, first != 0), &status);
    case DoOpenStatus: return write_status(&text, OPEN_STATUS_OF(whole(first), &status), &status);
    case DoAccess: return outcome(NAMED(access)(path, whole(first)));
    case DoMakeFolder: return outcome(MAKE_FOLDER(path, whole(first)));
    case DoRemoveFolder: return outcome(NAMED(rmdir)(path));
    case DoUnlink: return outcome(NAMED(unlink)(path));
    case DoRename: return move(path, bytes);
    case DoList: return list_folder(&text, path);
    case DoArguments: return add_arguments(&text);
    case DoEnvironment: return add_environment(&text);
    case DoCurrentFolder: return add_allocated(&text, NAMED(getcwd)(0, 0));
    case DoRealPath: return add_allocated(&text, REAL_PATH(path));
    case DoPlatform: return add_text(&text, PLATFORM_NAME, 0);
    case DoIsTerminal: return isatty(whole(first)) != 0;
#if !IS_LIBRARY
    case DoExit:
      if (second != 0) exit(whole(first));
      return porf_status = whole(first);
#endif
    default: return error_in_wasi(ENOSYS);
  }
}

#ifdef _WIN32
static wchar_t* widen(const char* name) {
  int length = MultiByteToWideChar(CP_UTF8, 0, name, -1, 0, 0);
  wchar_t* wide = calloc((size_t)length + 1, sizeof *wide);
  if (wide) MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, length);
  return wide;
}
#endif

double SYSTEM(unsigned operation, const char* path, char* bytes, size_t size, double first, double second) {
#ifdef _WIN32
  wchar_t *name = widen(path), *other = operation == DoRename ? widen(bytes) : 0;
  double result = error_in_wasi(EIO);
  if (name && (other || operation != DoRename)) {
    result = operate(operation, name, other ? (void*)other : bytes, size, first, second);
  }
  free(name);
  free(other);
  return result;
#else
  return operate(operation, path, bytes, size, first, second);
#endif
}
