#if defined(__BIG_ENDIAN__) || (defined(__BYTE_ORDER__) && __BYTE_ORDER__ == 4321) || __FLT_EVAL_METHOD__ == 2
#error "WebAssembly needs a little-endian machine that does not compute in x87 registers"
#endif
#if defined(__GNUC__) || defined(__clang__)
#define GNU_C 1
// These warnings would be about the module's own logic, such as an unused value or a test that always passes.
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-but-set-parameter"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Waddress"
#pragma GCC diagnostic ignored "-Wbool-compare"
#pragma GCC diagnostic ignored "-Wint-in-bool-context"
#pragma GCC diagnostic ignored "-Wbitwise-instead-of-logical"
#pragma GCC diagnostic ignored "-Wxor-used-as-pow"
#pragma GCC diagnostic ignored "-Winfinite-recursion"
#pragma GCC diagnostic ignored "-Wunterminated-string-initialization"
// A static function may share its name with one of the C library's.
#pragma GCC diagnostic ignored "-Wbuiltin-declaration-mismatch"
#endif
