export const hypotenuse = (a, b) => Math.hypot(a, b);
