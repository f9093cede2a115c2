const note = (text) => console.log(text);
export const kept = note("an effect is kept"), dropped = /* @__PURE__ */ note("a pure call is dropped");
// This would give a warning if it were compiled.
export const evaluate = (text) => (0, eval)(text);
export class Base { static ready = note("so is a static field's"); }
export let count = 0;
export function add() { count++; }
