/**
 * @typedef {Object} Person
 * @property {number} id
 * @property {string} name
 * @property {string} email
 * @property {number} score
 * @property {boolean} active
 */

/** @type {(a: number, b: number) => number} */
function add(a, b) {
  return a + b;
}

/** @type {(text: string) => string} */
function exclaim(text) {
  return text + "!";
}

/** @type {(count: number) => number} */
function callRust(count) {
  let total = 0;
  for (let i = 0; i < count; i++) total = addInRust(total, 1);
  return total;
}

/** @type {(values: Float64Array) => number} */
function sum(values) {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

/** @type {(values: number[]) => number[]} */
function reversed(values) {
  return values.reverse();
}

/** @type {(people: Person[]) => Person[]} */
function promoteAll(people) {
  return people.map(promote);
}

/** @type {(person: Person) => Person} */
function promote(person) {
  return { id: person.id, name: person.name, email: person.email, score: person.score + 1, active: person.active };
}

function promoteUntyped(person) {
  return Array.isArray(person) ? promoteAll(person) : promote(person);
}

class Counter {
  count = 0;

  /** @param {number} step @returns {number} */
  advance(step) {
    return (this.count += step);
  }
}

/** @returns {Counter} */
function makeCounter() {
  return new Counter();
}

/** @param {number} value @returns {Promise<number>} */
async function later(value) {
  return (await value) + 1;
}
