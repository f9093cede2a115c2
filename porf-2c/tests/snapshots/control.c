static u32 classify(u8*, u32);
static u32 collatz(u8*, u64);
static u32 search(u8*, u32);

void module_initialize(u8* _memory) {
}

i32 module_classify(u8* _memory, i32 v0) {
  return classify(_memory, v0);
}

i32 module_collatz(u8* _memory, i64 v0) {
  return collatz(_memory, v0);
}

i32 module_search(u8* _memory, i32 v0) {
  return search(_memory, v0);
}

static u32 classify(u8* _memory, u32 kind) {
  switch (kind) {
    case 0: goto L1;
    case 1: case 3: goto L2;
    default: goto L3;
  }
L1:;
  return 10;
L2:;
  return 20;
L3:;
  return (i32)kind > 0 ? 1u : -1u;
}

static u32 collatz(u8* _memory, u64 n) {
  u32 steps = 0;
  for (;;) {
    steps = steps + 1;
    if (n & 1) {
      n = n * 3 + 1;
      continue;
    }
    n = n >> 1;
    if (n <= 1) break;
  }
  return steps;
}

static u32 search(u8* _memory, u32 target) {
  u32 i = 0, j;
  for (;;) {
    j = 0;
    for (;;) {
      if (i * j == target) goto L1;
      j = j + 1;
      if (j >= i) break;
    }
    i = i + 1;
  }
L1:;
  return i;
}
