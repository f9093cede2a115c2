/**
 * @typedef {Object} Point
 * @property {number} x
 * @property {string} [label]
 */

/** @param {Point} from @param {number} [steps] @returns {Point} */
export function walk(from, steps = 1) { return { ...from, x: from.x + steps }; }
