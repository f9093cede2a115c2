
// Memories that end in inaccessible pages, and the signal handler that turns a fault there into a trap.
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>

// A 32-bit address plus a 32-bit offset plus the width of an access stays inside this.
#define RESERVATION ((8ull << 30) + (1 << 16))

static _Thread_local wasm_context* running __attribute__((tls_model("initial-exec")));
static struct sigaction previous_segv, previous_bus;

static void on_fault(int signal, siginfo_t* info, void* machine) {
  struct sigaction* previous = signal == SIGSEGV ? &previous_segv : &previous_bus;
  for (wasm_memory* memory = running ? running->guarded : 0; memory; memory = memory->next_guarded) {
    if ((uintptr_t)info->si_addr - (uintptr_t)memory->data < RESERVATION) wasm_trap(running, WASM_TRAP_MEMORY_BOUNDS);
  }
  if (previous->sa_handler == SIG_DFL || previous->sa_handler == SIG_IGN) {
    sigaction(signal, previous, 0);
    raise(signal);
  } else if (previous->sa_flags & SA_SIGINFO) {
    previous->sa_sigaction(signal, info, machine);
  } else {
    previous->sa_handler(signal);
  }
}

static void install_handler(void) {
  // The handler leaves by `longjmp`, which would keep the signal blocked.
  struct sigaction action = {.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
  action.sa_sigaction = on_fault;
  sigemptyset(&action.sa_mask);
  sigaction(SIGSEGV, &action, &previous_segv);
  sigaction(SIGBUS, &action, &previous_bus);
}

wasm_context* wasm_guard_switch(wasm_context* context) {
  wasm_context* outer = running;
  running = context;
  return outer;
}

int wasm_guard_resize(wasm_context* context, wasm_memory* memory, u64 size) {
  static pthread_once_t installed = PTHREAD_ONCE_INIT;
  if (!memory->guard) {
    void* data = mmap(0, RESERVATION, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED) return 0;
    pthread_once(&installed, install_handler);
    memory->data = data;
    memory->guard = context;
    memory->next_guarded = context->guarded;
    context->guarded = memory;
  }
  if (size > RESERVATION || (size && mprotect(memory->data, size, PROT_READ | PROT_WRITE))) return 0;
  memory->size = size;
  return 1;
}

void wasm_guard_release(wasm_memory* memory) {
  if (!memory->guard) return;
  wasm_memory** link = &memory->guard->guarded;
  while (*link != memory) link = &(*link)->next_guarded;
  *link = memory->next_guarded;
  munmap(memory->data, RESERVATION);
}
