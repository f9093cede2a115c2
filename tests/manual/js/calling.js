export function scaleAll(values, factor) {
  for (let i = 0; i < values.length; i++) values[i] *= factor;
}

/** @returns {any} */
export const makeBasket = () => ({ items: [], add(name) { this.items.push(`${name} for ${this.owner}`); } });

export const reprice = (order) => ({ price: order.price * 2 });
