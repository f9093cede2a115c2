/**
 * A place on the map.
 * @typedef {Object} Point
 * @property {number} x - Eastwards.
 * @property {number} y
 * @property {string} [label]
 */

/** @typedef {"north" | "east"} Heading */

/**
 * Takes some steps.
 * @param {Point} from - Where to start.
 * @param {Heading} heading
 * @param {number} [steps=1]
 * @returns {Point} Where they end.
 */
export function walk(from, heading, steps = 1) {
  return heading === "north" ? { ...from, y: from.y + steps } : { ...from, x: from.x + steps };
}

/** @param {Array.<number|null>} values @returns {number} */
export const countNulls = (values) => values.filter((value) => value === null).length;

/** @type {(items: import("./shop/types.ts").Priced[]) => boolean} */
export const anyFree = (items) => items.some((item) => item.unitPrice === 0);

/**
 * @param {*} anything
 * @param {function(string): what is this} nonsense
 */
export function vague(anything, nonsense) {
  return anything + nonsense;
}
