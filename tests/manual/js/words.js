/** @param {string} text @returns {number} */
export function count(text) {
  const seen = new Map();
  for (const word of text.split(/\s+/)) seen.set(word, (seen.get(word) ?? 0) + 1);
  return seen.size;
}
