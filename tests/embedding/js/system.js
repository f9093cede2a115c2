export const variable = (name) => process.env[name];
export const leave = () => process.exit(1);
