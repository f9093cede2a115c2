static f64 hypot(u8*, f64, f64);

void module_initialize(u8* _memory) {
}

f64 module_hypot(u8* _memory, f64 v0, f64 v1) {
  return hypot(_memory, v0, v1);
}

#line 7 "js\\a \"b\".js"
static f64 hypot(u8* _memory, f64 a, f64 b) {
#line 7 "js\\a \"b\".js"
  a = a * a;
#line 8 "js\\a \"b\".js"
  return a + b * b;
}
