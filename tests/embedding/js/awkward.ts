// Declarations whose names or forms could break the Rust that is generated for them.
import * as shop from "./shop/types.ts";

declare function type(self: string, js?: number, core?: (x: number) => void): Option | null;
declare function drop(): Promise<void>;
declare function call(host, ...rest: number[]);

export interface Option { self: string; type: Self; "a-b": number; a_b?: [Option]; }
export type Self = "" | "1x" | "a-b" | "a_b" | "Self" | "\"\\\n" | "日本";
export interface Result { readonly Ok: Vec; größe: Record<string, Result>; "0": void; "__proto__": bigint }
interface Vec { String: String[][]; nested: { deep: { list: { at: [number] }[] } } }
type String = string;
interface Instance { pair: [Instance | null, Level] }
interface Host { context: Context }
interface Context { host?: Host; any: any; act: () => void; later: Promise<number> }
enum Level { None = -0.5, "two words" = "text", Some = 1e21 }
type Loop = Loop[] | Other;
type Other = Loop;
interface Left extends Right { a: number }
interface Right extends Left { b: number }
type Merged = shop.Priced & { unitPrice: 1 | 2; flag: true | false };

/** "Quotes", a \ and {braces}, [a link], <b>, and ‮ reversed text.
 *
 *     indented();
 */
export const value = -0, X = 1e21, x = "\0\ud83e", 面积 = true;

export function all(a: Option, b: Result, c: Instance, d: Host, e: Loop, f: Left, 面积: Merged): void {}
export const echo = (X: Self, level: Level): [Self, Level] => [X, level];
export const toValue: (this: Window, a?: Float32Array, b?: string[], c?: () => Promise<u8>) => void = () => {};
export function newClone(a?: unknown, b?: Clone, [c]: number[] = [], { d }: { d?: Self } = {}): asserts a {}
export const ask = (): string => JSON.stringify([type("s"), call(1, 2, 3)]);
export async function* stream(bytes: Uint8Array) {}
export default async (): Promise<void> => drop();

export function overloaded(x: number): number;
export function overloaded(x: string): string;
export function overloaded(x) {
  return x;
}

export class Clone<T> {
  static clone = 1;
  value?: T;
  handler = (x: number): number => x + 1;
  private constructor() {}
  static new(): Clone<number> { return new Clone(); }
  static x(): number { return 1; }
  new(): number { return 2; }
  clone(): number { return 3; }
  get x(): number { return 4; }
  set x(self: number) {}
  setX(this: Clone<T>, self: number): number { return self; }
  "a b"(): void {}
  0(): void {}
  [Symbol.iterator]() {}
}
