console.log("quick");
export default function () {}
export const { first, ...others } = { first: 1, second: 2 };
export { first as "not a name" };
