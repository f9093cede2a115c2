// The TypeScript that leaves code behind, as `tsc` runs it.
console.log(Order.Second);
const enum Order { First = 1, Second = First + 1 }

namespace Types { export interface Only { name: string } }
import Only = Types.Only;

namespace Counter {
  export let count = 0;
  export const [low, high] = [1, 9];
  const hidden = 2;
  export function add() { return count += hidden; }
  export class Box { value = count; }
  export enum Mode { Up, Down }
}
namespace Counter {
  export const twice = () => (add(), add(), Mode[Mode.Down]);
}
Counter.count = 10;
console.log(Counter.twice(), Counter.count, new Counter.Box().value, Object.keys(Counter).join());

namespace Outer.Inner { export const depth = 2; }
namespace Outer.Inner { export const deeper = depth + 1; }
import Inner = Outer.Inner;
console.log(Inner.deeper);

function greet(who: Only) { return greet.word + who.name; }
namespace greet { export const word = "hello "; }
console.log(greet({ name: "you" }));

for (const start of [1, 5]) {
  enum Local { From = start * 2, Local = From + 1 }
  console.log(JSON.stringify(Local));
}

class Point {
  label = "point";
  constructor(public x: number, private readonly y = x + 1) {}
}
class Solid extends Point {
  constructor(protected z: number, unkept: number) {
    super(unkept);
    console.log(this.z);
  }
}
console.log(JSON.stringify(new Solid(7, 1)));
