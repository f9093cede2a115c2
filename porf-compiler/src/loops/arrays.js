// The loops of the array methods that take a callback. Specialised code calls one in place of the built-in, once it has
// checked that `array` is a plain array with the usual species and that `callback` is a function.
//
// Here `Array` is always the built-in, and assigning to an element defines it.
"use strict";

/** @typedef {(element: unknown, index: number, array: unknown[]) => unknown} Callback */

/** @type {(array: unknown[], callback: Callback) => void} */
function forEach(array, callback) {
  for (let index = 0, length = array.length; index < length; index++) {
    if (index in array) callback(array[index], index, array);
  }
}

/** @type {(array: unknown[], callback: Callback) => unknown[]} */
function map(array, callback) {
  const length = array.length;
  const mapped = new Array(length);
  for (let index = 0; index < length; index++) {
    if (index in array) mapped[index] = callback(array[index], index, array);
  }
  return mapped;
}

/** @type {(array: unknown[], callback: Callback) => unknown[]} */
function filter(array, callback) {
  const kept = [];
  for (let index = 0, length = array.length, count = 0; index < length; index++) {
    if (index in array) {
      const element = array[index];
      if (callback(element, index, array)) kept[count++] = element;
    }
  }
  return kept;
}

/** @type {(array: unknown[], callback: Callback) => boolean} */
function some(array, callback) {
  for (let index = 0, length = array.length; index < length; index++) {
    if (index in array && callback(array[index], index, array)) return true;
  }
  return false;
}

/** @type {(array: unknown[], callback: Callback) => boolean} */
function every(array, callback) {
  for (let index = 0, length = array.length; index < length; index++) {
    if (index in array && !callback(array[index], index, array)) return false;
  }
  return true;
}

/** @type {(array: unknown[], callback: Callback) => unknown} */
function find(array, callback) {
  for (let index = 0, length = array.length; index < length; index++) {
    const element = array[index];
    if (callback(element, index, array)) return element;
  }
  return undefined;
}

/** @type {(array: unknown[], callback: Callback) => number} */
function findIndex(array, callback) {
  for (let index = 0, length = array.length; index < length; index++) {
    if (callback(array[index], index, array)) return index;
  }
  return -1;
}

/** @type {(array: unknown[], callback: (...values: unknown[]) => unknown, total: unknown) => unknown} */
function reduce(array, callback, total) {
  for (let index = 0, length = array.length; index < length; index++) {
    if (index in array) total = callback(total, array[index], index, array);
  }
  return total;
}
