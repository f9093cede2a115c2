const attempt = (run) => { try { return run(); } catch (error) { return error.name; } };

const text = '{"b":[1,-0.5,1e21,0.1,123456789012,null],"1":"\\u00e9\\n\\ud800😀","__proto__":{"a":1,"a":2},"":{}}';
console.log(JSON.stringify(JSON.parse(text)), Object.is(JSON.parse("-0"), -0));
console.log(JSON.stringify(JSON.parse('[{"a":1,"b":2},{"b":3,"a":4},{"a":5,"b":6},{"a":7,"a":8},{"a":9,"0":0}]')));
console.log(["", "01", "[1,]", "{'a':1}", '"\t"', '"\\x"', "1.", "nul", "1 2"].map((bad) => attempt(() => JSON.parse(bad))).join());
console.log(JSON.stringify({ a: [], b: [undefined, () => {}, { c: undefined }], d: new Number(1), e: NaN }, null, 2));
console.log(JSON.stringify({ a: 1, b: 2, 3: 4 }, ["b", 3, "b"]), JSON.stringify({ x: { toJSON: (key) => key + "!" } }));
console.log(JSON.stringify({ a: 1, b: 2 }, (key, value) => (value === 1 ? undefined : value), "--"));

const changing = { a: { toJSON() { delete changing.b; changing.c = 4; return 1; } }, b: 2, c: 3, get d() { return 5; } };
console.log(JSON.stringify(changing));

const sources = [];
JSON.parse('{"a":[1.0,"x"],"b":2,"c":3}', function (key, value, context) {
  if (key === "b") this.c = 4;
  sources.push(key + "=" + context.source);
  return value;
});
console.log(sources.join(), JSON.stringify([JSON.rawJSON("1.0")]), attempt(() => JSON.rawJSON("[]")));

const cycle = [];
cycle.push({ cycle });
let deep = [];
for (let level = 0; level < 200000; level++) deep = [deep];
console.log(attempt(() => JSON.stringify(cycle)), attempt(() => JSON.stringify(deep)));
