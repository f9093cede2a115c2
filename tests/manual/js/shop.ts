declare function priceOf(name: string): number;

export const total = (names: string[]): number => names.reduce((sum, name) => sum + priceOf(name), 0);
