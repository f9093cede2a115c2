#include "geometry.h" /* built with .symbol_prefix("geometry") */

struct ReturnValue square_diagonal(unsigned char* memory, double side) {
  return geometry_js_hypotenuse(memory, side, PORF_NUMBER, side, PORF_NUMBER);
}
