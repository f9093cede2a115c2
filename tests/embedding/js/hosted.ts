/** Looks a price up. */
declare function priceOf(name: string): number;
declare function record(entry: { name: string; price: number });
declare function factorialInRust(n: number): number;
declare function download(address: string): Promise<string>;
declare function setTimeout(callback: () => void, delay: number): number;

export function checkout(names: string[]): number {
  let sum = 0;
  for (const name of names) {
    const price = priceOf(name);
    record({ name, price });
    sum += price;
  }
  return sum;
}

export const misuse = (): number => priceOf(7 as any);
export const factorial = (n: number): number => (n < 2 ? 1 : n * factorialInRust(n - 1));

export async function gather(addresses: string[]): Promise<string> {
  const pages = await Promise.all(addresses.map((it) => download(it).catch((error) => `(${error.message})`)));
  return pages.join(" ");
}

export async function sumLater(values: Float64Array, delay: number): Promise<number> {
  await new Promise((resolve) => setTimeout(resolve, delay));
  if (values.length === 0) throw new RangeError("nothing to sum");
  return values.reduce((sum, value) => sum + value);
}

export async function twice(step: (n: number) => Promise<number>) {
  return step(await step(1));
}

let open: (value: string) => void;
export const gate = (): Promise<string> => new Promise((resolve) => (open = resolve));
export const release = (value: string): void => open(value);
