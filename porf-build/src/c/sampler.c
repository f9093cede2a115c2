// Samples the stack for `porf profile`. Each record is the processor time, a count, and that many addresses in the program.

#define _GNU_SOURCE 1
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

// The first two frames are the handler's and the kernel's.
enum { MOST_FRAMES = 256, OWN_FRAMES = 2 };

static int samples;
static uintptr_t load_address;

static void take_sample(int signal) {
  void* frames[MOST_FRAMES];
  uint64_t record[MOST_FRAMES];
  struct timespec used;
  int error = errno, count = backtrace(frames, MOST_FRAMES);
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  record[0] = (uint64_t)used.tv_sec * 1000000000 + (uint64_t)used.tv_nsec;
  record[1] = (uint64_t)(count - OWN_FRAMES);
  // All but the first are return addresses, which lie just after their calls.
  for (int i = OWN_FRAMES; i < count; i++) record[i] = (uintptr_t)frames[i] - load_address - (i > OWN_FRAMES);
  if (count >= OWN_FRAMES && write(samples, record, sizeof *record * (size_t)count) < 0) _exit(1);
  errno = error;
}

// The program itself is the first that is listed.
static int note_address(struct dl_phdr_info* object, size_t size, void* unused) {
  load_address = object->dlpi_addr;
  return 1;
}

__attribute__((constructor)) static void start_sampling(void) {
  struct sigaction action = {.sa_handler = take_sample, .sa_flags = SA_RESTART};
  struct itimerval every_millisecond = {{0, 1000}, {0, 1000}};
  const char* path = getenv("PORF_SAMPLES");
  void* frame;
  if (!path || (samples = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)) < 0) return;
  // The first call loads a library, which a handler may not do.
  backtrace(&frame, 1);
  dl_iterate_phdr(note_address, 0);
  sigaction(SIGPROF, &action, 0);
  setitimer(ITIMER_PROF, &every_millisecond, 0);
}
