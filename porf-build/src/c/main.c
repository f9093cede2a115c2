/* The `main` of a stand-alone program. The macros that describe the program come before this text. */

#include <stddef.h>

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
};

#define DECLARE(id, symbol) Function symbol;
#define LINK(id, symbol) {id, symbol},
#define COUNT(links) (sizeof(links) / sizeof(struct Link) - 1)

Function INITIALIZE, CALL, RUN;
FUNCTIONS(DECLARE)
NATIVES(DECLARE)

/* C has no empty arrays, so each ends with an entry that is not counted. */
static const struct Link functions[] = {FUNCTIONS(LINK){0, 0}};
static const struct Link natives[] = {NATIVES(LINK){0, 0}};
static const struct Program program = {INITIALIZE, CALL, RUN, functions, COUNT(functions), natives, COUNT(natives)};

int porf_main(const struct Program* program, unsigned entries, int collect_always);

int main(void) {
  return porf_main(&program, ENTRIES, COLLECT_ALWAYS);
}
