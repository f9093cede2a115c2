// Small enough to be built as standalone C, where a pattern measures the stack in another way.
console.log(/^(a+)b$/.test("aab"));
