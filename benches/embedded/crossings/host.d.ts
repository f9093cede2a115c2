declare function addInRust(a: number, b: number): number;
