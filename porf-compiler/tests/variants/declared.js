// Declared types give a struct its shape and a slice its kind, and each is still checked.
/** @typedef {{ scale: number, offset: number }} Line */

/** @param {Line} line @param {Int16Array} samples @param {u32} at */
export function apply(line, samples, at) {
  return line.scale * samples[at] + line.offset;
}
