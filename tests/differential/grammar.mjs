// What generated programs are made of. `$name` stands for a random choice from the rule `name`.
//
// Every program has the core and a few themes, which add to its rules. These rules are special:
//   setup, report  all of their lines come before and after the program's functions
//   upset, patch   change the program's own objects, or a built-in, in the middle of a hot loop
//   odd            replaces a number now and then
// The variables a, b, c and i are always in scope. Every loop is bounded, and nothing is left to the engine's choice.

const words = (text) => text.trim().split(/\s+/);
const lines = (text) => text.trim().split(/\s*\n\s*/);

/** What a rule becomes once the code is nested deeply enough. */
export const LEAVES = {
  number: words("$local $local i $constant"),
  int: words("i i $digit $local"),
  value: words("$local $constant"),
  test: ["i & 1", "i > $digit", "$local"],
  statement: ["$local = $number;", "note($number);", "total += $digit;", "$local++;"],
  string: ["'ab'", "''"],
};

export const CORE = {
  digit: words("0 1 1 2 2 3 4 5 7 8"),
  constant: words("$digit $digit $digit $digit $edge"),
  edge: words(`-0 -1 -7 31 32 255 256 65536 0.5 -1.5 2.5 1e-320 2147483647 2147483648 -2147483648 4294967295 4294967296
    94906267 9007199254740991 -9007199254740991 9007199254740992 1e21`).map((number) => `(${number})`),
  odd: words("undefined null true '3' 'ab' '' [2] boxed 'é€' NaN Infinity (-Infinity) (-0) 0.5"),
  anything: words("$value $odd boxed small null"),
  type: words("function object undefined string"),
  local: words("a b c c"),
  place: words("$local"),
  index: ["i", "i", "i & 3", "i % 5", "i + 1", "i - 1", "$digit", "$int & 7", "$int"],
  arithmetic: words("+ + + - - * * / %"),
  bitwise: words("& | ^ << >> >>>"),
  comparison: words("< <= > >= === !== == !="),
  int: lines(`
    ($number $bitwise $int)
    ($int + $int)
    ($int - $digit)
    ($int * $int)
    ($int % $constant)
    ($number | 0)
    (~$number)
    (- $int)
    i`),
  number: lines(`
    $int
    $int
    $place
    $place
    ($number $arithmetic $number)
    ($number $arithmetic $number)
    ($number $arithmetic $constant)
    ($test ? $number : $number)
    (+ $value)
    (- $number)
    ($local++)
    hide($number)`),
  test: ["($number $comparison $number)", "($value $comparison $value)", "(i === $digit)", "(!$value)", "($test && $test)",
    "($test || $test)", "(typeof $value === 'number')", "(typeof $anything === '$type')", "Array.isArray($anything)",
    "Object.is($number, -0)", "$number"],
  value: ["$number", "$number", "$number", "$test", "($value ?? $value)", "($value || $value)", "($value && $value)"],
  update: words("-= *= |= ^= &= >>>= <<= %= /="),
  bound: words("3 4 9 (i&3)+2"),
  statement: lines(`
    $place = small($number);
    $place = small($value);
    $local = $int | 0;
    $place $update $number;
    $place++;
    --$place;
    note($value);
    note($number);
    [a, b] = [small($number), a];
    if ($test) { $statement } else { $statement }
    if (i === $digit && ++total > $digit) { $surprise }
    if (i === $digit && ++total > $digit) { $surprise }
    for (let end = $bound, i = $digit & 1; i < end; i++) { $statement $statement }`),
  surprise: words("$upset $upset $patch $statement"),
  upset: ["$local = $odd;", "$local = $edge;"],
  patch: ["Object.prototype.valueOf = () => 6;"],
  setup: [],
  report: [],
};

const arithmetic = {
  number: lines(`
    Math.$rounding($number)
    Math.$rounding($number / $int)
    Math.$extreme($number, $number)
    Math.$extreme($int, $int, $constant)
    (($number | 0) % 9) ** 2
    (1 / $int)
    Number($value)`).map((template) => `(${template})`),
  int: ["Math.imul($int, $number)", "Math.clz32($number)", "Math.floor($int / $digit)", "Math.abs($int)", "($int * $edge)",
    "($int + $edge)", "(($int / $int) | 0)", "Number(BigInt.asIntN(40, BigInt($int | 0) * 4294967311n))"],
  test: ["Number.isInteger($value)", "Number.isNaN($number)", "isFinite($number)", "Number.isSafeInteger($number)"],
  rounding: words("floor ceil round trunc abs sqrt sign fround"),
  extreme: words("min max"),
  patch: ["Math.$rounding = (x) => x + 1;", "Math.max = Math.min;", "Math.imul = () => 0.5;", "Number.isInteger = () => 3;"],
};

const control = {
  statement: lines(`
    try { if ($test) throw $value; $statement } catch (error) { note(error?.name ?? error); $statement }
    try { $statement $statement } catch { $statement } finally { $statement }
    for (let i = 0; i < 4; i++) { try { $statement if ($test) continue; if ($test) break; } finally { $statement } }
    switch ($value) { case 0: $statement case 2: $statement break; case 'ab': break; default: $statement }
    switch ($int & 3) { case 0: $statement break; case 1: case 2: $statement case 3: $statement }
    { let i = $digit; while (i-- > 0) { $statement if ($test) break; } note(i); }
    { let i = 0; do { $statement } while ((i += 2) < 7); }
    for (let i = 8; i >= $digit; i -= 2) { $statement }
    for (let i = $edge, left = 4; left--; i++) { $statement }
    if ($test && i > 2) return small($value);
    if (i === $digit && $test) note(late);`),
  number: ["risky($number, $digit)", "recurse($int & 3, $number)", "rest($number, $number, $value)", "defaults($value)",
    "rest(...[$number, i])", "counted($number, $value)", "risky.call(null, $number, i)", "rest.apply(null, [i, $number])"],
  setup: lines(`
    function risky(a, b) { if (a === b) throw new RangeError(); return a - b; }
    function recurse(i, a) { return i > 0 && i < 5 ? recurse(i - 1, a $arithmetic i) - recurse(i - 2, 1) : a; }
    function rest(a, ...others) { return others.length + others[0] * a; }
    function defaults(a = 5, b = a * 2) { return b - a; }
    function counted(a) { a = 2; return arguments.length + arguments[0] * arguments[1]; }`),
  report: ["let late = 1;"],
  upset: ["risky = (a) => a + 0.5;", "defaults = rest;", "recurse = risky;"],
};

const arrays = {
  setup: ["$declare list = $newList, spare = $newList;", "var grid = [$newList, $newList, $newList];"],
  newList: ["[$digit, $digit, $digit, $digit, $digit, $digit, $digit, $digit, $digit, $digit]", "hide([1, $constant, 3, 4, 5])",
    "[$constant, $constant, $constant, $constant, $constant, $constant]", "new Array(12).fill($constant)",
    "Array.from({ length: 11 }, (_, i) => i * $constant)"],
  array: words("list list list spare grid[i&1]"),
  place: ["$array[$index & 15]", "list[i]", "$array[$digit]"],
  number: ["$array[$index]", "$array.length", "$array.indexOf($number)", "$array.at($index)", "[$number, $number][i & 1]"],
  test: ["$array.includes($number)", "($index in $array)", "Array.isArray($array)"],
  anything: ["$array"],
  statement: lines(`
    if (list.length < 16) list.push(small($number)); else note(list.pop());
    if (spare.length < 16) spare.unshift(small($number)); else note(spare.shift());
    for (let i = 0; i < list.length && i < 14; i++) { $statement }
    for (let i = 1; i < $digit; i++) { list[i] = small(list[i - 1] $arithmetic $number); }
    { let left = 9; for (const item of $array) { a = item; $statement if (!left--) break; } }
    { const [first, second = 7, ...others] = $array; note(first - second + others.length); }
    [list[i & 3], list[$digit]] = [list[$digit], list[i & 3]];
    note([...$array, $number].length);
    note($array.slice($digit).concat($number).join());`),
  upset: lines(`
    Object.freeze($array);
    Object.preventExtensions(list);
    delete $array[$digit];
    $array.length = $digit;
    $array[40] = 1;
    $array[$digit] = $odd;
    $array.reverse();
    $array.splice(1, 2, $constant);
    list = new Int16Array(6);
    spare = list;
    list.constructor = undefined;
    list = new (class extends Array {})(1, 2, 3);
    Object.setPrototypeOf(list, [9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 1, 2, 3, 4]);
    Object.defineProperty(list, $digit, { get: () => total++, set(value) { total += 2; }, configurable: true });
    Object.defineProperty(list, 'length', { writable: false });
    list = new Proxy([1, 2, 3], { get: (target, key) => (total++, target[key]) });`),
  patch: lines(`
    Array.prototype[$digit] = 9;
    Object.prototype[$digit] = 6;
    Array.prototype.push = () => 5;
    Array.isArray = () => 2;
    Array.prototype.pop = Array.prototype.shift;
    Array.prototype[Symbol.iterator] = function* () { yield 4; yield 0.5; };
    Object.getPrototypeOf([].values()).next = () => ({ done: ++total % 3 === 0, value: 2 });
    Object.getPrototypeOf([].values()).return = () => (total += 100, {});`),
  report: ["note(list.length); note(String(list)); note(String(spare)); note(String(grid));"],
};

const callbacks = {
  needs: arrays,
  source: ["$array", "$array", "$array", "[$number, $number, $number]", "[1, , 3]", "[]", "$array.map($mapper)",
    "$array.filter($predicate)"],
  inside: ["", "", "$statement", "if (i === $digit) { $surprise }", "if (i === 1 && list.length < 16) list.push(i);",
    "if (i === 2) list.pop();", "list[i + 1 & 15] = $digit;"],
  mapper: ["(a, i) => small($number)", "(a) => a * $constant", "(a, i) => { $inside return small($number); }", "twice",
    "function (a, i, all) { $inside return all.length + this.step; }, { step: $constant }", "Math.abs", "hide(twice)"],
  predicate: ["(a, i) => $test", "(a) => a > $digit", "(a, i) => { $inside return $test; }", "Boolean", "twice"],
  reducer: ["(b, a) => small(b + a)", "(b, a, i) => { $inside return small($number); }", "(b, a) => b * a"],
  number: ["$source.$reduce($reducer, $constant)", "$source.$reduce($reducer)", "$source.$find($predicate)",
    "$source.map($mapper)[$index]", "$source.filter($predicate).length", "$source.map((x) => ({ x })).at(0)?.x"],
  test: ["$source.some($predicate)", "$source.every($predicate)"],
  reduce: words("reduce reduce reduceRight"),
  find: words("find findIndex findLast findLastIndex"),
  statement: lines(`
    $source.forEach((a, i) => { $inside $statement });
    $source.forEach((item) => { c = small(c + item); });
    note($source.map($mapper).join());
    note(Object.keys($source.map($mapper)).length);
    note($source.flatMap((a, i) => [a, $number]).join());
    note($source.map((a) => a | 0).sort((a, b) => b - a).join());
    spare = $source.filter($predicate);`),
  setup: ["function twice(a) { return a * 2; }"],
  upset: ["twice = (a, i) => i;", "twice = null;", "list.map = list.filter;", "list.forEach = () => total++;",
    "list.constructor = { [Symbol.species]: function (length) { total += length; return [7]; } };"],
  patch: ["Array.prototype.map = Array.prototype.filter;", "Array.prototype.$find = () => 77;", "delete Array.prototype.some;",
    "Array.prototype.reduce = Array.prototype.reduceRight;", "Array.prototype.forEach = Array.prototype.some;",
    "Object.defineProperty(Array, Symbol.species, { value: function () { total++; return [7]; } });"],
};

const typedArrays = {
  setup: lines(`
    var buffer = new ArrayBuffer(64, { maxByteLength: 128 }), view = new DataView(new ArrayBuffer(24));
    $declare numbers = $newNumbers, others = $newNumbers;
    for (let i = 0; i < 16; i++) numbers[i] = i * $constant + 1;`),
  newNumbers: ["new $kind(16)", "new $kind(16)", "hide(new $kind(12))", "new $integers(buffer)", "new $integers(buffer, 8, 9)",
    "new $kind(20).subarray(3)"],
  integers: words("Uint8Array Int8Array Uint8ClampedArray Uint16Array Int16Array Int32Array Uint32Array"),
  kind: words("$integers $integers Float32Array Float64Array Float64Array"),
  typed: words("numbers numbers others"),
  place: ["$typed[$index]", "$typed[i]"],
  number: ["$typed[$index]", "$typed.length", "view.get$field($index, $test)", "(numbers[i] + numbers[i + 1] + numbers[i + 3])"],
  field: words("Int8 Uint16 Int32 Uint32"),
  statement: lines(`
    for (let i = 0; i < numbers.length && i < 20; i++) { $typed[i] = $number; }
    for (let i = $digit, end = $digit + 9; i < end; i++) { $typed[i] = $typed[i - 1] $arithmetic $typed[i + $digit]; }
    for (let i = 0; i < $digit; i++) { c += numbers[i * $digit + $digit] | 0; $statement }
    for (let i = $digit + 8; i >= 0; i--) { $typed[i + 1] = $typed[i]; }
    { let left = 9; for (const item of $typed) { a = item; $statement if (!left--) break; } }
    view.set$field(i & 15, $number, $test);
    $typed.fill($number, $digit);
    note($typed.reduce((a, b) => a + b, 0));`),
  upset: ["buffer.resize($digit * 16);", "buffer.resize($digit * 4);", "numbers = [1, 2, 3];", "numbers = new $kind($digit);",
    "others = numbers;", "others = numbers.subarray(1);", "Object.defineProperty(numbers, 'length', { value: 3 });",
    "$typed[1] = { valueOf() { buffer.resize(0); return 3; } };"],
  patch: ["Object.defineProperty(Object.getPrototypeOf(Int8Array.prototype), 'length', { get: () => 2 });",
    "DataView.prototype.get$field = () => 0.5;"],
  report: ["for (let i = 0; i < 16; i++) { note(numbers[i]); note(others[i]); }"],
};

const objects = {
  setup: lines(`
    class Point { #secret = 1; static made = 0; constructor(x, y) { this.x = x; this.y = y; this.count = 0; Point.made++; } size(a = 0) { return this.x - this.y + this.count++ - a; } get double() { return this.x * 2; } set double(x) { this.x = x / 2; } hidden(a) { return this.#secret ^= a; } }
    class Labelled extends Point { label = 1; size(a) { return super.size(a) * 2 - this.label; } }
    class Square { constructor(x) { this.count = 1; this.x = x; if (x > 3) this.y = 2; } size(a) { let b = this.x, c = 1, i = this.count; return small($number); } }
    function Old(x) { this.y = x; this.x = 1; this.count = 2; } Old.prototype.size = function (a) { return this.y * a; };
    $declare point = $newPoint, record = $newShape;
    var shapes = [$newShape, $newShape, $newShape, $newShape, $newPoint];`),
  newPoint: ["new Point($constant, $digit)", "new Point($digit, $constant)", "new Labelled($digit, $digit)"],
  newShape: ["$newPoint", "new Square($constant)", "new Old($digit)", "({ x: $constant, y: 2, count: 0, size() { return this.x; } })",
    "({ count: 1, y: $constant, x: 3, size: (a) => a })", "hide($newPoint)", "Object.create($newPoint)"],
  object: ["point", "point", "record", "shapes[i & 3]", "shapes[i & 1]", "(i & 1 ? point : record)"],
  key: words("x x y count double"),
  place: ["point.$key", "record.$key", "shapes[i & 3].$key", "record[i & 1 ? 'y' : 'count']"],
  number: ["$object.size($number)", "$object.size(i)", "$object.$key", "new Point($number, i).size()", "point.hidden($int)",
    "new Labelled(i, $number).$key", "({ x: $number, y: $number }).$key", "({ ...$object, y: i }).$key", "shapes[$index]?.x",
    "new Square($number).size(i)", "Point.made", "point.hidden.call($object, i)", "Point.prototype.size.call($object, $number)"],
  test: ["($object instanceof $class)", "('$key' in $object)", "($object === $object)", "Object.hasOwn($object, 'y')"],
  anything: ["$object", "$class"],
  class: words("Point Point Labelled Square Old"),
  statement: lines(`
    { const fresh = new Point(small($number), i); $statement fresh.y $update $number; if ($test) point = fresh; note(fresh.x - fresh.y); }
    { const pair = { x: small($number), inner: { y: i } }, alias = pair.inner; $statement alias.y++; note(pair.inner.y + pair.x); }
    { let moving = new Point(a, 0); for (let i = 0; i < 3; i++) { moving = new Point(moving.y, small($number)); } note(moving.x); }
    { const { x, y = 4 } = $object; a = x; b = y; }
    for (const shape of shapes) { c = small(shape.size(i)); $statement }
    for (const key in $object) { note(key); $statement }
    shapes[i & 3] = $newShape;`),
  upset: lines(`
    $class.prototype.size = () => 'size';
    delete Labelled.prototype.size;
    Object.defineProperty($class.prototype, 'y', { get() { return 8; }, set(value) { total++; }, configurable: true });
    Object.defineProperty($class.prototype, 'count', { value: 3, writable: false, configurable: true });
    Object.defineProperty($object, 'x', { get: () => total++, configurable: true });
    Object.defineProperty($class, Symbol.hasInstance, { value: () => total++ & 1, configurable: true });
    Object.setPrototypeOf($object, Labelled.prototype);
    Object.setPrototypeOf(Labelled.prototype, Square.prototype);
    Object.setPrototypeOf(Labelled, Old);
    Old.prototype = { size: () => -0 };
    Object.freeze($object);
    delete $object.$key;
    note($object.extra = 1);
    note($object.size = () => 0.5);
    note($object.$key = $odd);
    record = point;
    record = $odd;
    record = new Proxy(point, { get: (target, key) => (total++, target[key]) });`),
  patch: ["Object.prototype.count = 4;", "Object.defineProperty(Object.prototype, 'y', { set(value) { total++; }, configurable: true });"],
  report: ["for (const shape of [point, record, ...shapes]) { note(shape?.x); note(shape?.y); note(shape?.count); }"],
};

const strings = {
  setup: ["$declare text = $newText, built = '';"],
  newText: ["'the quick brown fox'", "'the quick brown fox'", "hide('0123456789')", "'añb€c😀d, and some more of it'", "'ab'.repeat(9) + total"],
  string: ["text", "text", "built", "text[$index]", "text.charAt($index)", "text.slice($index, $int)", "text.substring($int, $index)",
    "($string + $string)", "($string + $number)", "($number + $string)", "($int + '')", "`${$value}:${$string}`", "String.fromCharCode($int)", "String($number)",
    "text.toUpperCase()", "(typeof $value)", "($int | 0).toString(16)"],
  number: ["text.charCodeAt($index)", "text.charCodeAt(i)", "built.charCodeAt($index)", "text.codePointAt($index)", "text.length",
    "String($string).length", "text.indexOf($string, $index)", "parseInt($string)"],
  value: ["$string"],
  test: ["($string $comparison $string)", "(text[i] === ' ')", "text.startsWith($string, i)", "/[a-f]\\w/.test($string)"],
  statement: lines(`
    if (built.length < 90) built += $string; else built = built.slice(60);
    for (let i = 0; i < text.length && i < 24; i++) { c = (c * 31 + text.charCodeAt(i)) | 0; $statement }
    { let left = 9; for (const letter of text) { note(letter); $statement if (!left--) break; } }
    switch (text[$index]) { case 't': case 'a': $statement break; case undefined: $statement default: $statement }
    note(text.replace(/[aeiou]/g, (letter, i) => $number));
    note($string);`),
  upset: ["text = 'ŝ' + text;", "text = new String('abc');", "text = '';", "text = text.slice(3);", "text = [1, 2];", "built = text;"],
  patch: ["String.prototype.charCodeAt = () => 2.5;", "String.prototype[30] = 'z';", "String.fromCharCode = () => 7;",
    "String.prototype.charAt = String.prototype.charCodeAt;", "String.prototype[Symbol.iterator] = function* () { yield 1; };"],
  report: ["note(text); note(built);"],
};

const collections = {
  setup: ["$declare map = new Map([[1, $constant], [2, 3], [0, 1]]), set = new Set([1, $constant, 5]), table = { k1: 1 };"],
  entry: ["i", "i & 3", "$int & 7", "$value", "'k' + (i & 3)", "i / 2", "-0"],
  place: ["table['k' + (i & 3)]", "table[i & 7]"],
  number: ["map.get($entry)", "(map.get($entry) ?? 0)", "map.size", "set.size"],
  test: ["map.has($entry)", "set.has($entry)", "set.delete($entry)", "map.delete($entry)"],
  statement: lines(`
    map.set($entry, small($number));
    map.set(i & 3, small((map.get(i & 3) || 0) + $number));
    set.add($entry);
    { let left = 6; for (const [key, item] of map) { note(key); a = item; $statement if (!left--) break; } }
    { let left = 6; for (const item of $values) { b = item; $statement if (!left--) break; } }
    { let left = 6; map.forEach((a, key) => { if (left-- > 0) { $statement } }); }
    for (const [key, item] of Object.entries(table)) note(key + item);`),
  values: words("set set map.keys() map.values()"),
  upset: ["map.clear();", "set.clear();", "map.get = () => 0.5;", "map.set(1, $odd);", "set = map;", "delete table.k1;",
    "map = new (class extends Map { get(key) { return super.get(key) + 1; } })(map);"],
  patch: ["Map.prototype.get = Map.prototype.has;", "Set.prototype.has = () => 2;", "Set.prototype.add = Set.prototype.delete;",
    "Object.defineProperty(Map.prototype, 'size', { get: () => -1 });", "Map.prototype[Symbol.iterator] = () => [[1, 2]].values();",
    "Object.getPrototypeOf(new Set().values()).next = () => ({ done: ++total % 3 === 0, value: 2 });"],
  report: ["note([...map].join()); note([...set].join()); note(Object.entries(table).join());"],
};

const closures = {
  setup: lines(`
    function counter(a) { let b = 0, c = $constant; return (i) => { b++; a = small($number); return a; }; }
    function compose(first, second) { return (a) => second(first(a)); }
    function repeat(times, action) { let sum = 0; for (let i = 0; i < times; i++) sum = small(sum + action(i)); return sum; }
    $declare next = counter($constant), kept = [next, counter(1), (a) => a + 1, Math.abs];`),
  function: ["next", "kept[i & 3]", "((i) => $number)", "compose(next, (a) => $number)", "counter(i)", "next.bind(null, $number)"],
  number: ["$function($number)", "$function(i)", "repeat($digit, $function)", "(() => c++)()",
    "$function.call($value, $number)"],
  statement: lines(`
    for (let i = 0; i < 3; i++) { kept[i] = () => i + c; $statement }
    { let own = $number; const bump = (by) => own = small(own + by); bump($number); $statement bump(i); note(own); }
    { const change = () => { $statement }; change(); $statement change(); }
    kept[i & 3] = (b) => a = small(b $arithmetic c);`),
  upset: ["next = (a) => 'n' + a;", "kept[1] = $odd;", "kept.reverse();", "compose = (first) => first;", "next = class {};",
    "next.call = () => 0.5;"],
  patch: ["Function.prototype.bind = function () { return this; };", "Function.prototype.call = () => 9;"],
  report: ["note(next(1));"],
};

const generators = {
  setup: lines(`
    var running = [].values();
    function* range(a, b) { for (let i = 0; i < b && i < 6; i++) yield a + i; }
    function* busy(a, b) { let c = 0, i = 0; if (--fuel > 0) try { for (; i < 4; i++) { $statement b = (yield small($number)) ?? b; $statement } } finally { total++; $cleanUp } return c; }
    function* looping(a, b) { let c = 1, i = 0; if (--fuel > 0) for (let round = 0; round < 2; round++) { for (i = 0; i < 6; i++) { $statement if ($test) b = (yield small($number)) ?? b; try { $statement if (i === $digit) continue; } finally { total++; } } yield c; } return a; }
    function* guarded(a) { let b = 0, c = $constant, i = 0; if (--fuel > 0) try { while (i++ < 7) { $statement if (i % 3 === 0) yield c; if ($test) break; } } catch (error) { yield error?.name ?? error; } finally { for (i = 0; i < 3; i++) { $statement } $cleanUp } }
    async function rarely(a) { let b = 1, c = 2; if (--fuel > 0) try { for (let i = 0; i < 7; i++) { $statement if ($test) b = await small($number); } } finally { note(a); note(b); note(c); } }
    function* both(a) { const b = yield* $simple; yield b; yield* [a, 2]; }
    function* mapped(items, change) { for (const item of items) yield change(item); }
    function manual(a) { let i = 0; return { [Symbol.iterator]() { return this; }, next: () => ({ done: i > 3, value: a * i++ }), return() { total += 10; return {}; } }; }
    async function later(a) { let b = 1, c = 2; if (--fuel > 0) for (let i = 0; i < 3; i++) { b = await small($number); $statement } note(b); }
    running = busy($constant, 1);`),
  cleanUp: ["", "", "yield -1;", "$statement"],
  simple: ["range(a, $digit)", "busy(a, 2)", "manual(a)"],
  iterable: ["range($number, $digit)", "range(i, 4)", "busy($number, i)", "both($number)", "manual($number)", "running",
    "looping($number, i)", "looping(i, $constant)", "guarded($number)",
    "mapped($simple, (a) => $number)"],
  number: ["running.next($number).value", "$iterable.next().value", "[...$iterable].length", "Math.max(...$iterable)"],
  test: ["running.next().done"],
  statement: lines(`
    for (const item of $iterable) { c = small(c + item); $statement }
    for (const item of $iterable) { a = item; if ($test) break; $statement }
    { const [first, second] = $iterable; note(first); note(second); }
    { const steps = $iterable; for (let step; !(step = steps.next(i)).done;) { note(step.value); $statement } }
    running = $simple;
    rarely($number).catch((error) => note(error?.name ?? error));
    later($number).catch((error) => note(error?.name ?? error));`),
  upset: ["note(running.return($number).value);", "note(running.throw?.($digit).value);", "range = manual;",
    "range.prototype.next = () => ({ done: true });", "busy.prototype.return = () => (total += 7, {});"],
  patch: ["Object.getPrototypeOf(function* () {}).prototype.next = () => ({ done: ++total % 3 === 0, value: 1.5 });",
    "delete Object.getPrototypeOf(function* () {}).prototype.return;"],
};

export const THEMES = [arithmetic, control, arrays, callbacks, callbacks, typedArrays, objects, objects, strings, collections,
  closures, generators];
