import counter = require("./counter.cjs");
export = (step: number): number => counter.next() * step;
