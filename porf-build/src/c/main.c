/* The `main` of a stand-alone program. The macros that describe the program come before this text. */

#include <stdlib.h>

typedef void Function(void);

/* These two mirror the runtime's `Link` and `Program`. */
struct Link {
  size_t id;
  Function* address;
};

struct Program {
  Function *initialize, *call, *run;
  const struct Link* functions;
  size_t function_count;
  const struct Link* natives;
  size_t native_count;
  Function* system;
};

#define DECLARE(id, symbol) Function symbol;
#define LINK(id, symbol) {id, symbol},
#define COUNT(links) (sizeof(links) / sizeof(struct Link) - 1)

Function INITIALIZE, CALL, RUN;
FUNCTIONS(DECLARE)
NATIVES(DECLARE)

#ifdef SYSTEM
Function SYSTEM;
extern char** porf_arguments;
extern int porf_status;
#else
#define SYSTEM 0
static char** porf_arguments;
static int porf_status;
#endif

/* C has no empty arrays, so each ends with an entry that is not counted. */
static const struct Link functions[] = {FUNCTIONS(LINK){0, 0}};
static const struct Link natives[] = {NATIVES(LINK){0, 0}};
static const struct Program program = {
    INITIALIZE, CALL, RUN, functions, COUNT(functions), natives, COUNT(natives), SYSTEM,
};

int MAIN(const struct Program* program, unsigned entries, int collect_always, void** instance);
void porf_save_profile(void);

void* porf_instance;

int main(int argc, char** argv) {
  porf_arguments = argv;
#if TRAINING
  atexit(porf_save_profile);
#endif
  int status = MAIN(&program, ENTRIES, COLLECT_ALWAYS, &porf_instance);
  return status ? status : porf_status;
}
