import { next } from "./counter.cjs";
console.log("lazy.mjs runs");
export const number = next();
export default "lazy";
