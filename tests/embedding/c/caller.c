#include "geometry.h"

/* The diagonal of a cube, by two calls of which the second takes the first's result. */
struct ReturnValue cube_diagonal(unsigned char* memory, double side) {
  struct ReturnValue face = geometry_js_hypotenuse(memory, side, PORF_NUMBER, side, PORF_NUMBER);
  if (face.type == PORF_THROW) return face;
  return geometry_js_hypotenuse(memory, face.value, face.type, side, PORF_NUMBER);
}
