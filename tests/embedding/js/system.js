export function variable(name) {
  return process.env[name];
}
export const leave = () => process.exit(1);
