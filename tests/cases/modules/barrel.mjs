export * from "./quick.mjs";
export * as slow from "./slow.mjs";
