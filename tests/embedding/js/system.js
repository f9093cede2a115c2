export const leave = () => process.exit(1);
export function variable(name) {
  return process.env[name];
}
