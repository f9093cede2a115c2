export const secret = "this is the namespace";
export function tell() { return this.secret; }
